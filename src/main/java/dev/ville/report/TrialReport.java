package dev.ville.report;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whether a posterior's mean weights are worth deploying, by the samples since its activation or the epoch's start.
 *
 * @param againstServed null, like {@code againstTrivial}, if there can be no such pair
 * @param metrics one for each of the monitor's further metrics
 * @param obstacle the first reason against it; null if it is recommended
 */
public record TrialReport(
        @Nullable PairReport againstServed,
        @Nullable PairReport againstTrivial,
        List<OnMetric> metrics,
        @Nullable Obstacle obstacle) {
    /** For a record of the first release. */
    public static final TrialReport NONE = new TrialReport(null, null, List.of(), Obstacle.NOT_COMPARED);

    /** In the order in which they are looked for. */
    public enum Obstacle {
        UNBOUNDED_LOSS,
        NOT_COMPARED,
        NO_SERVED_MODEL,
        ABOVE_MAX_LOSS,
        WORSE_THAN_SERVED,
        WORSE_THAN_TRIVIAL,
        MISSES_TARGET,
        UNPROVEN_AGAINST_TRIVIAL,
        UNPROVEN_AGAINST_SERVED,
        RECENTLY_BEHIND,
        UNPROVEN_ON_TARGET,
        HOLES,
        UNPROVEN_AGAINST_VERSION,
        MISREAD_INPUT;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The posterior under a further metric, in that metric's units.
     *
     * @param servedValue the served model's, as observed on the same samples
     * @param obstacle what this metric has against the posterior, or null
     */
    public record OnMetric(
            Goal goal,
            long n,
            double value,
            double lower,
            double upper,
            double servedValue,
            @Nullable Obstacle obstacle) {}

    public boolean recommended() {
        return obstacle == null;
    }
}
