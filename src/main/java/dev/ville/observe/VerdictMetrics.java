package dev.ville.observe;

import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts of a monitor and its segments, and the figures that they rest on besides the state. They are judged at the
 * time of the scrape, as the page judges them, since a monitor that is stuck cannot say so itself.
 */
final class VerdictMetrics {
    private static final List<Verdict> VERDICTS = List.of(
            Verdict.BREACHED,
            Verdict.STALE,
            Verdict.DOUBTFUL,
            Verdict.UNCERTIFIED,
            Verdict.WARMING_UP,
            Verdict.CERTIFIED);

    private VerdictMetrics() {}

    static void describe(MonitorStatus written, Instant now, @Nullable Backlog found, Scrape out) {
        MonitorStatus status = written.asOf(now, found);
        Labels monitor = Labels.of("monitor", status.bound().monitor());
        describeSeries(status.whole(), monitor, out);
        for (SeriesStatus segment : status.segments()) {
            describeSeries(
                    segment,
                    monitor.add("segment", String.valueOf(segment.bound().name().segment())),
                    out);
        }
        Backlog backlog = status.backlog() == null ? found : status.backlog();
        out.gauge(
                "backlog_records",
                "About how many records are queued that may be the monitor's.",
                monitor,
                backlog == null ? 0 : (double) backlog.records());
        out.gauge(
                "backlog_seconds",
                "How far its figures trail its input.",
                monitor,
                backlog == null
                        ? 0
                        : (double) Math.max(
                                        0, Duration.between(backlog.asOf(), now).toMillis())
                                / 1000);
    }

    private static void describeSeries(SeriesStatus series, Labels labels, Scrape out) {
        out.gauge("holes", "Recent samples whose loss is lacking or wrong.", labels, (double)
                series.judgement().holes());
        if (series.bound().threshold() == null) {
            return;
        }
        for (Verdict verdict : VERDICTS) {
            out.flag(
                    "verdict",
                    "1 for the current verdict.",
                    labels.add("verdict", verdict.label()),
                    series.verdict() == verdict);
        }
        out.gauge(
                "overspend",
                "The latest samples' expected losses exceed what the threshold allows by at least this.",
                labels,
                series.bound().overspend());
        out.gauge("allowance", "The overspend at which a burn fires.", labels, series.allowance());
    }
}
