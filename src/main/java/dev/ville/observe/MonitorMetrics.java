package dev.ville.observe;

import dev.ville.bounds.SeriesReport;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import dev.ville.report.Lateness;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The metrics of one monitor. Every value is read from its state, because a counter would not roll back with an aborted
 * transaction.
 */
final class MonitorMetrics {
    private static final String STATE_HELP = "1 for the current state. A stale series is never certified.";
    private static final List<Verdict> STATES =
            List.of(Verdict.BREACHED, Verdict.CERTIFIED, Verdict.WARMING_UP, Verdict.UNCERTIFIED, Verdict.STALE);
    static final List<Alert.Kind> SEGMENT_ALERTS = List.of(
            Alert.Kind.SPIKE,
            Alert.Kind.UNCERTIFIED,
            Alert.Kind.BREACH,
            Alert.Kind.ASSUMPTION,
            Alert.Kind.BURN,
            Alert.Kind.DOUBT);

    private static final List<Alert.Kind> MONITOR_ALERTS = Stream.of(Alert.Kind.values())
            .filter(kind -> kind != Alert.Kind.OUTLOOK)
            .toList();

    private MonitorMetrics() {}

    static void describe(MonitorStatus status, Scrape out) {
        Labels monitor = Labels.of("monitor", status.bound().monitor());
        describeCounts(status, monitor, out);
        status.rejected().forEach((reason, count) -> describeRejected(monitor, reason, count, out));
        out.gauge(
                "epoch",
                "How often the series was started anew.",
                monitor,
                status.bound().epoch().number());
        if (status.lastArrival() != null) {
            out.gauge(
                    "last_sample_timestamp_seconds",
                    "When the last labelled sample was processed.",
                    monitor,
                    (double) status.lastArrival().toEpochMilli() / 1000);
        }
        out.flag(
                "class_mismatch",
                "Whether predictions and labels have shared no class.",
                monitor,
                status.warnings().stream().anyMatch(warning -> warning.contains(Reasons.SHARE_NO_CLASS)));
        out.flag(
                "input_warning",
                "Whether the monitor warns that its input looks misread.",
                monitor,
                !status.warnings().isEmpty());
        describeSeries(status.whole(), status.stale(), MONITOR_ALERTS, monitor, out);
        Stream.concat(status.segments().stream(), status.models().stream())
                .forEach(part -> describePart(part, status.stale(), monitor, out));
        if (status.bound().comparison() != null) {
            describeComparison(status.bound().comparison(), monitor, out);
        }
        PosteriorMetrics.describe(status.bound().posteriors(), monitor, out);
    }

    /** Rejected records that belong to no monitor. */
    static void describeStrays(Map<UnusableRecord.Reason, Long> counts, Scrape out) {
        counts.forEach((reason, count) -> describeRejected(Labels.of("monitor", ""), reason, count, out));
    }

    private static void describeRejected(Labels monitor, UnusableRecord.Reason reason, long count, Scrape out) {
        out.counter(
                "rejected", "Records that could not be used.", monitor.add("reason", reason.label()), (double) count);
    }

    private static void describeCounts(MonitorStatus status, Labels monitor, Scrape out) {
        Lateness delay = status.delay();
        for (Count count : Count.values()) {
            if (delay == null && count.isOfJoin()) {
                continue;
            }
            if (count.canFall()) {
                out.gauge(count.label(), count.help(), monitor, (double) status.count(count));
            } else {
                out.counter(count.label(), count.help(), monitor, (double) status.count(count));
            }
        }
        if (delay != null) {
            out.gauge(
                    "label_coverage",
                    "The share of all predictions that have got their label.",
                    monitor,
                    status.coverage());
            out.gauge("label_delay_max_seconds", "The longest of their delays.", monitor, delay.longest());
        }
        if (delay instanceof LabelDelay sums) {
            out.counter("label_delays", "Labels whose delay is known.", monitor, (double) sums.labels());
            out.counter("label_delay_seconds", "The sum of their delays.", monitor, sums.total());
        }
    }

    private static void describePart(SeriesStatus part, boolean stale, Labels monitor, Scrape out) {
        SeriesName name = part.bound().name();
        SeriesReport series = part.bound().series();
        if (name.segment() != null) {
            Labels labels = monitor.add("segment", name.segment());
            out.counter(Count.SAMPLES.label(), Count.SAMPLES.help(), labels, (double) series.n());
            describeSeries(part, stale, SEGMENT_ALERTS, labels, out);
        } else {
            Labels labels = monitor.add("model", String.valueOf(name.model()));
            out.gauge("model_risk_mean", "A model's observed recent mean loss.", labels, series.recentMean());
            out.gauge("model_risk_lower_bound", "Its true recent risk is at least this.", labels, series.recentLower());
            out.gauge("model_risk_upper_bound", "Its true recent risk is at most this.", labels, series.recentUpper());
        }
    }

