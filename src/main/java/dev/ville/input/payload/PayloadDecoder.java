package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.config.Names;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Gzip;
import dev.ville.model.UnusableRecord;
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
        var unwrapping = new Unwrapping(json, registry);
        return unwrapping.record(
                () -> {
                    RegistryFrame.refuseBareBody(value, headers);
                    return unwrapping.read(value, 0);
                },
                headers,
                0);
    }

    /** What is left of a Kafka record whose value cannot be had. Only a model server's request is not refused. */
    public Payload withoutValue(UnusableRecord why, Map<String, String> headers) {
        return new Unwrapping(json, registry)
                .record(
                        () -> {
                            throw why;
                        },
                        headers,
                        0);
    }

    /**
     * The id that a Kafka record's key stands for: a single value, or an object if the key has several fields.
     *
     * @throws UnusableRecord if the key cannot be read
     */
    public JsonNode key(byte[] key) {
        return new RecordKey(json, registry, new Budget()).read(key);
    }

    /** Decodes one value of a JSON file, and leaves it unchanged. */
    public Payload unwrap(JsonNode value) {
        return new Unwrapping(json, registry).open(value, 0);
    }

    /** A record's value without its outer gzip, if it has one. */
    public static byte[] inflated(byte[] value) {
        return Gzip.matches(value) ? Gzip.inflate(value, new Budget()) : value;
    }

    /** The text of a record's field {@code monitor}, without parsing it: empty if it has none, and null if only decoding can tell. */
    public @Nullable String evidentMonitor(byte[] body, Map<String, String> headers) {
        CloudEvent event = CloudEvent.ofHeaders(headers);
        // With these, it is the headers that make an envelope of the body.
        boolean wrapped = event != null && (InferenceLog.matches(event) || Debezium.isCloudEvent(event));
        String plain = wrapped ? null : MonitorScan.scan(body);
        return plain == null && showsItsWords(body) && !MonitorWord.mayBeIn(body) ? "" : plain;
    }

    /** The monitor that a record seems to name, although it cannot be decoded. Null if it names none that could exist. */
    public @Nullable String apparentMonitor(byte[] body) {
        byte[] quoted = MonitorScan.apparent(body);
        try {
            return quoted == null
                    ? null
                    : Names.monitor(
                            Names.strip(json.parse(quoted, 0, new Budget()).asText()));
        } catch (UnusableRecord e) {
            return null;
        }
    }

    private boolean showsItsWords(byte[] body) {
        if (RegistryFrame.matches(body)) {
            return registry != null
                    && registry.schema(RegistryFrame.id(body)) instanceof RegisteredSchema.Avro avro
                    && !avro.mayNameMonitor();
        }
        // In UTF-16 the second byte is 0.
        return body.length > 1 && (body[0] == '{' || body[0] == '[') && body[1] != 0;
    }
}
