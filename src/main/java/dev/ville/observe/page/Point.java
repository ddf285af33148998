package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.codec.Json;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.PosteriorReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a chart keeps of one bound record: the recent interval, and the newest posterior's certificate.
 *
 * @param second the sample's time, since 1970
 */
record Point(
        int epoch, long n, long second, double lower, double mean, double upper, long posterior, double certificate) {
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
                newest == null ? Double.NaN : newest.certificate());
    }

    /** {@code [n, second, lower, mean, upper]}, then the posterior and its certificate if there is one. */
    ArrayNode json() {
        ArrayNode row = Json.MAPPER
                .createArrayNode()
                .add(n)
                .add(second == NONE ? null : Long.valueOf(second))
                .add(Documents.brief(lower, Figures::lower))
                .add(Documents.brief(mean, Figures::plain))
                .add(Documents.brief(upper, Figures::upper));
        return posterior == NONE ? row : row.add(posterior).add(Documents.brief(certificate, Figures::upper));
    }
}
