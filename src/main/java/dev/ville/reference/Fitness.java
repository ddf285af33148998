package dev.ville.reference;

import dev.ville.bounds.SeriesReport;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Metric;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import dev.ville.report.Units;
import dev.ville.report.Wording;
import dev.ville.report.result.Contrast;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Judges whether one series of a reference can give a threshold. Whatever raises its upper bound above the healthy
 * model's risk makes the threshold lax, so each such cause is refused or told.
 */
final class Fitness {
    /** The upper bound may exceed the mean by this share of the mean, and by this share of the loss's range. */
    private static final double SLACK_OF_MEAN = 0.5;

    private static final double SLACK_OF_RANGE = 0.1;

    /** The next rows will have another mean, so a message asks for this many times the least number. */
    private static final double HEADROOM = 1.5;

    /** If the rows that are left out were all right, the threshold is too high by their share. */
    private static final double MOST_LEFT_OUT = 0.1;

    /** Warnings about which rows count, and in what order. Any other says that the losses themselves may be wrong. */
    private static final Pattern OF_ROWS = Pattern.compile(
            "those of the latest samples|have found no (partner|prediction)|predictions? have no label");

    private final Subject subject;
    private final MonitorStatus monitor;
    private final BoundRecord figures;
    private final SeriesReport series;
    private final double tolerance;
    private final long leftOut;
    private final long heardOf;

    /** {@code unowned} rows were rejected before their monitor was known. */
    Fitness(Subject subject, MonitorStatus monitor, long unowned, double tolerance) {
        this.subject = subject;
        this.monitor = monitor;
        this.tolerance = tolerance;
        figures = subject.in(monitor).bound();
        series = figures.series();
        long lost = monitor.rejectedInAll()
                + monitor.count(Count.UNSCORED)
                + monitor.count(Count.ORPHANED)
                + monitor.count(Count.LATE)
                + unowned;
        heardOf = monitor.count(Count.SAMPLES) + monitor.count(Count.EXCLUDED) + lost;
        // The counts are of the monitor's own series, and a further metric may lack more, such as probabilities.
        LossSettings loss = subject.settings().loss();
        boolean takesAll = !loss.isOneAgainstRest() && !loss.name().equals(Metric.MAPE.loss());
        long recentHoles = subject.in(monitor).judgement().holes();
        leftOut = subject.name().isWhole() ? lost : Math.max(lost, takesAll ? heardOf - series.n() : recentHoles);
    }

    /** Why it cannot, as the end of a sentence that begins with "the reference". */
    Optional<String> refusal() {
        List<String> misread = monitor.warnings().stream()
                .filter(OF_ROWS.asPredicate().negate())
                .toList();
        String risk = Wording.risk(figures);
        if (!misread.isEmpty()) {
            return Optional.of("looks misread, which would give a wrong threshold. " + String.join(" ", misread));
        }
        if ((double) leftOut > MOST_LEFT_OUT * (double) heardOf) {
            return Optional.of("has too many holes: " + holes() + " Mend those rows, or " + subject.byHand() + ".");
        }
        if (series.n() == figures.missing()) {
            return Optional.of(
                    "has no labelled sample that counts for the " + risk + ". " + String.join(" ", monitor.warnings()));
        }
        if (!Double.isFinite(series.upper())) {
            return Optional.of("breaks its rms-limit, so its " + risk
                    + " has no upper bound. Raise the limit, or leave it out to get a clip.");
        }
        if (series.mean() == 0) {
            return Optional.of("has no error at all in " + Figures.count(series.n(), "sample")
                    + ", so it shows only that the " + risk + " is "
                    + Contrast.noWorseThan(figures)
                    + ". Check that the label is no copy of the prediction. If it is none, it would take at least "
                    + rowsFor(
                            series.upper(),
                            series.upper()
                                    * (Math.min(subject.ceiling(), series.upper() * (double) series.n())
                                            - series.upper()))
                    + " rows to give a threshold; or " + subject.byHand() + ".");
        }
        if (series.mean() * (1 + tolerance) >= subject.ceiling()) {
            return Optional.of("leaves no room for a threshold: its " + risk + " is " + observed()
                    + ", and with the tolerance every model would pass."
                    + " Check the fields and the loss, lower --tolerance, or " + subject.byHand() + ".");
        }
        return series.upper() <= mostUpper(series.mean()) ? Optional.empty() : Optional.of(tooLoose());
    }

    /** A label that was only guessed must not stand if the model disagrees with it more often than not. */
    Optional<String> refusalOfLabel(List<Finding> findings) {
        return findings.stream()
                .filter(finding ->
                        finding.role() == Role.LABEL && finding.guessed() && isCoinFlip() && series.mean() > 0.5)
                .findFirst()
                .map(label ->
                        "has no column with a usual name of the label, and the model is wrong about the only candidate, "
                                + UnusableRecord.quote(label.value()) + ", in " + Math.round(100 * series.mean())
                                + "% of the samples. Name the label with --label.");
    }

    private boolean isCoinFlip() {
        return figures.lossName().equals("zero-one") && series.mean() >= 0.45;
    }

