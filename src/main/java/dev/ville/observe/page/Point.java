package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.codec.Json;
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
        SeriesReport series = record.series();
        PosteriorReport newest =
                record.posteriors().isEmpty() ? null : record.posteriors().get(0);
        return new Point(
                record.epoch().number(),
                series.n(),
                second(record.time()),
                series.recentLower(),
                series.recentMean(),
                series.recentUpper(),
                newest == null ? NONE : newest.version(),
                newest == null ? Double.NaN : newest.certificate());
    }

    static Point of(JsonNode record) {
        JsonNode newest = record.path("posteriors").path(0);
        return new Point(
                record.path("epoch").asInt(),
                record.path("n").asLong(),
                second(Records.time(record, "time")),
                Records.number(record, "recent_lower"),
                Records.number(record, "recent_mean"),
                Records.number(record, "recent_upper"),
                newest.path("version").asLong(NONE),
                Records.number(newest, "certificate"));
    }

    private static long second(@Nullable Instant time) {
        return time == null ? NONE : time.getEpochSecond();
    }

    /** {@code [n, second, lower, mean, upper]}, then the posterior and its certificate if there is one. */
    ArrayNode json() {
        ArrayNode row = Json.MAPPER
                .createArrayNode()
                .add(n)
                .add(second == NONE ? null : Long.valueOf(second))
                .add(Records.brief(lower, Figures::lower))
                .add(Records.brief(mean, Figures::plain))
                .add(Records.brief(upper, Figures::upper));
        return posterior == NONE ? row : row.add(posterior).add(Records.brief(certificate, Figures::upper));
    }
}
