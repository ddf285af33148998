package dev.ville.report;

import dev.ville.bounds.SeriesReport;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The little of a status that it takes to rank a series and to list it. The figures are those of the recent range.
 *
 * @param name of the segment, or else of the monitor
 * @param condition its verdict, when the status was written
 * @param freshness null but for a monitor's own series
 * @param threshold NaN if there is none
 */
public record Standing(
        String name,
        int epoch,
        Verdict condition,
        @Nullable Freshness freshness,
        long n,
        double lower,
        double mean,
        double upper,
        double threshold,
        boolean clipped,
        List<Alert.Kind> firing) {
    public static Standing of(MonitorStatus status) {
        return of(status.whole(), status.freshness());
    }

    public static Standing of(SeriesStatus part) {
        return of(part, null);
    }

    private static Standing of(SeriesStatus status, @Nullable Freshness freshness) {
        BoundRecord record = status.bound();
        SeriesReport series = record.series();
        return new Standing(
                Objects.requireNonNullElse(record.name().segment(), record.monitor()),
                record.epoch().number(),
                status.verdict(),
                freshness,
                series.n(),
                series.recentLower(),
                series.recentMean(),
                series.recentUpper(),
                Objects.requireNonNullElse(record.threshold(), Double.NaN),
                record.clip() != null,
                status.firing());
    }

    public static Standing unreadable(String name) {
        double none = Double.NaN;
        return new Standing(name, 0, Verdict.UNREADABLE, null, 0, none, none, none, none, false, List.of());
    }

    public boolean isReadable() {
        return condition != Verdict.UNREADABLE;
    }

    public boolean isBreached() {
        return condition == Verdict.BREACHED;
    }

    public boolean isStaleAt(Instant now) {
        return freshness != null && freshness.asOf(now).stale();
    }

    /**
     * Whether this segment or model is shown with its monitor. One of another epoch is not: a crash can come between a
     * reset and the tombstones of its parts. One that cannot be read has no known epoch, and must not go unnoticed.
     */
    public boolean isShownWith(Standing monitor) {
        return epoch == monitor.epoch || !isReadable();
    }
}
