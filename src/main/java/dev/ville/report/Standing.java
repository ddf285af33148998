package dev.ville.report;

import dev.ville.bounds.SeriesReport;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The little of a status that it takes to rank a series and to list it. The figures are those of the recent range.
 *
 * @param name of the segment or the version, or else of the monitor
 * @param verdict when the status was written
 * @param state its state, as the verdict of that name
 * @param freshness null but for a monitor's own series
 * @param backlog null unless its monitor's own record tells of a long one
 * @param threshold NaN if there is none
 */
public record Standing(
        String name,
        int epoch,
        Verdict verdict,
        Verdict state,
        @Nullable Freshness freshness,
        @Nullable Backlog backlog,
        long n,
        double lower,
        double mean,
        double upper,
        double threshold,
        boolean clipped,
        long holes,
        List<Alert.Kind> firing) {
    public static Standing of(MonitorStatus status) {
        return of(status.whole(), status.freshness(), status.backlog());
    }

    public static Standing of(SeriesStatus part) {
        return of(part, null, null);
    }

    private static Standing of(SeriesStatus status, @Nullable Freshness freshness, @Nullable Backlog backlog) {
        BoundRecord record = status.bound();
        SeriesReport series = record.series();
        return new Standing(
                Objects.requireNonNullElse(
                        record.name().segment(),
                        Objects.requireNonNullElse(record.name().version(), record.monitor())),
                record.epoch().number(),
                status.verdict(),
                Verdict.of(series.state()),
                freshness,
                backlog,
                series.n(),
                series.recentLower(),
                series.recentMean(),
                series.recentUpper(),
                Objects.requireNonNullElse(record.threshold(), Double.NaN),
                record.clip() != null,
                status.judgement().holes(),
                status.firing());
    }

    public static Standing unreadable(String name) {
        double none = Double.NaN;
        return new Standing(
                name,
                0,
                Verdict.UNREADABLE,
                Verdict.UNREADABLE,
                null,
                null,
                0,
                none,
                none,
                none,
                none,
                false,
                0,
                List.of());
    }

    public boolean isReadable() {
        return verdict != Verdict.UNREADABLE;
    }

    public boolean isBreached() {
        return verdict == Verdict.BREACHED;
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
