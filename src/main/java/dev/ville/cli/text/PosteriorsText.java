package dev.ville.cli.text;

import static dev.ville.cli.text.StatusText.paragraph;

import dev.ville.codec.PosteriorFormat;
import dev.ville.report.Advice;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.PairReport;
import dev.ville.report.PosteriorReport;
import dev.ville.report.TrialReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The active posteriors: their certificates, how they compare, and whether to deploy one. */
final class PosteriorsText {
    private PosteriorsText() {}

    static void posteriors(StringBuilder text, BoundRecord record) {
        certificates(text, record.posteriors());
        comparisons(text, record.posteriors());
        Advice.nextStep(record)
                .filter(step -> record.recommendedPosterior().isPresent())
                .ifPresent(step -> paragraph(text, step));
        record.posteriors().stream()
                .filter(each -> !each.trial().recommended())
                .forEach(each -> paragraph(text, Advice.of(each)));
    }

    private static void certificates(StringBuilder text, List<PosteriorReport> posteriors) {
        var table = new Table("posterior", "covered samples", "observed", "certificate", "KL", "mean weights at most");
        for (PosteriorReport posterior : posteriors) {
            table.add(
                    Long.toString(posterior.version()),
                    Figures.count(posterior.n()),
                    Figures.plain(posterior.mean()),
                    Figures.upper(posterior.certificate()),
                    Figures.plain(posterior.kl()),
                    Figures.upper(posterior.deployedUpper()));
        }
        text.append('\n').append(table.text("  ")).append('\n');
        Double clip = posteriors.get(0).clip();
        paragraph(
                text,
                "A posterior is a model that Ville retrained; KL is how far training moved it. " + PosteriorFormat.ABOUT
                        + " The last column bounds the risk of its mean weights, on the samples that have come since."
                        + " Both are about samples that got a label"
                        + (clip == null ? "" : ", and about losses clipped at " + Figures.plain(clip))
                        + ".");
    }

    private static void comparisons(StringBuilder text, List<PosteriorReport> posteriors) {
        var pairs = new Table(
                "posterior",
                "recommended",
                "samples",
                "true risk minus the served model's",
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
                    interval(trial.againstServed()),
                    interval(trial.againstTrivial()));
            for (TrialReport.OnMetric metric : trial.metrics()) {
                Double target = metric.goal().value();
                metrics.add(
                        version,
                        metric.goal().name(),
                        target == null ? "none" : Figures.exact(target),
                        Figures.plain(metric.value()),
                        Figures.interval(metric.lower(), metric.upper()),
                        Figures.plain(metric.servedValue()));
            }
        }
        text.append('\n').append(pairs.text("  ")).append('\n');
        if (!posteriors.get(0).trial().metrics().isEmpty()) {
            text.append(metrics.text("  ")).append('\n');
        }
    }

    private static String interval(@Nullable PairReport pair) {
        return pair == null ? "none" : Figures.interval(pair.lower(), pair.upper());
    }
}
