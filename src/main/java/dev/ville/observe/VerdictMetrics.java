package dev.ville.observe;

import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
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

    /** Takes the status {@linkplain MonitorStatus#asOf as of} now. */
    static void describe(MonitorStatus status, Instant now, @Nullable Backlog found, Scrape out) {
        Family monitor = Family.ofMonitor(status.bound().monitor(), out);
        SeriesStatus whole = status.whole();
        boolean hasVerdict = hasVerdict(status);
        describeSeries(whole, hasVerdict, monitor);
        for (SeriesStatus segment : status.segments()) {
            describeSeries(
                    segment,
                    hasVerdict,
                    monitor.with("segment", String.valueOf(segment.name().segment())));
        }
        if (whole.judgement().own() != null
                && whole.bound().goal() == null
                && whole.bound().threshold() != null) {
            describeVerdict("loss_verdict", whole.ownVerdict(), monitor);
        }
        Backlog backlog = status.backlog() == null ? found : status.backlog();
        monitor.gauge(
                "backlog_records",
                "About how many records are queued that may be the monitor's.",
                backlog == null ? 0 : (double) backlog.records());
        monitor.gauge(
                "backlog_seconds",
                "How far its figures trail its input.",
                backlog == null
                        ? 0
                        : (double) Math.max(
                                        0, Duration.between(backlog.asOf(), now).toMillis())
                                / 1000);
    }

    /** A metric's target gives the monitor, its segments and its versions a verdict, though their own loss has no threshold. */
    static boolean hasVerdict(MonitorStatus status) {
        return status.bound().threshold() != null
                || status.metricsOf(status.whole()).stream()
                        .anyMatch(metric -> metric.bound().threshold() != null);
    }

    private static void describeSeries(SeriesStatus series, boolean hasVerdict, Family family) {
        family.holes(series);
        if (hasVerdict) {
            describeVerdict("verdict", series.verdict(), family);
        }
        if (series.bound().threshold() != null) {
            family.overspend(series);
            family.allowance(series);
        }
    }

    static void describeVerdict(String name, Verdict current, Family family) {
        for (Verdict verdict : VERDICTS) {
            family.with("verdict", verdict.label()).flag(name, "1 for the current verdict.", current == verdict);
        }
    }
}
