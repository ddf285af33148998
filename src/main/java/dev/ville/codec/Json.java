package dev.ville.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.error.FormatException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes and reads Ville's own JSON records, each of which names its format's version. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build());

    private static final ThreadLocal<@Nullable JsonWriter> SPARE = new ThreadLocal<>();
    private static final int LARGEST_SPARE = 64 * 1024;

    private Json() {}

    static byte[] record(int format, Consumer<JsonWriter> fields) {
        // Taken out while in use, so that neither a failure nor a record within a record meets a used writer.
        JsonWriter out = SPARE.get();
        SPARE.set(null);
        out = out == null ? new JsonWriter() : out.clear();
        fields.accept(out.beginObject());
        byte[] record = out.name("format").value(format).endObject().toBytes();
        if (record.length <= LARGEST_SPARE) {
            SPARE.set(out);
        }
        return record;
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
