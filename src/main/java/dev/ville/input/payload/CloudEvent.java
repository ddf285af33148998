package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The attributes of a CloudEvent that matter to a sample. */
record CloudEvent(
        String type, @Nullable String id, @Nullable String time) {
    private static final Set<String> ATTRIBUTES =
            Set.of("specversion", "id", "source", "type", "time", "subject", "datacontenttype", "dataschema");

    /** Binary mode. Kafka's binding spells headers {@code ce_id}; bridges from HTTP keep {@code ce-id}. */
    static @Nullable CloudEvent ofHeaders(Map<String, String> headers) {
        if (headers.isEmpty()) {
            return null;
        }
        String type = header(headers, "type");
        String id = header(headers, "id");
        if (header(headers, "specversion") == null && (type == null || id == null)) {
            return null;
        }
        return new CloudEvent(type == null ? "" : type, id, header(headers, "time"));
    }

    static boolean isStructured(JsonNode value) {
        return value.path("specversion").isTextual()
                && value.path("type").isTextual()
                && (value.has("id") || value.has("source"))
                && (value.has("data") || value.has("data_base64") || Trees.hasOnly(value, ATTRIBUTES));
    }

    static CloudEvent ofStructured(JsonNode event) {
        return new CloudEvent(event.path("type").asText(), attribute(event, "id"), attribute(event, "time"));
    }

    /** Rows that shared the event's id would be taken for repeats of the first, so each also gets its number. */
    Payload lendTo(Payload data) {
        List<ObjectNode> rows = new ArrayList<>();
        for (ObjectNode row : data.rows()) {
            ObjectNode named = Defaults.fill(row, Defaults.ID, id);
            if (data.rows().size() > 1 && named.size() > row.size() && !named.has("row")) {
                named.put("row", rows.size());
            }
            rows.add(Defaults.fill(named, Defaults.TIME, time));
        }
        return new Payload(data.kind(), rows);
    }

    private static @Nullable String header(Map<String, String> headers, String attribute) {
        String value = headers.getOrDefault("ce_" + attribute, headers.get("ce-" + attribute));
        return value == null || value.isEmpty() ? null : value;
    }

    private static @Nullable String attribute(JsonNode event, String name) {
        String value = event.path(name).asText("");
        return value.isEmpty() ? null : value;
    }
}
