package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Fields;
import dev.ville.config.Role;
import dev.ville.input.payload.tree.Trees;
import dev.ville.input.payload.tree.UnionWrappers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a CloudEvent that matter to a sample.
 *
 * @param extensions gives any other attribute by its name, or null
 */
record CloudEvent(
        String type,
        @Nullable String id,
        @Nullable String source,
        @Nullable String time,
        Function<String, @Nullable String> extensions) {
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
        return new CloudEvent(
                type == null ? "" : type,
                id,
                header(headers, "source"),
                header(headers, "time"),
                name -> header(headers, name));
    }

    static boolean isStructured(JsonNode value) {
        return value.path("specversion").isTextual()
                && value.path("type").isTextual()
                && (value.has("id") || value.has("source"))
                && (value.has("data") || value.has("data_base64") || Trees.hasOnly(value, ATTRIBUTES));
    }

    static CloudEvent ofStructured(JsonNode event) {
        return new CloudEvent(
                event.path("type").asText(),
                text(event.path("id")),
                text(event.path("source")),
                text(event.path("time")),
                name -> text(event.path(name)));
    }

    @Nullable
    String attribute(String name) {
        return extensions.apply(name);
    }

    /** A row that may have been seen before is known only by an id of its own, since each event has a new one. */
    Payload lendTo(Payload data) {
        List<ObjectNode> rows = new ArrayList<>();
        for (ObjectNode row : data.rows()) {
            boolean isNew = data.kinds().get(rows.size()) == Payload.Kind.ROWS;
            ObjectNode named = isNew ? Defaults.fill(row, Role.ID, id) : row;
            if (named.size() > row.size()) {
                // Rows that shared the event's id would be taken for repeats of the first.
                if (data.rows().size() > 1 && !named.has(Role.ROW.key())) {
                    named.put(Role.ROW.key(), rows.size());
                }
                if (source != null) {
                    named.put(Fields.SOURCE, source);
                }
            }
            rows.add(Defaults.fill(named, Role.TIME, time));
        }
        return new Payload(data.kinds(), rows);
    }

    private static @Nullable String header(Map<String, String> headers, String attribute) {
        String value = headers.getOrDefault("ce_" + attribute, headers.get("ce-" + attribute));
        return value == null || value.isEmpty() ? null : value;
    }

    /** Null if the attribute is absent or empty. */
    static @Nullable String text(JsonNode attribute) {
        String value = UnionWrappers.scalar(attribute).asText("");
        return value.isEmpty() ? null : value;
    }
}
