package dev.ville.input.payload.tree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Avro's JSON encoding, which console consumers print, wraps each optional value in its type: {@code {"long": 7}}. */
public final class UnionWrappers {
    private static final Set<String> UNNAMED =
            Set.of("boolean", "int", "long", "float", "double", "bytes", "string", "array", "map");

    private UnionWrappers() {}

    public static JsonNode scalar(JsonNode value) {
        String type = Trees.onlyName(value);
        return UNNAMED.contains(type) ? value.path(type) : value;
    }

    /** Debezium names a table's record {@code <topic>.Value}. Only that wrapper proves that the fields have theirs. */
    public static JsonNode row(JsonNode after) {
        String type = Trees.onlyName(after);
        boolean wrapped = (type.equals("Value") || type.endsWith(".Value"))
                && after.path(type).isObject();
        return wrapped ? fields(after.path(type)) : scalar(after);
    }

    /** Whether some field is wrapped in the name of the very type that its value has. */
    public static boolean areIn(JsonNode row) {
        for (JsonNode field : row) {
            if (!field.isObject()) {
                continue;
            }
            String type = Trees.onlyName(field);
            JsonNode inner = field.path(type);
            boolean wrapped = switch (type) {
                case "boolean" -> inner.isBoolean();
                case "int", "long" -> inner.isIntegralNumber();
                case "float", "double" -> inner.isNumber();
                case "string" -> inner.isTextual();
                case "array" -> inner.isArray();
                default -> false;
            };
            if (wrapped) {
                return true;
            }
        }
        return false;
    }

    public static JsonNode fields(JsonNode container) {
        return Trees.mapMembers(container, UnionWrappers::strip);
    }

    private static JsonNode strip(JsonNode value) {
        String type = Trees.onlyName(value);
        JsonNode inner = value.path(type);
        if (LogicalTypes.VARIABLE_DECIMAL.equals(type) || type.equals("VariableScaleDecimal")) {
            // This encoding writes one character for each byte.
            return LogicalTypes.decimal(
                    inner.path("value").asText().getBytes(ISO_8859_1),
                    inner.path("scale").asText());
        }
        // A named type is a record, an enum or fixed bytes, so {"user.age": 31} is a map.
        boolean named = type.contains(".") && (inner.isObject() || inner.isTextual());
        return fields(named || UNNAMED.contains(type) ? inner : value);
    }
}
