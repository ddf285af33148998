package dev.ville.input.payload.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** MongoDB's Extended JSON wraps the types that JSON lacks: {@code {"$numberLong": "7"}}. */
public final class ExtendedJson {
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,19}");

    private ExtendedJson() {}

    public static JsonNode plain(JsonNode value) {
        String type = Trees.onlyName(value);
        JsonNode inner = value.path(type);
        return switch (type) {
            case "$oid", "$uuid" -> inner;
            case "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal" -> number(type, inner);
            case "$date" -> LogicalTypes.timestamp(plain(inner), 1_000);
            default -> Trees.mapMembers(value, ExtendedJson::plain);
        };
    }

    private static JsonNode number(String type, JsonNode value) {
        String text = value.asText();
        try {
            return WHOLE.matcher(text).matches()
                    ? BigIntegerNode.valueOf(new BigInteger(text))
                    : DoubleNode.valueOf(Double.parseDouble(text));
        } catch (NumberFormatException e) {
            throw Refusals.invalid(type + " is " + Refusals.describe(value) + ", but must be a number");
        }
    }
}
