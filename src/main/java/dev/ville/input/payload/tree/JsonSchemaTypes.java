package dev.ville.input.payload.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Converts the logical types that Connect's JSON Schema converter names in a schema's titles. Nothing is validated. */
public final class JsonSchemaTypes {
    /** References may form a ring. */
    private static final int MOST_HOPS = 8;

    private JsonSchemaTypes() {}

    public static JsonNode convert(JsonNode root, JsonNode value) {
        return convert(root, root, value);
    }

    private static JsonNode convert(JsonNode root, JsonNode declared, JsonNode value) {
        JsonNode schema = resolve(root, declared);
        if (schema.isEmpty()) {
            return value;
        }
        // A title is free text, so only a qualified name is taken for a type.
        String title = schema.path("title").asText();
        JsonNode logical = title.contains(".")
                ? LogicalTypes.convert(
                        title, schema.path("connect.parameters").path("scale").asText(), value)
                : value;
        if (!logical.isObject()) {
            return Trees.mapMembers(logical, member -> convert(root, schema.path("items"), member));
        }
        ObjectNode converted = Trees.object();
        logical.forEachEntry((name, member) ->
                converted.set(name, convert(root, schema.path("properties").path(name), member)));
        return converted;
    }

    /** Follows references within the schema, and the choice between null and one type that marks an optional field. */
    private static JsonNode resolve(JsonNode root, JsonNode declared) {
        JsonNode schema = declared;
        for (int hop = 0; hop < MOST_HOPS; hop++) {
            String reference = schema.path("$ref").asText();
            JsonNode choices = schema.path("oneOf");
            if (reference.startsWith("#/")) {
                schema = root.at(reference.substring(1));
            } else if (choices.size() == 2 && isNull(choices.path(0)) != isNull(choices.path(1))) {
                schema = choices.path(isNull(choices.path(0)) ? 1 : 0);
            } else {
                break;
            }
        }
        return schema;
    }

    private static boolean isNull(JsonNode schema) {
        return schema.path("type").asText().equals("null");
    }
}
