package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Fields;
import dev.ville.input.payload.serving.Protocol;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The events of KServe's inference logger. A request and its response share an id, and their rows match by number. */
final class InferenceLog {
    private static final String REQUEST = "org.kubeflow.serving.inference.request";
    private static final String RESPONSE = "org.kubeflow.serving.inference.response";

    private InferenceLog() {}

    static boolean matches(CloudEvent event) {
        return isRequest(event) || event.type().equals(RESPONSE);
    }

    static boolean isRequest(CloudEvent event) {
        return event.type().equals(REQUEST);
    }

    /** The event that the logger wrote to a blob store, or null if this is none. Older releases use capitals. */
    static @Nullable CloudEvent stored(JsonNode value) {
        if (!value.has("reqType") && !value.has("ReqType")) {
            return null;
        }
        String time = CloudEvent.text(field(value, "occurrenceTime"));
        var event = new CloudEvent(
                field(value, "reqType").asText(),
                CloudEvent.text(field(value, "id")),
                null,
                // Go writes a time that was never set as the year 1.
                time == null || time.startsWith("0001-") ? null : time,
                name -> CloudEvent.text(field(value, name)));
        return matches(event) ? event : null;
    }

    static byte[] storedBody(JsonNode value) {
        JsonNode bytes = field(value, "bytes");
        return bytes.isMissingNode() || bytes.isNull() ? new byte[0] : Trees.base64("bytes", bytes);
    }

    private static JsonNode field(JsonNode stored, String name) {
        return stored.path(stored.has(name) ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1));
    }

    /** The body is asked for only here, since a request's may fail to be read and an explainer's need not be. */
    static Payload read(CloudEvent event, Supplier<JsonNode> body) {
        if ("explainer".equals(event.attribute("component"))) {
            return Payload.NOTHING;
        }
        return isRequest(event) ? request(event, body) : response(event, body.get());
    }

    private static Payload request(CloudEvent event, Supplier<JsonNode> data) {
        try {
            JsonNode body = data.get();
            return Inferences.requests(event.id(), event.time(), body.isNull() ? List.of() : Protocol.request(body));
        } catch (UnusableRecord e) {
            return Inferences.unreadableRequest(event.id(), event.time(), e);
        }
    }

    private static Payload response(CloudEvent event, JsonNode body) {
        if (body.isNull() || (body.size() == 1 && body.has("explanations"))) {
            return Payload.NOTHING;
        }
        if (event.id() == null) {
            throw Refusals.missing(
                    "the inference event has no id, which joins a response to its request; keep its ce_id header");
        }
        // A transformer and its predictor answer under one id, and need not agree.
        String component = event.attribute("component");
        List<ObjectNode> answers = Protocol.response(body);
        return Inferences.numbered(
                Payload.Kind.RESPONSES,
                event.id(),
                event.time(),
                // A model that was asked and gave no answer has failed.
                (answers.isEmpty() ? List.of(Trees.object()) : answers)
                        .stream()
                                .map(row -> component == null
                                        ? row
                                        : Trees.copy(row).put(Fields.SOURCE, component))
                                .toList());
    }
}
