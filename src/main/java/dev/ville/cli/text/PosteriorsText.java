package dev.ville.cli.text;

import static dev.ville.cli.text.StatusText.paragraph;

import dev.ville.codec.PosteriorFormat;
import dev.ville.report.Advice;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Notation;
import dev.ville.report.PairReport;
import dev.ville.report.PosteriorReport;
import dev.ville.report.TrialReport;
import dev.ville.report.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The active posteriors: their certificates, how they compare, and whether to deploy one. */
final class PosteriorsText {
    private PosteriorsText() {}

    static void posteriors(StringBuilder text, BoundRecord record) {
        Units units = Units.ofLoss(record);
        certificates(text, record.posteriors(), units.notation());
        comparisons(text, record.posteriors(), units);
        record.posteriors().forEach(each -> paragraph(text, Advice.of(each, record.lossName())));
    }

    private static void certificates(StringBuilder text, List<PosteriorReport> posteriors, Notation notation) {
        var table = new Table("posterior", "covered samples", "observed", "certificate", "mean weights at most");
        for (PosteriorReport posterior : posteriors) {
            table.add(
                    Long.toString(posterior.version()),
                    Figures.count(posterior.n()),
                    notation.plain(posterior.mean()),
                    notation.upper(posterior.certificate()),
                    notation.upper(posterior.deployedUpper()));
        }
        text.append('\n').append(table.text("  ")).append('\n');
        Double clip = posteriors.get(0).clip();
        paragraph(
                text,
                "A posterior is a model that Ville retrained. " + PosteriorFormat.ABOUT
                        + " The last column bounds the risk of its mean weights, on the samples that have come since."
                        + " Both are about samples that got a label"
                        + (clip == null ? "" : ", and about losses clipped at " + Figures.plain(clip))
                        + ".");
    }

    private static void comparisons(StringBuilder text, List<PosteriorReport> posteriors, Units units) {
        var pairs = new Table(
                "posterior",
                "recommended",
                "samples",
                "true " + units.bareName() + " minus the served model's",
                "minus the trivial predictor's");
        var metrics = new Table("posterior", "metric", "target", "observed", "true value", "served model");
        for (PosteriorReport posterior : posteriors) {
            TrialReport trial = posterior.trial();
            String version = Long.toString(posterior.version());
            PairReport counted = trial.againstServed() == null ? trial.againstTrivial() : trial.againstServed();
            pairs.add(
                    version,
                    trial.recommended() ? "yes" : "no",
                    Figures.count(counted == null ? 0 : counted.n()),
                    interval(trial.againstServed(), units),
                    interval(trial.againstTrivial(), units));
            for (TrialReport.OnMetric metric : trial.metrics()) {
                Double target = metric.goal().value();
                Notation notation = Notation.of(metric.goal().kind());
                metrics.add(
                        version,
                        metric.goal().name(),
                        target == null ? "none" : notation.exact(target),
                        notation.plain(metric.value()),
                        notation.interval(metric.lower(), metric.upper()),
                        notation.plain(metric.servedValue()));
            }
        }
        text.append('\n').append(pairs.text("  ")).append('\n');
        if (!posteriors.get(0).trial().metrics().isEmpty()) {
            text.append(metrics.text("  ")).append('\n');
        }
    }

    private static String interval(@Nullable PairReport pair, Units units) {
        return pair == null ? "none" : units.notation().differences(pair.lower(), pair.upper());
    }
}
