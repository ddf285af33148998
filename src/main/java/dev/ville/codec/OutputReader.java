package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.Freshness;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records that {@link OutputFormat} writes. A field that is missing, has the wrong type or holds an unknown
 * word is a {@link FormatException}; an unknown field is passed over. So a field that a later release adds must be
 * optional here.
 *
 * <p>A record has null both for a figure that is not a number and for one that is infinite. It reads as NaN, except
 * that an upper bound over at least one sample reads as infinite.
 */
public final class OutputReader {
    private OutputReader() {}

    /** Also reads the bound record within a status record. */
    public static BoundRecord bound(byte[] bytes) {
        return read(bytes, record -> bound(record, Json.timeOrNull(record, "time")));
    }

    /** A monitor's own status, without the parts, which have records of their own. */
    public static MonitorStatus status(byte[] bytes) {
        return read(
                bytes,
                record -> new MonitorStatus(
                        seriesStatus(record),
                        List.of(),
                        CountsFormat.readCounts(record),
                        CountsFormat.readRejected(record),
                        CountsFormat.readLateness(record),
                        Json.texts(record, "warnings"),
                        Json.timeOrNull(record, "last_arrival"),
                        new Freshness(Json.flag(record, "stale"), Json.time(record, "stale_at")),
                        JudgementFormat.readBacklog(record)));
    }

    /** The status of any series but a monitor's own. */
    public static SeriesStatus part(byte[] bytes) {
        return read(bytes, OutputReader::seriesStatus);
    }

    /** The record's time is the alert's, so its figures have none. */
    public static Alert alert(byte[] bytes) {
        return read(
                bytes,
                record -> new Alert(
                        Json.word(record, "kind", Alert.Kind.values(), Alert.Kind::label),
                        Json.word(record, "status", new Boolean[] {true, false}, Alert::status),
                        Json.text(record, "incident"),
                        Json.timeOrNull(record, "time"),
                        Json.isNull(record, "onset") ? null : Json.whole(record, "onset"),
                        record.has("onset_time") ? Json.timeOrNull(record, "onset_time") : null,
                        bound(record, null),
                        Json.text(record, "message")));
    }

    private static <T> T read(byte[] bytes, Function<JsonNode, T> fields) {
        JsonNode record = OutputFormat.parse(bytes);
        String monitor = Json.text(record, "monitor");
        try {
            return fields.apply(record);
        } catch (FormatException e) {
            throw new FormatException("record of " + UnusableRecord.quote(monitor), e);
        }
    }

    private static SeriesStatus seriesStatus(JsonNode record) {
        BoundRecord bound = bound(record, Json.timeOrNull(record, "time"));
        return new SeriesStatus(
                bound,
                Json.number(record, "delta"),
                Json.smallWhole(record, "window"),
                Json.optionalFigure(record, "allowance"),
                Json.words(record, "firing", Alert.Kind.values(), Alert.Kind::label),
                JudgementFormat.read(record, bound),
                bound.name().isOfAllSamples() && !bound.name().isWhole()
                        ? Long.valueOf(Json.whole(record, Count.EXCLUDED.label()))
                        : null,
                VersionFormat.read(record));
    }

    private static BoundRecord bound(JsonNode record, @Nullable Instant time) {
        SeriesReport series = series(record);
        Double clip = Json.optionalNumber(record, "clip");
        Goal goal = MetricFormat.readGoal(record);
        return new BoundRecord(
                new SeriesName(
                        Json.text(record, "monitor"),
                        Json.isNull(record, "segment") ? null : Json.text(record, "segment"),
                        Json.optionalText(record, "model"),
                        Json.optionalText(record, "version"),
                        goal == null || goal.main() ? null : goal.name()),
                new Epoch(
                        Json.smallWhole(record, "epoch"),
                        Json.optionalText(record, "epoch_reason"),
                        subject(record, series)),
                time,
                Json.figure(record, "loss"),
                Json.text(record, "loss_name"),
                Json.isNull(record, "threshold") ? null : Json.number(record, "threshold"),
                clip,
                clip == null ? 0 : Json.whole(record, "clipped"),
                record.has("missing") ? Json.whole(record, "missing") : 0,
                series,
                Json.optionalFigure(record, "variation_lower"),
                Json.optionalFigure(record, "overspend"),
                record.has("burn") && Json.flag(record, "burn"),
                Json.array(record, "posteriors")
                        .valueStream()
                        .map(PosteriorReportFormat::read)
                        .toList(),
                record.has("comparison") ? ComparisonFormat.read(Json.object(record, "comparison")) : null,
                goal,
                MetricFormat.readOutlook(record));
    }

    /** A record names only a posterior. Any other losses are the served model's. */
    private static Epoch.Subject subject(JsonNode record, SeriesReport series) {
        if (record.has("subject")) {
            return Json.word(record, "subject", new Epoch.Subject[] {Epoch.Subject.POSTERIOR}, each -> "posterior");
        }
        return series.n() == 0 ? Epoch.Subject.NONE : Epoch.Subject.SERVED;
    }

    private static SeriesReport series(JsonNode record) {
        long n = Json.whole(record, "n");
        return new SeriesReport(
                n,
                Json.figure(record, "mean"),
                Json.figure(record, "lower"),
                Json.upperBound(record, "upper", n),
                Json.whole(record, "recent_n"),
                Json.figure(record, "recent_mean"),
                Json.figure(record, "recent_lower"),
                Json.upperBound(record, "recent_upper", n),
                Json.figure(record, "quadratic_variation"),
                Json.figure(record, "predictable_variation"),
                Json.upperBound(record, "variation_upper", n),
                Json.isNull(record, "state") ? null : Json.word(record, "state", State.values(), State::label),
                Json.flag(record, "spike"));
    }
}
