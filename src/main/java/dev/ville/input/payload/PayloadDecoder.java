package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows in a record, whichever system wrote it. Safe for use by several threads.
 *
 * <p>Bad data throws {@link UnusableRecord}. {@link RegistryUnavailable} says nothing about the data.
 */
public final class PayloadDecoder {

    private final JsonText json;
    private final @Nullable SchemaRegistry registry;

    /** The mapper sets the limits on JSON's nesting and on the length of its strings. */
    public PayloadDecoder(ObjectMapper mapper, @Nullable SchemaRegistry registry) {

        this.json = new JsonText(mapper);
        this.registry = registry;
    }

    /** Decodes a Kafka record, whose headers' names are in lower case. */
    public Payload decode(byte @Nullable [] value, Map<String, String> headers) {
        if (value == null) {
            return Payload.NOTHING;
        }
        RegistryFrame.refuseBareBody(value, headers);
        var unwrapping = new Unwrapping(json, registry);
        return unwrapping.record(unwrapping.read(value, 0), headers, 0);
    }

    /** Decodes one value of a JSON file, and leaves it unchanged. */
    public Payload unwrap(JsonNode value) {
        return new Unwrapping(json, registry).open(value, 0);
    }

    /** The monitor that the first row names, or empty. An unusable record may still name one. */
    public String monitorOf(byte @Nullable [] value, Map<String, String> headers) {
        if (value == null) {
            return "";
        }
        CloudEvent event = CloudEvent.ofHeaders(headers);
        String scanned = event != null && InferenceLog.matches(event) ? null : MonitorScan.scan(value);
        if (scanned != null) {
            return scanned;
        }
        try {
            List<ObjectNode> rows = decode(value, headers).rows();
            return rows.isEmpty() ? "" : monitorOf(rows.get(0));
        } catch (UnusableRecord e) {
            return "";
        }
    }

    private static String monitorOf(ObjectNode row) {
        for (Map.Entry<String, JsonNode> field : row.properties()) {
            if (field.getKey().equalsIgnoreCase(MonitorScan.MONITOR)) {
                JsonNode value = field.getValue();
                // The reader of samples takes a list of one value for that value.
                while (value.isArray() && value.size() == 1) {
                    value = value.path(0);
                }
                return value.asText("").strip();
            }
        }
        return "";
    }
}
