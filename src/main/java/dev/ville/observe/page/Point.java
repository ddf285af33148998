package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.codec.Json;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.PosteriorReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a chart keeps of one bound record: the recent interval, the newest posterior's certificate, and the outlook. All
 * are in units of the loss, since a series can become a metric's within its epoch.
 *
 * @param second the sample's time, since 1970
 * @param outlook NaN if there is none
 */
record Point(
        int epoch,
        long n,
        long second,
        double lower,
        double mean,
        double upper,
        long posterior,
        double certificate,
        double outlook) {
    private static final long NONE = Long.MIN_VALUE;

    static Point of(BoundRecord record) {
        return of(record, record.time());
    }

    /** At the alert's time, which for one such as stale is not its last sample's. */
    static Point of(Alert alert) {
        return of(alert.figures(), alert.time());
    }

    private static Point of(BoundRecord record, @Nullable Instant time) {
        SeriesReport series = record.series();
        PosteriorReport newest = record.newestPosterior();
        return new Point(
                record.epoch().number(),
                series.n(),
                time == null ? NONE : time.getEpochSecond(),
                series.recentLower(),
                series.recentMean(),
                series.recentUpper(),
                newest == null ? NONE : newest.version(),
                newest == null ? Double.NaN : newest.certificate(),
                record.outlook() == null ? Double.NaN : record.outlook().value());
    }

    /** {@code [n, second, lower, mean, upper, posterior, certificate, outlook]}, without the nulls that would end it. */
    ArrayNode json(Scale scale) {
        ArrayNode row = Json.MAPPER
                .createArrayNode()
                .add(n)
                .add(second == NONE ? null : Long.valueOf(second))
                .add(scale.lower(lower, upper))
                .add(scale.value(mean))
                .add(scale.upper(lower, upper));
        if (posterior != NONE || !Double.isNaN(outlook)) {
            row.add(posterior == NONE ? null : Long.valueOf(posterior)).add(scale.worst(certificate));
        }
        return Double.isNaN(outlook) ? row : row.add(scale.value(outlook));
    }

    /** Whether this later point is of a series that began anew within the epoch, as a retired version does when it returns. */
    boolean restartsAfter(Point earlier) {
        return epoch == earlier.epoch && n < earlier.n;
    }
}