    private static void describeComparison(ComparisonReport comparison, Labels monitor, Scrape out) {
        for (ComparisonReport.Challenger challenger : comparison.challengers()) {
            Labels labels = monitor.add("model", challenger.model());
            out.gauge(
                    "challenger_difference",
                    "A challenger's observed mean loss minus the champion's.",
                    labels,
                    challenger.difference());
            out.gauge(
                    "challenger_difference_lower_bound",
                    "The true difference is at least this.",
                    labels,
                    challenger.lower());
            out.gauge(
                    "challenger_difference_upper_bound",
                    "The true difference is at most this.",
                    labels,
                    challenger.upper());
            out.gauge(
                    "challenger_recent_difference",
                    "The observed difference over the pair's recent samples.",
                    labels,
                    challenger.recentDifference());
            out.gauge("challenger_holes", "Recent samples that the pair lacks.", labels, (double) challenger.holes());
            out.flag(
                    "challenger_promotable",
                    "Whether it is better, and neither its recent samples nor its holes speak against that.",
                    labels,
                    challenger.promotable());
            if (challenger.misses() != null) {
                out.flag(
                        "challenger_misses",
                        "1 for a metric whose target it misses, and on which it does worse than the champion.",
                        labels.add("metric", challenger.misses()),
                        true);
            }
            for (ComparisonReport.Verdict verdict : ComparisonReport.Verdict.values()) {
                out.flag(
                        "challenger_verdict",
                        "1 for the current verdict.",
                        labels.add("verdict", verdict.label()),
                        challenger.verdict() == verdict);
            }
        }
        ComparisonReport.Choice choice = comparison.choice();
        if (choice != null) {
            out.gauge(
                    "best_model_certificate",
                    "A bound on the true risk of the model with the least loss so far.",
                    monitor,
                    choice.bestCertificate());
            out.gauge(
                    "gibbs_certificate",
                    "A bound on the true risk of drawing a model by the Gibbs weights.",
                    monitor,
                    choice.certificate());
        }
    }

    private static void describeSeries(
            SeriesStatus status, boolean stale, List<Alert.Kind> alerts, Labels labels, Scrape out) {
        var family = new Family("", labels, out);
        family.alerts(status, alerts);
        SeriesReport series = status.bound().series();
        describeRanges(series, family);
        out.gauge("quadratic_variation", "The estimate of [M].", labels, series.quadraticVariation());
        out.gauge("predictable_variation", "The estimate of <M>.", labels, series.predictableVariation());
        out.gauge(
                "variation_upper_bound", "The [M] + <M> bound on the lifetime risk.", labels, series.variationUpper());
        out.gauge(
                "variation_lower_bound",
                "The lower side of the [M] + <M> bound.",
                labels,
                status.bound().variationLower());
        Double threshold = status.bound().threshold();
        if (threshold != null) {
            out.gauge("risk_threshold", "The largest acceptable risk.", labels, threshold);
            Verdict state = Verdict.of(status.bound().series().state());
            // Bad news outlasts its labels. A certificate does not.
            Set<Verdict> current = !stale
                    ? Set.of(state)
                    : state == Verdict.CERTIFIED ? Set.of(Verdict.STALE) : Set.of(state, Verdict.STALE);
            for (Verdict condition : STATES) {
                out.flag("state", STATE_HELP, labels.add("state", condition.label()), current.contains(condition));
            }
        }
        Double clip = status.bound().clip();
        if (clip != null) {
            out.gauge("loss_clip", "The risk is that of the loss clipped at this value.", labels, clip);
            out.counter("clipped", "Losses of this epoch that were clipped.", labels, (double)
                    status.bound().clipped());
        }
    }

    static void describeRanges(SeriesReport series, Family family) {
        describeRange(series.n(), series.mean(), series.lower(), series.upper(), family.with("range", "lifetime"));
        describeRange(
                series.recentN(),
                series.recentMean(),
                series.recentLower(),
                series.recentUpper(),
                family.with("range", "recent"));
    }

    private static void describeRange(long n, double mean, double lower, double upper, Family family) {
        family.gauge("risk_samples", "The number of samples in the range.", (double) n);
        family.gauge("risk_mean", "The observed mean loss.", mean);
        family.gauge("risk_lower_bound", "The true risk is at least this.", lower);
        family.gauge("risk_upper_bound", "The true risk is at most this.", upper);
    }
}
