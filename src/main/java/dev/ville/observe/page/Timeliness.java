package dev.ville.observe.page;

import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Standing;
import dev.ville.report.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a monitor's figures, and so those of its segments, are from the present. It gives a list of ten thousand the
 * verdicts of {@link MonitorStatus#asOf} without reading their records again.
 *
 * @param backlog of any length
 * @param farBehind whether that is long
 */
record Timeliness(boolean stale, @Nullable Backlog backlog, boolean farBehind) {
    static Timeliness of(Standing monitor, Instant now, @Nullable Backlog found) {
        boolean isLong = found != null && found.isLong(now);
        return new Timeliness(
                monitor.isStaleAt(now),
                isLong || monitor.backlog() == null ? found : monitor.backlog(),
                isLong || monitor.backlog() != null);
    }

    /** At the end of a replay, which has no backlog. */
    static Timeliness of(MonitorStatus status) {
        return new Timeliness(status.stale(), null, false);
    }

    Verdict applyTo(Verdict written) {
        return (farBehind && written == Verdict.CERTIFIED ? Verdict.DOUBTFUL : written).unlessStale(stale);
    }
}
