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
 */
public record MonitorStatus(
        SeriesStatus whole,
        List<SeriesStatus> parts,
        Map<Count, Long> counts,
        Map<UnusableRecord.Reason, Long> rejected,
        @Nullable Lateness delay,
        List<String> warnings,
        @Nullable Instant lastArrival,
        Freshness freshness) {
    /** As the monitor itself sees it: stale while that alert stands. */
    public MonitorStatus(
            SeriesStatus whole,
            List<SeriesStatus> parts,
            Map<Count, Long> counts,
            Map<UnusableRecord.Reason, Long> rejected,
            @Nullable Lateness delay,
            List<String> warnings,
            @Nullable Instant lastArrival,
            Instant staleAt) {
        this(
                whole,
                parts,
                counts,
                rejected,
                delay,
                warnings,
                lastArrival,
                new Freshness(whole.firing().contains(Alert.Kind.STALE), staleAt));
    }

    /** As someone sees it who reads it at that time. */
    public MonitorStatus asOf(Instant now) {
        return new MonitorStatus(whole, parts, counts, rejected, delay, warnings, lastArrival, freshness.asOf(now));
    }

    public MonitorStatus withParts(List<SeriesStatus> newParts) {
        return new MonitorStatus(
                whole, List.copyOf(newParts), counts, rejected, delay, warnings, lastArrival, freshness);
    }

    public BoundRecord bound() {
        return whole.bound();
    }

    public boolean stale() {
        return freshness.stale();
    }

    public Instant staleAt() {
        return freshness.staleAt();
    }

    public Condition condition() {
        return Condition.of(whole).unlessStale(stale());
    }

    public List<SeriesStatus> segments() {
        return parts.stream()
                .filter(part -> part.bound().name().segment() != null)
                .toList();
    }

    public List<SeriesStatus> models() {
        return parts.stream()
                .filter(part -> part.bound().name().model() != null)
                .toList();
    }

    /** For whatever reason. */
    public long rejectedInAll() {
        return rejected.values().stream().mapToLong(Long::longValue).sum();
    }

    public long count(Count kind) {
        return counts.getOrDefault(kind, 0L);
    }

    /** The share of all predictions that have got their label; NaN before the first. */
    public double coverage() {
        return (double) count(Count.LABELLED) / (double) count(Count.PREDICTIONS);
    }
}
