package dev.ville.input.payload.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.model.UnusableRecord;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;

/**
 * Turns the decimals, dates and timestamps of Connect, Debezium and Avro into numbers and ISO text. A timestamp with no
 * zone is taken as UTC. A value that is already in its readable form, or of any other type, stays as it is.
 */
public final class LogicalTypes {
    public static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

    /** Printing a decimal takes time that grows faster than its length or its scale. */
    private static final int LONGEST_DECIMAL = 400;

    /** Past this, a few bytes with a negative scale would be written out as a great many digits. */
    private static final int MOST_ZEROS = 20;

    private LogicalTypes() {}

    /** Bytes come as base64 text. {@code scale} matters only to a decimal. */
    public static JsonNode convert(String type, String scale, JsonNode value) {
        return switch (type) {
            case "org.apache.kafka.connect.data.Decimal", "decimal" ->
                value.isTextual() ? decimal(Trees.base64("a decimal", value), scale) : value;
            case VARIABLE_DECIMAL ->
                value.isObject()
                        ? decimal(
                                Trees.base64("a decimal", value.path("value")),
                                value.path("scale").asText())
                        : value;
            case "org.apache.kafka.connect.data.Date", "io.debezium.time.Date", "date" ->
                value.isIntegralNumber() && value.canConvertToInt()
                        ? TextNode.valueOf(
                                LocalDate.ofEpochDay(value.intValue()).toString())
                        : value;
            case "org.apache.kafka.connect.data.Timestamp",
                    "io.debezium.time.Timestamp",
                    "timestamp-millis",
                    "local-timestamp-millis" -> timestamp(value, 1_000);
            case "io.debezium.time.MicroTimestamp", "timestamp-micros", "local-timestamp-micros" ->
                timestamp(value, 1_000_000);
            case "io.debezium.time.NanoTimestamp", "timestamp-nanos", "local-timestamp-nanos" ->
                timestamp(value, 1_000_000_000);
            default -> value;
        };
    }

    public static JsonNode timestamp(JsonNode value, long perSecond) {
        if (!value.isIntegralNumber() || !value.canConvertToLong()) {
            return value;
        }
        long count = value.longValue();
        long nanos = Math.floorMod(count, perSecond) * (1_000_000_000 / perSecond);
        return TextNode.valueOf(
                Instant.ofEpochSecond(Math.floorDiv(count, perSecond), nanos).toString());
    }

    /** A decimal with no places is a whole number: it is often a table's key, which must keep every digit. */
    public static JsonNode decimal(byte[] unscaled, String scale) {
        int places;
        try {
            places = Integer.parseInt(scale);
        } catch (NumberFormatException e) {
            throw Refusals.invalid("a decimal comes as bytes, but its scale is " + UnusableRecord.quote(scale)
                    + "; give the scale in its schema, or send it as a number");
        }
        if (unscaled.length == 0) {
            throw Refusals.invalid("a decimal has no bytes; send null for a missing value");
        }
        if (unscaled.length > LONGEST_DECIMAL || Math.abs((long) places) > LONGEST_DECIMAL) {
            throw Refusals.tooLarge("a decimal has more than " + LONGEST_DECIMAL + " bytes or places; round it");
        }
        var number = new BigDecimal(new BigInteger(unscaled), places);
        return places <= 0 && places >= -MOST_ZEROS
                ? BigIntegerNode.valueOf(number.toBigInteger())
                : DecimalNode.valueOf(number);
    }
}
