package dev.ville.observe;

import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Goal;
import dev.ville.report.MetricReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's metrics, such as recall, in their own units: on all samples, and on each segment and model. */
final class GoalMetrics {
    private static final Comparator<SeriesStatus> WORST_FIRST = Comparator.comparing(SeriesStatus::ownVerdict)
            .thenComparingDouble(series -> -shareOfThreshold(series.bound()));

    private GoalMetrics() {}

    static void describe(MonitorStatus status, Scrape out) {
        List<SeriesStatus> ofAllSamples = Stream.concat(
                        Stream.of(status.whole()), status.metricsOf(status.whole()).stream())
                .toList();
        Optional<SeriesName> deciding = ofAllSamples.stream()
                .filter(series -> series.bound().threshold() != null)
                .min(WORST_FIRST)
                .map(SeriesStatus::name);
        for (SeriesStatus series : ofAllSamples) {
            MetricReport metric = series.bound().metric();
            if (metric != null) {
                Family family = family(series, metric.goal(), out);
                describeWhole(series, metric, family);
                family.flag(
                        "deciding",
                        "1 for the metric with the worst verdict; among equals, the one that fares worst against its target.",
                        deciding.equals(Optional.of(series.name())));
                family.counter(
                        Count.EXCLUDED.label(),
                        "Labelled samples that did not meet the metric's condition.",
                        Objects.requireNonNullElse(series.excluded(), status.count(Count.EXCLUDED)));
            }
        }
        for (SeriesStatus part : status.parts()) {
            MetricReport metric = part.bound().metric();
            if (metric != null && part.name().segment() != null) {
                describePart(part, metric, family(part, metric.goal(), out));
            } else if (metric != null && part.name().model() != null) {
                describeRecent(part, metric, family(part, metric.goal(), out));
            }
        }
    }

    static Family family(SeriesStatus series, Goal goal, Scrape out) {
        return Family.of(series.name(), out).under("metric", goal.name());
    }

    private static double shareOfThreshold(BoundRecord record) {
        return record.series().recentMean() / Objects.requireNonNull(record.threshold());
    }

    private static void describeWhole(SeriesStatus series, MetricReport metric, Family family) {
        Goal goal = metric.goal();
        describeRecent(series, metric, family);
        describeLifetime(series, metric, family);
        family.flag("main", "Whether the metric is the monitor's own series.", goal.main());
        family.flag(
                "higher_is_better",
                "1 if the metric is to reach its target, and 0 if it is to stay under it.",
                goal.kind().isBetterHigh());
        family.holes(series);
        family.alerts(series, MonitorMetrics.SEGMENT_ALERTS);
        if (goal.value() != null) {
            family.gauge("target", "The worst acceptable value, in the metric's own units.", goal.value());
            VerdictMetrics.describeVerdict("verdict", series.ownVerdict(), family);
            family.overspend(series);
            family.allowance(series);
        }
        BoundRecord record = series.bound();
        if (record.clip() != null) {
            family.gauge("loss_clip", "The metric is that of its loss clipped at this value.", record.clip());
            family.counter("clipped", "Losses of this epoch that were clipped.", record.clipped());
        }
        if (record.outlook() != null) {
            family.alerts(series, List.of(Alert.Kind.OUTLOOK));
            OutlookMetrics.describeMetric(record, family);
        }
    }

    /** What a segment or a version has under each metric. The target and the allowance are those of all samples. */
    static void describePart(SeriesStatus series, MetricReport metric, Family family) {
        describeRecent(series, metric, family);
        family.holes(series);
        family.standingAlerts(series);
        if (metric.goal().value() != null) {
            family.currentVerdict(series.ownVerdict());
            family.overspend(series);
        }
    }

    private static void describeRecent(SeriesStatus series, MetricReport metric, Family family) {
        describeRange(
                series.bound().series().recentN(),
                metric.recentValue(),
                metric.recentLower(),
                metric.recentUpper(),
                family.with("range", "recent"));
    }

    static void describeLifetime(SeriesStatus series, MetricReport metric, Family family) {
        describeRange(
                series.bound().series().n(),
                metric.value(),
                metric.lower(),
                metric.upper(),
                family.with("range", "lifetime"));
    }

    private static void describeRange(long n, double value, double lower, double upper, Family family) {
        family.gauge("samples", "The number of samples in the range that count for the metric.", (double) n);
        family.gauge("value", "The observed value, in the metric's own units.", value);
        family.gauge("lower_bound", "The metric's true value is at least this.", lower);
        family.gauge("upper_bound", "The metric's true value is at most this.", upper);
    }
}
