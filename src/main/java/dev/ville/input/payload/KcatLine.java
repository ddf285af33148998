package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.ville.input.payload.tree.LogicalTypes;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Kafka record as {@code kcat -J} prints it. */
final class KcatLine {
    private static final Set<String> FIELDS = Set.of(
            "topic",
            "partition",
            "offset",
            "tstype",
            "ts",
            "broker",
            "headers",
            "key",
            "key_error",
            "key_schema_id",
            "payload",
            "payload_error",
            "value_schema_id");

    private KcatLine() {}

    static boolean matches(JsonNode value) {
        return value.has("payload")
                && value.path("topic").isTextual()
                && value.path("partition").isIntegralNumber()
                && value.path("offset").isIntegralNumber()
                && Trees.hasOnly(value, FIELDS);
    }

    /** Text, or a tree where kcat has decoded Avro. */
    static JsonNode payload(JsonNode line) {
        if (line.has("payload_error")) {
            throw Refusals.malformed(
                    "kcat could not decode the record: " + Refusals.describe(line.path("payload_error")));
        }
        if (line.path("payload").asText().startsWith("\0")) {
            throw Refusals.malformed(
                    "the dump holds a schema registry's binary record, which JSON text does not preserve;"
                            + " dump it with kcat -s value=avro -r <registry>");
        }
        return line.path("payload");
    }

    /** Null if there is none, or if the dump has lost it. kcat decodes only Avro here, whatever else {@code -s} says. */
    static JsonNode key(JsonNode line, RecordKey keys) {
        JsonNode key = line.path("key");
        try {
            if (!key.isTextual() || line.has("key_schema_id")) {
                return key.isMissingNode() ? NullNode.getInstance() : keys.ofTree(key);
            }
            byte[] bytes = DumpedBytes.of(key.textValue());
            return bytes == null ? NullNode.getInstance() : keys.read(bytes);
        } catch (UnusableRecord e) {
            return NullNode.getInstance();
        }
    }

    /** Names and values in turn, or an object. As in Kafka, the last value of a name counts. */
    static Map<String, String> headers(JsonNode line) {
        Map<String, String> headers = new HashMap<>();
        JsonNode given = line.path("headers");
        for (int i = 0; given.isArray() && i + 1 < given.size(); i += 2) {
            headers.put(
                    given.path(i).asText().toLowerCase(Locale.ROOT),
                    given.path(i + 1).asText(""));
        }
        given.forEachEntry((name, value) -> headers.put(
                name.toLowerCase(Locale.ROOT), (value.isArray() ? value.path(value.size() - 1) : value).asText("")));
        return headers;
    }

    static @Nullable String time(JsonNode line) {
        return line.path("ts").asLong() > 0
                ? LogicalTypes.timestamp(line.path("ts"), 1_000).asText()
                : null;
    }
}
