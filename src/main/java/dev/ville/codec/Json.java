package dev.ville.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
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
        JsonNode node = tree(what, bytes);
        FormatException.requireKnown(what, whole(node, "format"), newestFormat);
        return node;
    }

    static JsonNode tree(String what, byte[] bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (IOException e) {
            throw new FormatException("the " + what + " is not valid JSON");
        }
    }

    /** False for a field that is missing, which whatever reads it next will refuse. */
    static boolean isNull(JsonNode node, String name) {
        return node.path(name).isNull();
    }

    static double number(JsonNode node, String name) {
        return require(node.path(name).isNumber(), node, name).doubleValue();
    }

    static @Nullable Double optionalNumber(JsonNode node, String name) {
        return node.hasNonNull(name) ? number(node, name) : null;
    }

    /** A number, or NaN for null. */
    static double figure(JsonNode node, String name) {
        return isNull(node, name) ? Double.NaN : number(node, name);
    }

    /** The same for a field that an earlier release did not write. */
    static double optionalFigure(JsonNode node, String name) {
        return node.has(name) ? figure(node, name) : Double.NaN;
    }

    /** An upper bound over n samples. For null it is infinite, or NaN if there are none. */
    static double upperBound(JsonNode node, String name, long n) {
        return n > 0 && isNull(node, name) ? Double.POSITIVE_INFINITY : figure(node, name);
    }

    static boolean flag(JsonNode node, String name) {
        return require(node.path(name).isBoolean(), node, name).booleanValue();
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

    static @Nullable String optionalText(JsonNode node, String name) {
        return node.hasNonNull(name) ? text(node, name) : null;
    }

    static List<String> texts(JsonNode node, String name) {
        return require(array(node, name).valueStream().allMatch(JsonNode::isTextual), node, name)
                .valueStream()
                .map(JsonNode::textValue)
                .toList();
    }

    /** The one of the known values whose label the field holds. */
    static <T> T word(JsonNode node, String name, T[] known, Function<T, String> label) {
        return labelled(text(node, name), name, known, label);
    }

    static <T> List<T> words(JsonNode node, String name, T[] known, Function<T, String> label) {
        return texts(node, name).stream()
                .map(text -> labelled(text, name, known, label))
                .toList();
    }

    private static <T> T labelled(String text, String name, T[] known, Function<T, String> label) {
        for (T each : known) {
            if (label.apply(each).equals(text)) {
                return each;
            }
        }
        throw new FormatException(
                "the field " + name + " holds " + UnusableRecord.quote(text) + ", which this Ville does not know");
    }

    static Instant time(JsonNode node, String name) {
        try {
            return Instant.parse(text(node, name));
        } catch (DateTimeException e) {
            throw new FormatException("the field " + name + " is not a time");
        }
    }

    static @Nullable Instant timeOrNull(JsonNode node, String name) {
        return isNull(node, name) ? null : time(node, name);
    }

    static JsonNode object(JsonNode node, String name) {
        return require(node.path(name).isObject(), node, name);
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
