package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.engine.Alert;
import dev.ville.engine.BoundRecord;
import dev.ville.engine.Count;
import dev.ville.engine.Epoch;
import dev.ville.engine.LabelDelay;
import dev.ville.engine.MonitorStatus;
import dev.ville.engine.PosteriorReport;
import dev.ville.engine.SeriesName;
import dev.ville.engine.SeriesStatus;
import dev.ville.engine.Wording;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The records that users read: bounds, status and alerts. Fields may be added, and never changed or removed. */
public final class OutputFormat {
    private static final int FORMAT = 1;

    private OutputFormat() {}

    public static byte[] bound(BoundRecord record) {
        return Json.record(
                FORMAT, out -> writeBound(out, record, record.series().n() == 1));
    }

    /** A monitor's bound record with further fields. */
    public static byte[] status(MonitorStatus status) {
        return Json.record(FORMAT, out -> {
            writeSeriesStatus(out, status.whole());
            out.writeBooleanField("stale", status.stale());
            Json.put(out, "stale_at", status.staleAt());
            Json.put(out, "last_arrival", status.lastArrival());
            writeCounts(out, status);
            out.writeFieldName("warnings");
            out.writeArray(
                    status.warnings().toArray(String[]::new),
                    0,
                    status.warnings().size());
            out.writeStringField("message", Wording.status(status));
        });
    }

    /** The same for one of its segments or models. */
    public static byte[] status(SeriesStatus part) {
        return Json.record(FORMAT, out -> {
            writeSeriesStatus(out, part);
            out.writeStringField("message", Wording.state(part.bound()));
        });
    }

    /** The monitor's own status record, then those of its parts. */
    public static List<byte[]> statuses(MonitorStatus status) {
        return Stream.concat(Stream.of(status(status)), status.parts().stream().map(OutputFormat::status))
                .toList();
    }

    /** The key of a series' status record. No name holds a tab. */
    public static String statusKey(SeriesName name) {
        if (name.isWhole()) {
            return name.monitor();
        }
        return name.monitor() + (name.segment() == null ? "\tmodel\t" + name.model() : "\tsegment\t" + name.segment());
    }

    private static void writeSeriesStatus(JsonGenerator out, SeriesStatus status) throws IOException {
        writeBound(out, status.bound(), true);
        out.writeNumberField("delta", status.delta());
        out.writeNumberField("window", status.window());
        out.writeArrayFieldStart("firing");
        for (Alert.Kind kind : status.firing()) {
            out.writeString(kind.label());
        }
        out.writeEndArray();
    }

    private static void writeCounts(JsonGenerator out, MonitorStatus status) throws IOException {
        LabelDelay delay = status.delay();
        for (Count count : Count.values()) {
            if (delay != null || !count.isOfJoin()) {
                out.writeNumberField(count.label(), status.count(count));
            }
        }
        if (delay != null) {
            Json.put(out, "label_coverage", status.coverage());
            Json.put(out, "label_delay_mean_seconds", delay.mean());
            Json.put(out, "label_delay_max_seconds", delay.labels() == 0 ? Double.NaN : delay.longest());
        }
        out.writeObjectFieldStart("rejected");
        for (Map.Entry<UnusableRecord.Reason, Long> entry : status.rejected().entrySet()) {
            out.writeNumberField(entry.getKey().label(), entry.getValue());
        }
        out.writeEndObject();
    }

    public static byte[] alert(Alert alert) {
        return Json.record(FORMAT, out -> {
            writeSeriesName(out, alert.figures());
            out.writeStringField("kind", alert.kind().label());
            out.writeStringField("status", alert.firing() ? "firing" : "resolved");
            out.writeStringField("incident", alert.incident());
            Json.put(out, "time", alert.time());
            out.writeFieldName("onset");
            if (alert.onset() == null) {
                out.writeNull();
            } else {
                out.writeNumber(alert.onset());
            }
            out.writeStringField("message", alert.message());
            writeFigures(out, alert.figures());
        });
    }

    /** Parses any of these records. */
    public static JsonNode parse(byte[] bytes) {
        return Json.parse("record", bytes, FORMAT);
    }

