package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Trees;
import java.util.List;

/**
 * What an endpoint with no fixed protocol was asked.
 *
 * @param rows the features of each row; empty if they cannot be read
 * @param count how many rows the request surely had, or 0 if that is not sure
 */
public record Question(List<JsonNode> rows, int count) {
    public static final Question UNKNOWN = new Question(List.of(), 0);

    /** One image or sound. */
    public static final Question MEDIUM = new Question(List.of(), 1);

    /** From lines of CSV or of JSON. */
    public static Question ofLines(List<JsonNode> lines) {
        return new Question(lines.stream().map(Question::features).toList(), Budget.rows(lines.size()));
    }

    public static Question ofJson(JsonNode body) {
        if (Protocol.isRequest(body)) {
            List<JsonNode> rows = Protocol.request(body);
            JsonNode inputs = body.path("inputs");
            // Outside the protocols, a flat list of numbers is as often one row as many.
            return inputs.path(0).isNumber() ? new Question(rows, 0) : ofLines(rows);
        }
        if (body.path(0).isContainerNode()) {
            return ofLines(body.valueStream().toList());
        }
        JsonNode features = features(body);
        boolean named = body.isObject() && !features.equals(body);
        boolean flat = features.valueStream().noneMatch(JsonNode::isContainerNode);
        return new Question(List.of(features), flat && (named || !body.isArray()) ? 1 : 0);
    }

    /** SageMaker's algorithms take {@code {"features": […]}}, or the same as {@code data.features.values}, with keys if sparse. */
    private static JsonNode features(JsonNode row) {
        JsonNode features = row.size() == 1 && row.has("features") ? row.path("features") : row.at("/data/features");
        if (!features.isContainerNode()) {
            return Protocol.features(row);
        }
        JsonNode values = features.path("values");
        JsonNode keys = features.path("keys");
        if (!values.isArray() || keys.isEmpty()) {
            return values.isArray() ? values : features;
        }
        ObjectNode sparse = Trees.object();
        for (int i = 0; i < Math.min(keys.size(), values.size()); i++) {
            sparse.set(keys.path(i).asText(), values.path(i));
        }
        return sparse;
    }
}
