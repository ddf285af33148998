package dev.ville.report;

import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an operator asks about a monitor.
 *
 * @param parts the series of its segments, then of its models
 * @param delay null unless labels come in records of their own
 * @param lastArrival when the last label was taken, by the wall clock
 * @param staleAt when the monitor goes stale, unless another comes
 */
public record MonitorStatus(
        SeriesStatus whole,
        List<SeriesStatus> parts,
        Map<Count, Long> counts,
        Map<UnusableRecord.Reason, Long> rejected,
        @Nullable LabelDelay delay,
        List<String> warnings,
        @Nullable Instant lastArrival,
        Instant staleAt) {
    public BoundRecord bound() {
        return whole.bound();
    }

    public boolean stale() {
        return whole.firing().contains(Alert.Kind.STALE);
    }

    public long count(Count kind) {
        return counts.getOrDefault(kind, 0L);
    }

    /** The share of all predictions that have got their label; NaN before the first. */
    public double coverage() {
        return (double) count(Count.LABELLED) / (double) count(Count.PREDICTIONS);
    }
}
