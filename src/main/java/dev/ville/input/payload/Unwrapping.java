package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Gzip;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.input.payload.tree.UnionWrappers;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    Payload record(JsonNode value, Map<String, String> headers, int depth) {
        CloudEvent event = CloudEvent.ofHeaders(headers);
        return event == null || CloudEvent.isStructured(value)
                ? open(value, depth)
                : event(event, value, Budget.inside(depth));
    }

    /** An envelope that is added here must also be one that {@link MonitorScan} suspects. */
    Payload open(JsonNode value, int depth) {
        if (value.isNull()) {
            return Payload.NOTHING;
        }
        if (value.isArray()) {
            return batch(value, Budget.inside(depth));
        }
        if (!(value instanceof ObjectNode object)) {
            throw notAnObject("the record", value);
        }
        if (ConnectEnvelope.matches(object)) {
            return open(unquoted(ConnectEnvelope.content(object)), Budget.inside(depth));
        }
        if (KcatLine.matches(object)) {
            Payload payload =
                    record(unquoted(KcatLine.payload(object)), KcatLine.headers(object), Budget.inside(depth));
            return Defaults.fill(payload, Defaults.TIME, KcatLine.time(object));
        }
        if (CloudEvent.isStructured(object)) {
            int inside = Budget.inside(depth);
            return event(CloudEvent.ofStructured(object), data(object, inside), inside);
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

    private Payload event(CloudEvent event, JsonNode data, int depth) {
        return InferenceLog.matches(event) && !data.isNull()
                ? InferenceLog.read(event, data)
                : event.lendTo(open(data, depth));
    }

    private JsonNode data(JsonNode event, int depth) {
        if (event.hasNonNull("data_base64")) {
            return read(Trees.base64("data_base64", event.path("data_base64")), depth);
        }
        return event.has("data") ? unquoted(event.path("data")) : NullNode.getInstance();
    }

    private Payload batch(JsonNode array, int depth) {
        List<ObjectNode> rows = new ArrayList<>(Budget.rows(array.size()));
        Payload.Kind kind = Payload.Kind.IGNORED;
        for (JsonNode member : array) {
            if (!member.isObject()) {
                throw notAnObject("a member of the record's array", member);
            }
            Payload payload = open(member, depth);
            if (payload.kind() == Payload.Kind.IGNORED) {
                continue;
            }
            if (kind != Payload.Kind.IGNORED && kind != payload.kind()) {
                throw Refusals.invalid(
                        "the record's array mixes events of different kinds; send each as its own record");
            }
            kind = payload.kind();
            rows.addAll(payload.rows());
            Budget.rows(rows.size());
        }
        return new Payload(kind, rows);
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
