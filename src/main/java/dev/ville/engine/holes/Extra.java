package dev.ville.engine.holes;

import dev.ville.bounds.RiskSeries;

/**
 * Samples whose losses are known, and which are no holes, since they count at another time than their neighbours.
 *
 * @param total the sum of their losses
 * @param weight how many samples they stand for, with those around them that may have no loss at all
 */
public record Extra(long count, double total, double weight) {
    public static final Extra NONE = new Extra(0, 0, 0);

    /** The most that the series' recent risk may be with them. */
    public double added(RiskSeries series) {
        return ((double) series.recentN() * series.recentUpper() + total) / ((double) series.recentN() + weight);
    }
}
