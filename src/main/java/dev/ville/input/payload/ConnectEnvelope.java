package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.LogicalTypes;
import dev.ville.input.payload.tree.Trees;
import java.util.HashMap;
import java.util.Map;

/** The {@code schema} and {@code payload} that Kafka Connect's JSON converter writes. */
final class ConnectEnvelope {
    private ConnectEnvelope() {}

    /** The converter writes these two fields and no other. */
    static boolean matches(JsonNode value) {
        return value.size() == 2
                && value.has("payload")
                && (value.path("schema").isNull() || value.path("schema").isObject());
    }

    static JsonNode content(JsonNode envelope) {
        return convert(envelope.path("schema"), envelope.path("payload"));
    }

    /** The value leads and the schema only advises, so a field that the schema leaves out is kept. */
    private static JsonNode convert(JsonNode schema, JsonNode value) {
        if (schema.isEmpty()) {
            return value;
        }
        JsonNode logical = LogicalTypes.convert(
                schema.path("name").asText(),
                schema.path("parameters").path("scale").asText(),
                value);
        if (logical instanceof ObjectNode struct && schema.has("fields")) {
            Map<String, JsonNode> fields = new HashMap<>();
            schema.path("fields")
                    .forEach(field -> fields.put(field.path("field").asText(), field));
            ObjectNode converted = Trees.object();
            struct.forEachEntry((name, member) ->
                    converted.set(name, convert(fields.getOrDefault(name, MissingNode.getInstance()), member)));
            return converted;
        }
        if (schema.path("type").asText().equals("map") && arePairs(logical)) {
            ObjectNode map = Trees.object();
            logical.forEach(pair -> map.set(pair.path(0).asText(), convert(schema.path("values"), pair.path(1))));
            return map;
        }
        JsonNode members = schema.path(logical.isArray() ? "items" : "values");
        return Trees.mapMembers(logical, member -> convert(members, member));
    }

    /** A map whose keys are not strings, such as probabilities by class number, is written as a list of pairs. */
    private static boolean arePairs(JsonNode value) {
        return value.isArray()
                && value.valueStream()
                        .allMatch(pair -> pair.size() == 2 && pair.path(0).isValueNode());
    }
}