    /** Parses a status record, and marks it stale if its time has run out since it was written. */
    public static JsonNode parseStatus(byte[] bytes, Instant now) {
        JsonNode status = parse(bytes);
        if (status.has("stale_at")
                && Instant.parse(Json.text(status, "stale_at")).isBefore(now)) {
            ((ObjectNode) status).put("stale", true).put("message", Wording.STALE);
        }
        return status;
    }

    private static void writeBound(JsonGenerator out, BoundRecord record, boolean withReason) throws IOException {
        writeSeriesName(out, record);
        if (withReason && record.epoch().reason() != null) {
            out.writeStringField("epoch_reason", record.epoch().reason());
        }
        Json.put(out, "time", record.time());
        writeFigures(out, record);
    }

    private static void writeSeriesName(JsonGenerator out, BoundRecord record) throws IOException {
        out.writeStringField("monitor", record.monitor());
        out.writeNumberField("epoch", record.epoch().number());
        out.writeStringField("segment", record.name().segment());
        if (record.name().model() != null) {
            out.writeStringField("model", record.name().model());
        }
    }

    private static void writeFigures(JsonGenerator out, BoundRecord record) throws IOException {
        SeriesReport series = record.series();
        out.writeNumberField("n", series.n());
        Json.put(out, "loss", record.loss());
        Json.put(out, "mean", series.mean());
        Json.put(out, "lower", series.lower());
        Json.put(out, "upper", series.upper());
        out.writeNumberField("recent_n", series.recentN());
        Json.put(out, "recent_mean", series.recentMean());
        Json.put(out, "recent_lower", series.recentLower());
        Json.put(out, "recent_upper", series.recentUpper());
        Json.put(out, "quadratic_variation", series.quadraticVariation());
        Json.put(out, "predictable_variation", series.predictableVariation());
        Json.put(out, "variation_upper", series.variationUpper());
        Json.put(out, "threshold", record.threshold());
        out.writeStringField(
                "state", series.state() == null ? null : series.state().label());
        out.writeBooleanField("spike", series.spike());
        out.writeStringField("loss_name", record.lossName());
        if (record.clip() != null) {
            Json.put(out, "clip", record.clip());
            out.writeNumberField("clipped", record.clipped());
        }
        if (record.missing() > 0) {
            out.writeNumberField("missing", record.missing());
        }
        if (record.comparison() != null) {
            ComparisonFormat.write(out, record.comparison());
        }
        if (record.epoch().subject() == Epoch.Subject.POSTERIOR) {
            out.writeStringField("subject", "posterior");
        }
        out.writeArrayFieldStart("posteriors");
        for (PosteriorReport posterior : record.posteriors()) {
            writePosterior(out, posterior);
        }
        out.writeEndArray();
    }

    private static void writePosterior(JsonGenerator out, PosteriorReport posterior) throws IOException {
        out.writeStartObject();
        out.writeNumberField("version", posterior.version());
        out.writeNumberField("n", posterior.n());
        Json.put(out, "kl", posterior.kl());
        Json.put(out, "mean", posterior.mean());
        Json.put(out, "quadratic_variation", posterior.quadraticVariation());
        Json.put(out, "predictable_variation", posterior.predictableVariation());
        Json.put(out, "variation_upper", posterior.variationUpper());
        Json.put(out, "certificate", posterior.certificate());
        out.writeNumberField("deployed_n", posterior.deployedN());
        Json.put(out, "deployed_mean", posterior.deployedMean());
        Json.put(out, "deployed_upper", posterior.deployedUpper());
        Json.put(out, "flatness", posterior.flatness());
        Json.put(out, "qsb_ratio", posterior.qsbRatio());
        PosteriorReport.Objective objective = posterior.objective();
        if (objective != null) {
            out.writeObjectFieldStart("objective");
            ClaimFormat.writeLabels(out, objective.claim());
            out.writeNumberField("n", objective.n());
            Json.put(out, "bound", objective.upper());
            out.writeEndObject();
        }
        out.writeEndObject();
    }
}
