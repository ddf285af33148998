package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.input.payload.tree.AvroBody;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.JsonSchemaTypes;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schema registry's framing: a zero byte, a schema id in four bytes with the highest first, and the body. */
final class RegistryFrame {
    private static final int HEADER = 5;

    private RegistryFrame() {}

    static boolean matches(byte[] bytes) {
        return bytes.length >= HEADER && bytes[0] == 0;
    }

    static int id(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getInt(1);
    }

    /** Newer serializers can name the schema in a header, and send the bare body. Only JSON can be read so. */
    static void refuseBareBody(byte[] bytes, Map<String, String> headers) {
        if (headers.containsKey("__value_schema_id") && !isJson(bytes, 0)) {
            throw Refusals.malformed("the record names its schema in a header, which Ville does not read;"
                    + " have the producer put the schema's id before the body, as it does by default");
        }
    }

    private static boolean isJson(byte[] bytes, int start) {
        return bytes.length > start && (bytes[start] == '{' || bytes[start] == '[' || bytes[start] == '"');
    }

    static JsonNode read(byte[] bytes, @Nullable SchemaRegistry registry, JsonText json, Budget budget) {
        int id = id(bytes);
        if (registry == null) {
            return withoutRegistry(id, bytes, json, budget);
        }
        RegisteredSchema schema = registry.schema(id);
        if (schema instanceof RegisteredSchema.Avro avro) {
            return AvroBody.read(avro.schema(), bytes, HEADER, budget);
        }
        if (schema instanceof RegisteredSchema.Json described) {
            return JsonSchemaTypes.convert(described.schema(), json.parse(bytes, HEADER, budget));
        }
        throw Refusals.malformed(((RegisteredSchema.Refused) schema).why());
    }

    /** A JSON body explains itself. */
    private static JsonNode withoutRegistry(int id, byte[] bytes, JsonText json, Budget budget) {
        if (isJson(bytes, HEADER)) {
            try {
                return json.parse(bytes, HEADER, budget);
            } catch (UnusableRecord e) {
                // Avro may begin with the same byte, so only a limit is sure to be the real cause.
                if (e.reason() == UnusableRecord.Reason.TOO_LARGE) {
                    throw e;
                }
            }
        }
        throw Refusals.malformed("the record needs schema " + id + " from a schema registry, and none is configured;"
                + " add schema-registry: {url: ..., user-info: ...} to the configuration");
    }
}
