package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.report.Advice;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.MonitorStatus;
import dev.ville.report.PosteriorReport;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records that users read: bounds, status and alerts. Fields may be added, and never changed or removed.
 * {@link OutputReader} reads them.
 */
public final class OutputFormat {
    private static final int FORMAT = 1;

    private OutputFormat() {}

    public static byte[] bound(BoundRecord record) {
        return Json.record(FORMAT, out -> writeBound(out, record, false));
    }

    /** A monitor's bound record with further fields. */
    public static byte[] status(MonitorStatus status) {
        return Json.record(FORMAT, out -> {
            writeSeriesStatus(out, status.whole());
            out.name("stale").value(status.stale());
            out.name("stale_at").value(status.staleAt());
            out.name("last_arrival").value(status.lastArrival());
            CountsFormat.write(out, status);
            out.name("warnings").value(status.warnings());
            JudgementFormat.write(out, status.backlog());
        });
    }

    /** The same for one of its other series. */
    public static byte[] status(SeriesStatus part) {
        return Json.record(FORMAT, out -> writeSeriesStatus(out, part));
    }

    /** The key of a series' status record. No name holds a tab. */
    public static String statusKey(SeriesName name) {
        return name.monitor()
                + keyPart("metric", name.metric())
                + keyPart("segment", name.segment())
                + keyPart("model", name.model())
                + keyPart("version", name.version());
    }

    private static String keyPart(String kind, @Nullable String name) {
        return name == null ? "" : "\t" + kind + "\t" + name;
    }

    /** Whether a status record with this key is not that of a monitor's own series. */
    public static boolean isKeyOfPart(String key) {
        return key.indexOf('\t') >= 0;
    }

    private static void writeSeriesStatus(JsonWriter out, SeriesStatus status) {
        writeBound(out, status.bound(), true);
        out.name("delta").value(status.delta());
        out.name("window").value(status.window());
        out.name("allowance").value(status.allowance());
        JudgementFormat.write(out, status.judgement());
        out.name("firing").value(status.firing().stream().map(Alert.Kind::label).toList());
        if (status.excluded() != null) {
            out.name(Count.EXCLUDED.label()).value(status.excluded());
        }
        VersionFormat.write(out, status.version());
    }

    public static byte[] alert(Alert alert) {
        return Json.record(FORMAT, out -> {
            writeSeriesName(out, alert.figures());
            out.name("kind").value(alert.kind().label());
            out.name("status").value(Alert.status(alert.firing()));
            out.name("incident").value(alert.incident());
            out.name("time").value(alert.time());
            out.name("onset").value(alert.onset());
            out.name("onset_time").value(alert.onsetTime());
            out.name("message").value(alert.message());
            writeFigures(out, alert.figures(), true);
        });
    }

    /** Any of these records, with only its format checked. To use its fields, see {@link OutputReader}. */
    public static JsonNode parse(byte[] bytes) {
        return Json.parse("record", bytes, FORMAT);
    }

    private static void writeBound(JsonWriter out, BoundRecord record, boolean withSentences) {
        writeSeriesName(out, record);
        if ((withSentences || record.series().n() == 1) && record.epoch().reason() != null) {
            out.name("epoch_reason").value(record.epoch().reason());
        }
        out.name("time").value(record.time());
        writeFigures(out, record, withSentences);
    }

    private static void writeSeriesName(JsonWriter out, BoundRecord record) {
        out.name("monitor").value(record.monitor());
        out.name("epoch").value(record.epoch().number());
        out.name("segment").value(record.name().segment());
        if (record.name().model() != null) {
            out.name("model").value(record.name().model());
        }
        if (record.name().version() != null) {
            out.name("version").value(record.name().version());
        }
    }

    private static void writeFigures(JsonWriter out, BoundRecord record, boolean withAdvice) {
        SeriesReport series = record.series();
        out.name("n").value(series.n());
        out.name("loss").value(record.loss());
        out.name("mean").value(series.mean());
        out.name("lower").value(series.lower());
        out.name("upper").value(series.upper());
        out.name("recent_n").value(series.recentN());
        out.name("recent_mean").value(series.recentMean());
        out.name("recent_lower").value(series.recentLower());
        out.name("recent_upper").value(series.recentUpper());
        out.name("quadratic_variation").value(series.quadraticVariation());
        out.name("predictable_variation").value(series.predictableVariation());
        out.name("variation_upper").value(series.variationUpper());
        out.name("variation_lower").value(record.variationLower());
        out.name("threshold").value(record.threshold());
        out.name("state").value(series.state() == null ? null : series.state().label());
        out.name("spike").value(series.spike());
        out.name("overspend").value(record.overspend());
        out.name("burn").value(record.burn());
        out.name("loss_name").value(record.lossName());
        if (record.clip() != null) {
            out.name("clip").value(record.clip());
            out.name("clipped").value(record.clipped());
        }
        if (record.missing() > 0) {
            out.name("missing").value(record.missing());
        }
        MetricFormat.write(out, record);
        if (record.comparison() != null) {
            ComparisonFormat.write(out, record.comparison());
        }
        if (record.epoch().subject() == Epoch.Subject.POSTERIOR) {
            out.name("subject").value("posterior");
        }
        out.name("posteriors").beginArray();
        for (PosteriorReport posterior : record.posteriors()) {
            PosteriorReportFormat.write(
                    out.beginObject(), posterior, withAdvice ? Advice.of(posterior, record.lossName()) : null);
            out.endObject();
        }
        out.endArray();
    }
}
