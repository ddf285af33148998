package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ville.codec.OutputFormat;
import dev.ville.error.FormatException;
import dev.ville.report.SeriesName;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** The fields that bound, status and alert records have in common. */
final class Records {
    private Records() {}

    /** Empty for what another program, or a newer Ville, wrote to the topic. */
    static Optional<JsonNode> parse(byte[] bytes) {
        try {
            return Optional.of(OutputFormat.parse(bytes))
                    .filter(record -> record.path("monitor").isTextual());
        } catch (FormatException e) {
            return Optional.empty();
        }
    }

    static SeriesName name(JsonNode record) {
        return new SeriesName(
                record.path("monitor").asText(),
                record.path("segment").textValue(),
                record.path("model").textValue());
    }

    static double number(JsonNode record, String field) {
        return record.path(field).isNumber() ? record.path(field).doubleValue() : Double.NaN;
    }

    static @Nullable Instant time(JsonNode record, String field) {
        try {
            return record.path(field).isTextual()
                    ? Instant.parse(record.path(field).textValue())
                    : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** A figure with only the digits that are shown, by one of the roundings of {@code Figures}; null if there is none. */
    static JsonNode brief(double value, DoubleFunction<String> rounding) {
        return Double.isFinite(value)
                ? JsonNodeFactory.instance.numberNode(new BigDecimal(rounding.apply(value)))
                : JsonNodeFactory.instance.nullNode();
    }
}
