package dev.ville.explain;

import dev.ville.bounds.RiskSeries;

/**
 * A sample that a series took.
 *
 * @param number the series' n after it
 * @param time in milliseconds since 1970, or {@link RiskSeries#NO_TIME}
 * @param loss after clipping; NaN for a prediction that never got its label, and counted as its worst case
 * @param row where the {@link FeatureSpool} has its features
 */
record Counted(long number, long time, double loss, long row) {
    boolean isTimed() {
        return time != RiskSeries.NO_TIME;
    }
}
