package dev.ville.report;

import dev.ville.bounds.SeriesReport;
import dev.ville.model.loss.Metric;

/**
 * A series' figures in the units of its metric. They are NaN at n = 0, and an upper bound that does not exist is infinite.
 */
public record MetricReport(
        Goal goal,
        double value,
        double lower,
        double upper,
        double recentValue,
        double recentLower,
        double recentUpper) {
    public static MetricReport of(Goal goal, SeriesReport series) {
        Metric kind = goal.kind();
        return new MetricReport(
                goal,
                kind.value(series.mean()),
                kind.lower(series.lower(), series.upper()),
                kind.upper(series.lower(), series.upper()),
                kind.value(series.recentMean()),
                kind.lower(series.recentLower(), series.recentUpper()),
                kind.upper(series.recentLower(), series.recentUpper()));
    }
}
