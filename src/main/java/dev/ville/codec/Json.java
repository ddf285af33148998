package dev.ville.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes and reads Ville's own JSON records, each of which names its format's version. */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();

    public static final ObjectMapper MAPPER = new ObjectMapper(FACTORY);

    /** Writes the fields of an object. */
    interface Fields {
        void write(JsonGenerator out) throws IOException;
    }

    private Json() {}

    static byte[] record(int format, Fields fields) {
        var bytes = new ByteArrayBuilder(768);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            out.writeStartObject();
            fields.write(out);
            out.writeNumberField("format", format);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Parses a record of a format that this build knows. */
    static JsonNode parse(String what, byte[] bytes, int newestFormat) {
        JsonNode node;
        try {
            node = MAPPER.readTree(bytes);
        } catch (IOException e) {
            throw new FormatException("the " + what + " is not valid JSON");
        }
        FormatException.requireKnown(what, whole(node, "format"), newestFormat);
        return node;
    }

    /** A number that is absent, infinite or NaN is written as null. */
    static void put(JsonGenerator out, String name, @Nullable Double value) throws IOException {
        put(out, name, value == null ? Double.NaN : value.doubleValue());
    }

    static void put(JsonGenerator out, String name, double value) throws IOException {
        if (Double.isFinite(value)) {
            out.writeNumberField(name, value);
        } else {
            out.writeNullField(name);
        }
    }

    static void put(JsonGenerator out, String name, @Nullable Instant time) throws IOException {
        out.writeStringField(name, time == null ? null : time.toString());
    }

    static double number(JsonNode node, String name) {
        return require(node.path(name).isNumber(), node, name).doubleValue();
    }

    static @Nullable Double optionalNumber(JsonNode node, String name) {
        return node.hasNonNull(name) ? number(node, name) : null;
    }

    static long whole(JsonNode node, String name) {
        JsonNode value = node.path(name);
        return require(value.isIntegralNumber() && value.canConvertToLong(), node, name)
                .longValue();
    }

    static int smallWhole(JsonNode node, String name) {
        return require(node.path(name).isInt(), node, name).intValue();
    }

    static String text(JsonNode node, String name) {
        return require(node.path(name).isTextual(), node, name).textValue();
    }

    static JsonNode array(JsonNode node, String name) {
        return require(node.path(name).isArray(), node, name);
    }

    private static JsonNode require(boolean fits, JsonNode node, String name) {
        if (!fits) {
            throw new FormatException("the field " + name + " is missing or has the wrong type");
        }
        return node.path(name);
    }
}
