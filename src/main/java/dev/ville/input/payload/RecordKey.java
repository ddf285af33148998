package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.codec.Envelope;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.UnionWrappers;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The id that a Kafka record's key stands for, whichever serializer wrote it. */
final class RecordKey {
    private static final int UUID_BYTES = 16;
    private static final Pattern NOT_TEXT = Pattern.compile("^\\p{Cc}|[\\p{Cc}&&[^\\t\\r\\n]]");

    /** What Connect's {@code StringConverter} makes of a struct with one field. */
    private static final Pattern PRINTED_STRUCT = Pattern.compile("Struct\\{\\w+=([^={}]*)}");

    private final JsonText json;
    private final @Nullable SchemaRegistry registry;
    private final Budget budget;

    RecordKey(JsonText json, @Nullable SchemaRegistry registry, Budget budget) {
        this.json = json;
        this.registry = registry;
        this.budget = budget;
    }

    private static boolean isNumberOrUuid(int length) {
        return length == Integer.BYTES || length == Long.BYTES || length == UUID_BYTES;
    }

    private static boolean isText(String text) {
        return !NOT_TEXT.matcher(text).find();
    }

    JsonNode read(byte[] key) {
        String text = Envelope.utf8(key);
        if (isNumberOrUuid(key.length) && (text == null || !isText(text))) {
            return mayBeFramed(key) ? framedOrBinary(key) : binary(key);
        }
        if (RegistryFrame.matches(key)) {
            return framed(key);
        }
        if (text == null) {
            throw Refusals.malformed("the key's " + key.length + " bytes are not text, a number, a UUID or"
                    + " a schema registry's record; put the id in a field of the record");
        }
        return ofText(text);
    }

    /** No schema has the id 0, and no registry has given out sixteen million. */
    private static boolean mayBeFramed(byte[] key) {
        return RegistryFrame.matches(key) && key[1] == 0 && ByteBuffer.wrap(key).getInt(1) != 0;
    }

    /** A long of 2^24 or more starts as a frame does. It is one only if the registry has its schema and the rest fits. */
    private JsonNode framedOrBinary(byte[] key) {
        if (key.length == UUID_BYTES) {
            return framed(key);
        }
        try {
            return registry == null ? binary(key) : framed(key);
        } catch (UnusableRecord e) {
            return binary(key);
        }
    }

    private JsonNode framed(byte[] key) {
        try {
            return ofTree(RegistryFrame.read(key, registry, json, budget));
        } catch (UnusableRecord e) {
            throw new UnusableRecord(e.reason(), "the key cannot be read: " + e.detail());
        }
    }

    private static JsonNode binary(byte[] key) {
        var bytes = ByteBuffer.wrap(key);
        return key.length == UUID_BYTES
                ? TextNode.valueOf(new UUID(bytes.getLong(), bytes.getLong()).toString())
                : LongNode.valueOf(key.length == Long.BYTES ? bytes.getLong() : bytes.getInt());
    }

    /** Only a quote or a brace makes JSON of a key: {@code 007}, {@code 1e5} and {@code true} are names. */
    private JsonNode ofText(String text) {
        if (text.startsWith("\"") || text.startsWith("{")) {
            JsonNode value = parsed(text);
            return value == null ? TextNode.valueOf(text) : ofTree(value);
        }
        Matcher struct = PRINTED_STRUCT.matcher(text);
        return TextNode.valueOf(struct.matches() ? struct.group(1) : text);
    }

    JsonNode ofTree(JsonNode key) {
        JsonNode value = key;
        // MongoDB's connector puts JSON text in its key's only field.
        for (int strings = 0; strings < Budget.MOST_ENVELOPES; strings++) {
            value = innermost(value);
            JsonNode inner = value.asText().startsWith("{") ? parsed(value.asText()) : null;
            if (inner == null) {
                break;
            }
            value = inner;
        }
        return value;
    }

    private static JsonNode innermost(JsonNode key) {
        if (ConnectEnvelope.matches(key)) {
            return innermost(ConnectEnvelope.content(key));
        }
        JsonNode value = Debezium.withDecimals(UnionWrappers.areIn(key) ? UnionWrappers.fields(key) : key);
        return value.isObject() && value.size() == 1
                ? innermost(value.elements().next())
                : value;
    }

    /** Null if the text is no JSON, such as a UUID in braces. */
    private @Nullable JsonNode parsed(String text) {
        try {
            return json.parse(text, budget);
        } catch (UnusableRecord e) {
            return null;
        }
    }
}
