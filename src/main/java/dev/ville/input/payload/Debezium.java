package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.ExtendedJson;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.input.payload.tree.UnionWrappers;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Debezium's change events, whole or flattened, and the records that it writes about itself. */
final class Debezium {
    private static final Map<String, Payload.Kind> OPERATIONS = Map.of(
            "c", Payload.Kind.ROWS,
            "u", Payload.Kind.UPDATE,
            "r", Payload.Kind.SNAPSHOT,
            "d", Payload.Kind.IGNORED,
            "t", Payload.Kind.IGNORED,
            "m", Payload.Kind.IGNORED);
    private static final Set<String> SNAPSHOT_MARKS =
            Set.of("true", "first", "first_in_data_collection", "last_in_data_collection", "last", "incremental");
    private static final Set<String> CHANGE_FIELDS = Set.of(
            "before",
            "after",
            "source",
            "op",
            "ts_ms",
            "ts_us",
            "ts_ns",
            "transaction",
            "message",
            "patch",
            "filter",
            "updateDescription");
    private static final Set<String> SCHEMA_CHANGE_FIELDS = Set.of(
            "source", "ts_ms", "ts_us", "ts_ns", "databaseName", "schemaName", "ddl", "tableChanges", "position");
    private static final Set<String> TRANSACTION_FIELDS =
            Set.of("status", "id", "ts_ms", "event_count", "data_collections");

    private Debezium() {}

    /** Either the source names its connector, or the record has nothing that a change event would not have. */
    static boolean isChange(JsonNode value) {
        if (!value.has("op")) {
            return false;
        }
        JsonNode source = value.path("source");
        if (source.has("connector") && (value.has("after") || value.has("before"))) {
            return true;
        }
        return OPERATIONS.containsKey(text(value, "op"))
                && Trees.hasOnly(value, CHANGE_FIELDS)
                && (source.isObject()
                        || value.path("after").isObject()
                        || value.has("before")
                        || value.path("after").asText().startsWith("{"));
    }

    static Payload change(JsonNode event, JsonText json, Budget budget) {
        Payload.Kind kind = OPERATIONS.get(text(event, "op"));
        if (kind == null) {
            throw UnusableRecord.invalid("the change event's op", text(event, "op"), "c, u, r, d, t or m");
        }
        if (kind == Payload.Kind.IGNORED) {
            return Payload.NOTHING;
        }
        JsonNode after = UnionWrappers.row(event.path("after"));
        if (after.isTextual()) {
            after = ExtendedJson.plain(json.parse(after.textValue(), budget));
        }
        if (after instanceof ObjectNode row) {
            return Payload.of(orSnapshot(kind, text(event.path("source"), "snapshot")), row);
        }
        throw Refusals.missing("the change event has no row in 'after'; have the connector capture whole rows"
                + " (for MongoDB, capture.mode=change_streams_update_full)");
    }

    /** A heartbeat, a change of schema, or the start or end of a transaction. */
    static boolean isHousekeeping(JsonNode value) {
        return (value.size() == 1 && value.has("ts_ms"))
                || ((value.has("ddl") || value.has("tableChanges"))
                        && value.has("source")
                        && Trees.hasOnly(value, SCHEMA_CHANGE_FIELDS))
                || (value.has("data_collections") && value.has("status") && Trees.hasOnly(value, TRANSACTION_FIELDS));
    }

    /** What the transform {@code ExtractNewRecordState} leaves: the row, with marks beside its columns. */
    static boolean isFlattened(JsonNode value) {
        String deleted = text(value, "__deleted");
        return deleted.equals("true") || deleted.equals("false") || OPERATIONS.containsKey(text(value, "__op"));
    }

    static Payload flattened(ObjectNode value) {
        Payload.Kind kind = OPERATIONS.getOrDefault(text(value, "__op"), Payload.Kind.ROWS);
        if (kind == Payload.Kind.IGNORED || text(value, "__deleted").equals("true")) {
            return Payload.NOTHING;
        }
        boolean wrapped =
                value.path("__op").isObject() || value.path("__deleted").isObject();
        ObjectNode row = wrapped ? (ObjectNode) UnionWrappers.fields(value) : Trees.copy(value);
        String snapshot = text(value, value.has("__snapshot") ? "__snapshot" : "__source_snapshot");
        return Payload.of(orSnapshot(kind, snapshot), row.remove(List.of("__op", "__deleted")));
    }

    /** The transform {@code ReadToInsertEvent} makes a snapshot's rows look new, but leaves the source's mark. */
    private static Payload.Kind orSnapshot(Payload.Kind kind, String mark) {
        return kind == Payload.Kind.ROWS && SNAPSHOT_MARKS.contains(mark) ? Payload.Kind.SNAPSHOT : kind;
    }

    private static String text(JsonNode object, String field) {
        return UnionWrappers.scalar(object.path(field)).asText();
    }
}