    /** Where one class is rare, the error rate hardly tells a model from none. {@code guessing} is the error rate of none. */
    static Optional<String> ofGuessing(Subject subject, double guessing) {
        Double threshold = subject.series().threshold();
        boolean alone =
                subject.name().isWhole() && subject.settings().furtherMetrics().isEmpty();
        // Labels of one class alone are those of a log in which silence means the other.
        return alone
                        && subject.settings().loss().name().equals("zero-one")
                        && threshold != null
                        && guessing > 0
                        && guessing < threshold
                ? Optional.of("A model that always gave the commonest label would err on about "
                        + Notation.PERCENT.plain(guessing)
                        + " of the reference, and so would pass the threshold " + Notation.PERCENT.exact(threshold)
                        + ". To notice a model that stops finding the rare class, watch --metric recall too.")
                : Optional.empty();
    }

    private String tooLoose() {
        String loose = "its " + Wording.risk(figures) + " is " + observed() + ", but is only proven to be "
                + Units.of(figures).noWorseThan(series.upper())
                + ", and a threshold from that would let a far worse model pass. ";
        double variance = series.quadraticVariation() / (double) series.n();
        double known = (double) (series.n() - figures.missing());
        if (figures.missing() > 0
                && new Projection(subject.series(), series.mean(), variance).upper(known) <= mostUpper(series.mean())) {
            return "lacks " + Figures.count(figures.missing(), "label") + ", which count as their worst case: " + loose
                    + "Take a period that has its labels, or " + subject.byHand() + ".";
        }
        return "is too small: over " + Figures.count(series.n(), "sample") + " " + loose + "It would take about "
                + rowsFor(series.mean(), variance) + " rows like these; or " + subject.byHand() + ".";
    }

    /** The last term keeps the threshold clear of the largest loss. */
    private double mostUpper(double mean) {
        double slack = Math.min(
                SLACK_OF_MEAN * mean, SLACK_OF_RANGE * subject.series().range().max());
        return mean + Math.min(slack, Math.max(subject.ceiling() / (1 + tolerance) - mean, 0) / 2);
    }

    /** Rows that are unlabelled, or outside a rate's condition, come on top of the samples. */
    private String rowsFor(double mean, double variance) {
        double n = (double) series.n();
        double samples = mostUpper(mean) > mean
                ? new Projection(subject.series(), mean, Math.max(0, variance)).samplesFor(mostUpper(mean), n)
                : 100 * n;
        double rows = Math.max(n, (double)
                (heardOf + monitor.count(Count.UNLABELLED) + monitor.count(Count.DUPLICATES) - figures.missing()));
        return Figures.count(new BigDecimal(HEADROOM * samples * rows / n)
                .round(new MathContext(2, RoundingMode.CEILING))
                .longValue());
    }

    /** What all series of the monitor share. */
    List<String> warningsOfMonitor() {
        List<String> warnings = new ArrayList<>(monitor.warnings());
        if (leftOut > 0) {
            warnings.add("The reference has holes: " + holes());
        }
        if (monitor.count(Count.UNLABELLED) + monitor.count(Count.PENDING) > 0) {
            warnings.add(
                    "In the reference, "
                            + Figures.count(
                                    monitor.count(Count.UNLABELLED) + monitor.count(Count.PENDING), "prediction")
                            + " had no label. If errors are likelier to get one, or a missing label counts against the model, the threshold is too lax.");
        }
        if (monitor.count(Count.DUPLICATES) > 0) {
            warnings.add("In the reference, " + Figures.count(monitor.count(Count.DUPLICATES), "row")
                    + " repeated an id, and only the first row of each counts.");
        }
        return warnings;
    }

    /** What makes this series a poor measure of the healthy model. */
    List<String> warnings(Stretches stretches, boolean clipIsDerived) {
        List<String> warnings = new ArrayList<>();
        String risk = Wording.risk(figures);
        stretches
                .best()
                .filter(best -> Double.isFinite(series.upper())
                        && best.upper() * (1 + Reference.USUAL_TOLERANCE) < series.mean())
                .ifPresent(
                        best -> warnings.add(
                                "The reference is not steady. Its " + risk + " is " + observed() + " in all, but "
                                        + Units.of(figures).plain(best.mean()) + " over samples "
                                        + Figures.count(best.first()) + " to " + Figures.count(best.last())
                                        + ". If that is how the model does when it is healthy, the threshold is too lax: take only a healthy period."));
        if (isCoinFlip()) {
            warnings.add("The reference's model is wrong in " + Math.round(100 * series.mean())
                    + "% of the samples. Check the label, since any model about as bad will pass.");
        }
        if (clipIsDerived && stretches.shareNearTop() > 0.5 && 10 * series.mean() < subject.ceiling()) {
            warnings.add(
                    "A few large losses make up most of the reference's " + risk
                            + ". If they are faults in the data, the threshold is too lax: remove them, or give a lower --clip.");
        }
        if (series.mean() == 0) {
            warnings.add("The reference has no error at all. Check that the label is no copy of the prediction.");
        }
        return warnings;
    }

    private String holes() {
        return Figures.count(leftOut) + " of its " + Figures.count(heardOf, "row")
                + " were rejected, lacked a usable prediction, or got their label too late. The threshold says nothing of those.";
    }

    private String observed() {
        return Units.of(figures).plain(series.mean());
    }
}
