package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Fields;
import dev.ville.config.Role;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Gzip;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.input.payload.tree.UnionWrappers;
import dev.ville.model.UnusableRecord;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the envelopes off one record, from the outside in. {@code depth} counts those already off. */
final class Unwrapping {
    private final JsonText json;
    private final @Nullable SchemaRegistry registry;
    private final Budget budget = new Budget();

    Unwrapping(JsonText json, @Nullable SchemaRegistry registry) {
        this.json = json;
        this.registry = registry;
    }

    JsonNode read(byte[] bytes, int depth) {
        if (Gzip.matches(bytes)) {
            int inside = Budget.inside(depth);
            return read(Gzip.inflate(bytes, budget), inside);
        }
        return RegistryFrame.matches(bytes)
                ? RegistryFrame.read(bytes, registry, json, budget)
                : json.parse(bytes, 0, budget);
    }

    /** A structured event may repeat its attributes as headers. */
    Payload record(Supplier<JsonNode> reading, Map<String, String> headers, int depth) {
        CloudEvent event = CloudEvent.ofHeaders(headers);
        if (event == null) {
            return open(reading.get(), depth);
        }
        JsonNode value;
        try {
            value = reading.get();
        } catch (UnusableRecord e) {
            // The event decides what its unreadable data costs.
            return event(
                    event,
                    () -> {
                        throw e;
                    },
                    depth);
        }
        return CloudEvent.isStructured(value) ? open(value, depth) : event(event, () -> value, Budget.inside(depth));
    }

    /** An envelope that is added here must also be one that {@link MonitorScan} suspects, and {@link MonitorWord} if it encodes its content. */
    Payload open(JsonNode value, int depth) {
        if (value.isNull()) {
            return Payload.NOTHING;
        }
        if (value.isArray()) {
            return batch(value, Budget.inside(depth));
        }
        if (JsonText.isEncoded(value)) {
            int inside = Budget.inside(depth);
            return open(unquoted(value), inside);
        }
        if (!(value instanceof ObjectNode object)) {
            throw notAnObject("the record", value);
        }
        if (ConnectEnvelope.matches(object)) {
            return open(unquoted(ConnectEnvelope.content(object)), Budget.inside(depth));
        }
        if (KcatLine.matches(object)) {
            return dumped(object, Budget.inside(depth));
        }
        if (CloudEvent.isStructured(object)) {
            int inside = Budget.inside(depth);
            return event(CloudEvent.ofStructured(object), () -> data(object, inside), inside);
        }
        CloudEvent stored = InferenceLog.stored(object);
        if (stored != null) {
            int inside = Budget.inside(depth);
            return event(stored, () -> read(InferenceLog.storedBody(object), inside), inside);
        }
        if (SageMaker.isEvent(object)) {
            return SageMaker.event(object, json, budget);
        }
        if (SageMaker.isTransformed(object)) {
            return SageMaker.transformed(object);
        }
        if (Debezium.isChange(object)) {
            return Debezium.change(object, json, budget);
        }
        if (Debezium.isFlattened(object)) {
            return Debezium.flattened(object);
        }
        if (Debezium.isHousekeeping(object)) {
            return Payload.NOTHING;
        }
        return Payload.of(
                Payload.Kind.ROWS, UnionWrappers.areIn(object) ? (ObjectNode) UnionWrappers.fields(object) : object);
    }

    private Payload dumped(JsonNode line, int depth) {
        Payload payload = record(() -> unquoted(KcatLine.payload(line)), KcatLine.headers(line), depth);
        String time = KcatLine.time(line);
        JsonNode key = KcatLine.key(line, new RecordKey(json, registry, budget));
        return payload.map(row -> {
            ObjectNode keyed = Trees.copy(Defaults.fill(row, Role.TIME, time));
            // A dump that was sent to a topic and dumped again keeps its first keys.
            keyed.putIfAbsent(Fields.KEY, key);
            return keyed;
        });
    }

    private Payload event(CloudEvent event, Supplier<JsonNode> data, int depth) {
        if (InferenceLog.matches(event)) {
            return InferenceLog.read(event, () -> decoded(data.get(), depth));
        }
        if (!Debezium.isCloudEvent(event)) {
            return event.lendTo(open(data.get(), depth));
        }
        JsonNode value = decoded(data.get(), depth);
        JsonNode content = ConnectEnvelope.matches(value) ? ConnectEnvelope.content(value) : value;
        return Debezium.isChangeData(content)
                ? Debezium.change(event, content, json, budget).map(row -> Defaults.fill(row, Role.TIME, event.time()))
                : event.lendTo(Debezium.transformed(event, open(value, depth)));
    }

    private JsonNode data(JsonNode event, int depth) {
        if (event.hasNonNull("data_base64")) {
            return read(Trees.base64("data_base64", event.path("data_base64")), depth);
        }
        JsonNode data = event.path("data");
        // Debezium puts base64 in the field for JSON.
        if (data.isTextual()
                && !JsonText.isEncoded(data)
                && event.path("datacontenttype").asText().contains("avro")) {
            return read(Trees.base64("data", data), depth);
        }
        return data.isMissingNode() ? NullNode.getInstance() : unquoted(data);
    }

    private Payload batch(JsonNode array, int depth) {
        return Payload.joined(array.valueStream()
                .limit(Budget.rows(array.size()))
                .map(member -> {
                    if (!member.isObject() && !JsonText.isEncoded(member)) {
                        throw notAnObject("a member of the record's array", member);
                    }
                    return open(member, depth);
                }));
    }

    /** The value, however often it was encoded as a string. */
    private JsonNode decoded(JsonNode value, int depth) {
        if (!JsonText.isEncoded(value)) {
            return value;
        }
        int inside = Budget.inside(depth);
        return decoded(unquoted(value), inside);
    }

    /** An envelope may carry its content as JSON text. */
    private JsonNode unquoted(JsonNode content) {
        return content.isTextual() ? json.parse(content.textValue(), budget) : content;
    }

    private static UnusableRecord notAnObject(String what, JsonNode value) {
        return Refusals.malformed(
                what + " is " + Refusals.describe(value) + ", not a JSON object; send each sample as an object");
    }
}
