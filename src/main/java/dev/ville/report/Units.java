package dev.ville.report;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Words for a series' risks: as they are, or in the units of its metric, where a high risk may be a low value.
 *
 * @param goal null unless the series is a metric's
 */
public record Units(BoundRecord record, @Nullable Goal goal, Notation notation) {
    public static Units of(BoundRecord record) {
        Goal goal = record.goal();
        return goal == null ? ofLoss(record) : new Units(record, goal, Notation.of(goal.kind()));
    }

    /** In units of the loss, whatever the metric. */
    public static Units ofLoss(BoundRecord record) {
        return new Units(record, null, Notation.ofLoss(record.lossName()));
    }

    /** Without percentages, as a configuration takes its numbers. */
    public Units asConfigured() {
        return new Units(record, goal, Notation.PLAIN);
    }

    /** Whether a higher risk is a lower value. */
    boolean flipped() {
        return goal != null && goal.kind().isBetterHigh();
    }

    private double value(double risk) {
        return goal == null ? risk : goal.kind().value(risk);
    }

    /** What the figure is called, clipping included. */
    public String name() {
        Double clip = record.clip();
        return clip == null ? bareName() : bareName() + " (clipped at " + plain(clip) + ")";
    }

    /** The same, for a sentence that says the clip in its own way. */
    public String bareName() {
        return goal == null ? riskUnder(record.lossName()) : goal.words();
    }

    /** What the risk under the loss of that name is called. */
    static String riskUnder(String loss) {
        return switch (loss) {
            case "zero-one" -> "error rate";
            case "absolute", "squared" -> "mean " + loss + " error";
            case "given" -> "mean loss";
            case "misranking" -> "share of negatives that outrank a positive";
            case "relative" -> "mean relative error";
            case "cost" -> "mean cost";
            case "mismatch-rate" -> "share of errors among the positive labels and predictions";
            case "out-of-tolerance-rate" -> "share beyond the tolerance";
            case "miss-rate" -> "miss rate";
            case "false-positive-rate" -> "false-positive rate";
            case "false-discovery-rate" -> "false-discovery rate";
            default -> "mean " + loss + " loss";
        };
    }

    /** Such as {@code 0.61 to 0.68}. */
    public String interval(double lower, double upper) {
        return goal == null
                ? notation.interval(lower, upper)
                : notation.interval(goal.kind().lower(lower, upper), goal.kind().upper(lower, upper));
    }

    public String recentInterval() {
        return interval(record.series().recentLower(), record.series().recentUpper());
    }

    public String lifetimeInterval() {
        return interval(record.series().lower(), record.series().upper());
    }

    /** The threshold or the target, for a table. */
    public String limitText() {
        return Double.isNaN(limit()) ? "none" : notation.exact(limit());
    }

    /** What the user calls the series' metric, or else its loss. */
    public String label() {
        return goal == null ? record.lossName() : goal.name();
    }

    public String plain(double risk) {
        return notation.plain(value(risk));
    }

    /** An upper bound on the risk, rounded outward. */
    String worst(double risk) {
        return flipped() ? notation.lower(value(risk)) : notation.upper(value(risk));
    }

    /** A lower bound on the risk, rounded outward. */
    String best(double risk) {
        return flipped() ? notation.upper(value(risk)) : notation.lower(value(risk));
    }

    public String noWorseThan(double risk) {
        return (flipped() ? "at least " : "at most ") + worst(risk);
    }

    String noBetterThan(double risk) {
        return (flipped() ? "at most " : "at least ") + best(risk);
    }

    String asBadAs(double risk) {
        return (flipped() ? "as low as " : "as high as ") + worst(risk);
    }

    /** Such as {@code between 0.61 and 0.68}. */
    String between(double lower, double upper) {
        if (!Double.isFinite(upper)) {
            return noBetterThan(lower);
        }
        return flipped()
                ? "between " + worst(upper) + " and " + best(lower)
                : "between " + best(lower) + " and " + worst(upper);
    }

    /** The threshold or the target, as the user gave it; NaN if there is none. */
    double limit() {
        return Objects.requireNonNullElse(goal == null ? record.threshold() : goal.value(), Double.NaN);
    }

    public String threshold() {
        String noun = goal == null ? "threshold" : "target";
        return Double.isNaN(limit()) ? "no " + noun : "the " + noun + " " + notation.exact(limit());
    }

    /** Whether a lower bound on the risk, once rounded, can be seen to be on the bad side of the threshold. */
    boolean showsBeyond(double risk) {
        double shown = Double.parseDouble(asConfigured().best(risk));
        return flipped() ? shown < limit() : shown > limit();
    }

    /** The bad side of the threshold. */
    String beyond() {
        return (flipped() ? "below " : "above ") + threshold();
    }

    /** Takes an interval on the true risk minus an estimate of it. Only a linear metric has a difference of its own. */
    String error(double lower, double upper) {
        if (goal != null && !goal.kind().isLinear()) {
            return ofLoss(record).error(lower, upper);
        }
        return "the true " + name() + " minus its estimate is "
                + (flipped() ? notation.differences(-upper, -lower) : notation.differences(lower, upper));
    }

    String tooBad() {
        return flipped() ? "too low" : "too high";
    }

    String worsened() {
        return flipped() ? "fallen" : "risen";
    }

    public String worsening() {
        return flipped() ? "fall" : "rise";
    }
}
