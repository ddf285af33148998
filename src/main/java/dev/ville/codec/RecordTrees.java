package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.Alert;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import java.util.function.Consumer;

/**
 * Records as parts of a larger JSON document, to be written out and never looked into. They pass through their bytes, so
 * that a document has the very fields that a topic has.
 */
public final class RecordTrees {
    private RecordTrees() {}

    public static JsonNode of(MonitorStatus status) {
        return OutputFormat.parse(OutputFormat.status(status));
    }

    public static JsonNode of(SeriesStatus part) {
        return OutputFormat.parse(OutputFormat.status(part));
    }

    static JsonNode of(Alert alert) {
        return OutputFormat.parse(OutputFormat.alert(alert));
    }

    /** A monitor's record on the topic, with any fields that a newer Ville added, and the verdict of its reader. */
    public static JsonNode published(byte[] record, MonitorStatus status) {
        var tree = (ObjectNode) published(record, status.whole());
        tree.setAll((ObjectNode) object(out -> JudgementFormat.write(out, status.backlog())));
        return tree.put("stale", status.stale());
    }

    /** The same for a segment or a model. */
    public static JsonNode published(byte[] record, SeriesStatus status) {
        return ((ObjectNode) OutputFormat.parse(record))
                .setAll((ObjectNode) object(out -> JudgementFormat.write(out, status.judgement())));
    }

    /** What is written between a pair of braces. */
    static JsonNode object(Consumer<JsonWriter> fields) {
        var out = new JsonWriter().beginObject();
        fields.accept(out);
        return Json.tree("record", out.endObject().toBytes());
    }
}
