package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.ExtendedJson;
import dev.ville.input.payload.tree.LogicalTypes;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.input.payload.tree.UnionWrappers;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Debezium's change events, whole or flattened, and the records that it writes about itself. */
final class Debezium {
    private static final String OPERATION = "iodebeziumop";
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]{2,}={0,2}");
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
        return change(kind(text(event, "op"), text(event.path("source"), "snapshot")), event, json, budget);
    }

    /** The converter can be told to leave its extensions out, and to take the type from a header. */
    static boolean isCloudEvent(CloudEvent event) {
        return event.type().startsWith("io.debezium.") || event.attribute(OPERATION) != null;
    }

    /** Whether a CloudEvent's data is {@code before} and {@code after}, and not what a transform made of them. */
    static boolean isChangeData(JsonNode data) {
        return (data.has("after") || data.has("before")) && !data.has("op") && Trees.hasOnly(data, CHANGE_FIELDS);
    }

    static Payload change(CloudEvent event, JsonNode data, JsonText json, Budget budget) {
        String evident = !data.hasNonNull("before") ? "c" : data.hasNonNull("after") ? "u" : "d";
        return change(kind(event, evident), data, json, budget);
    }

    /** A transform may have left a plain row in the event, which still says what happened to it. */
    static Payload transformed(CloudEvent event, Payload data) {
        Payload.Kind kind = kind(event, "c");
        if (kind == Payload.Kind.IGNORED) {
            return Payload.NOTHING;
        }
        return data.kind() == Payload.Kind.ROWS ? new Payload(kind, data.rows()) : data;
    }

    private static Payload.Kind kind(CloudEvent event, String otherwise) {
        return kind(
                Objects.requireNonNullElse(event.attribute(OPERATION), otherwise),
                Objects.requireNonNullElse(event.attribute("iodebeziumsnapshot"), ""));
    }

    private static Payload.Kind kind(String operation, String snapshot) {
        Payload.Kind kind = OPERATIONS.get(operation);
        if (kind == null) {
            throw UnusableRecord.invalid("the change event's op", operation, "c, u, r, d, t or m");
        }
        return orSnapshot(kind, snapshot);
    }

    private static Payload change(Payload.Kind kind, JsonNode event, JsonText json, Budget budget) {
        if (kind == Payload.Kind.IGNORED) {
            return Payload.NOTHING;
        }
        JsonNode after = UnionWrappers.row(event.path("after"));
        after = after.isTextual()
                ? ExtendedJson.plain(json.parse(after.textValue(), budget))
                : Trees.mapMembers(after, Debezium::withDecimals);
        if (after instanceof ObjectNode row) {
            return Payload.of(kind, row);
        }
        throw Refusals.missing("the change event has no row in 'after'; have the connector capture whole rows"
                + " (for MongoDB, capture.mode=change_streams_update_full)");
    }

    /** A decimal of no fixed scale brings its own, and so needs no schema. */
    static JsonNode withDecimals(JsonNode value) {
        String bytes = value.path("value").asText();
        boolean decimal = value.size() == 2
                && value.path("scale").isIntegralNumber()
                && value.path("value").isTextual()
                && bytes.length() % 4 == 0
                && BASE64.matcher(bytes).matches();
        return decimal
                ? LogicalTypes.convert(LogicalTypes.VARIABLE_DECIMAL, "", value)
                : Trees.mapMembers(value, Debezium::withDecimals);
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
        if (!value.has("__deleted") && !value.has("__op")) {
            return false;
        }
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
        ObjectNode row =
                (ObjectNode) Trees.mapMembers(wrapped ? UnionWrappers.fields(value) : value, Debezium::withDecimals);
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
