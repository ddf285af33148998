package dev.ville.input.payload.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.model.UnusableRecord;
import java.util.Base64;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Small steps on JSON trees. None changes its argument, which may be the caller's. */
public final class Trees {
    private Trees() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static ObjectNode field(String name, JsonNode value) {
        return object().set(name, value);
    }

    public static ObjectNode copy(ObjectNode object) {
        return object().setAll(object);
    }

    public static boolean hasOnly(JsonNode object, Set<String> names) {
        return object.properties().stream().allMatch(field -> names.contains(field.getKey()));
    }

    /** The name of an object's only field, or else empty. */
    public static String onlyName(JsonNode value) {
        return value.isObject() && value.size() == 1 ? value.fieldNames().next() : "";
    }

    /** A container with each member replaced; any other value as it is. */
    public static JsonNode mapMembers(JsonNode value, UnaryOperator<JsonNode> change) {
        if (value.isArray()) {
            ArrayNode changed = array();
            value.forEach(member -> changed.add(change.apply(member)));
            return changed;
        }
        if (value.isObject()) {
            ObjectNode changed = object();
            value.forEachEntry((name, member) -> changed.set(name, change.apply(member)));
            return changed;
        }
        return value;
    }

    public static byte[] base64(String field, JsonNode value) {
        try {
            if (value.isTextual()) {
                return Base64.getDecoder().decode(value.textValue());
            }
        } catch (IllegalArgumentException e) {
            throw notBase64(field, value);
        }
        throw notBase64(field, value);
    }

    private static UnusableRecord notBase64(String field, JsonNode value) {
        return Refusals.invalid(field + " is " + Refusals.describe(value) + ", but must be base64 text");
    }
}
