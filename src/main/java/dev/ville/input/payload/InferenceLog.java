package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.serving.Tensor;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The events of KServe's inference logger. A request and its response share an id, and their rows match by number. */
final class InferenceLog {
    private static final String REQUEST = "org.kubeflow.serving.inference.request";
    private static final String RESPONSE = "org.kubeflow.serving.inference.response";
    private static final String PREDICTION = "prediction";
    private static final String PROBABILITY = "probability";

    private static final Pattern PROBABILITY_NAME = Pattern.compile("(?i)proba|(?<![a-z])probs?(?![a-z])");
    private static final Pattern PREDICTION_NAME = Pattern.compile("(?i)predict|label|class|(?<![a-z])preds?(?![a-z])");

    private InferenceLog() {}

    static boolean matches(CloudEvent event) {
        return event.type().equals(REQUEST) || event.type().equals(RESPONSE);
    }

    static Payload read(CloudEvent event, JsonNode body) {
        if (event.id() == null) {
            throw Refusals.missing(
                    "the inference event has no id, which joins a response to its request; keep its ce_id header");
        }
        boolean request = event.type().equals(REQUEST);
        List<ObjectNode> rows = new ArrayList<>();
        for (ObjectNode fields : request ? request(body) : response(body)) {
            ObjectNode row = Trees.object().put("id", event.id()).put("row", rows.size());
            fields.forEachEntry(row::putIfAbsent);
            rows.add(Defaults.fill(row, Defaults.TIME, event.time()));
        }
        return rows.isEmpty()
                ? Payload.NOTHING
                : new Payload(request ? Payload.Kind.REQUESTS : Payload.Kind.ROWS, rows);
    }

    private static List<ObjectNode> request(JsonNode body) {
        if (!body.has("instances") && areTensors(body.path("inputs"))) {
            List<Tensor> inputs =
                    body.path("inputs").valueStream().map(Tensor::of).toList();
            return IntStream.range(0, Tensor.commonRows(inputs))
                    .mapToObj(row -> field("features", features(inputs, row)))
                    .toList();
        }
        return list(body, "request", "instances", "inputs")
                .map(instance -> field(
                        "features",
                        instance.isContainerNode() ? instance : Trees.array().add(instance)))
                .toList();
    }

    private static JsonNode features(List<Tensor> inputs, int row) {
        if (inputs.size() == 1) {
            return inputs.get(0).vector(row);
        }
        ObjectNode features = Trees.object();
        for (Tensor input : inputs) {
            if (features.replace(input.name(), input.value(row)) != null) {
                throw Refusals.invalid("two inputs are named " + UnusableRecord.quote(input.name()) + "; rename one");
            }
        }
        return features;
    }

    private static List<ObjectNode> response(JsonNode body) {
        if (body.has("predictions") || !areTensors(body.path("outputs"))) {
            return list(body, "response", "predictions", "outputs")
                    .map(InferenceLog::prediction)
                    .toList();
        }
        Map<String, Tensor> outputs = byRole(body.path("outputs"));
        return IntStream.range(0, Tensor.commonRows(List.copyOf(outputs.values())))
                .mapToObj(row -> {
                    ObjectNode fields = Trees.object();
                    outputs.forEach((role, output) -> fields.set(role, output.value(row)));
                    return fields;
                })
                .toList();
    }

    private static ObjectNode prediction(JsonNode value) {
        if (value instanceof ObjectNode fields) {
            return fields;
        }
        return value.size() > 1
                ? field(PROBABILITY, value)
                : field(PREDICTION, value.isArray() && !value.isEmpty() ? value.path(0) : value);
    }

    /** Once some output has a telling name, the others are taken for something else, such as an embedding. */
    private static Map<String, Tensor> byRole(JsonNode outputs) {
        boolean anyNamed = outputs.valueStream().anyMatch(InferenceLog::hasTellingName);
        Map<String, Tensor> roles = new LinkedHashMap<>();
        for (JsonNode output : outputs) {
            if (anyNamed && !hasTellingName(output)) {
                continue;
            }
            Tensor tensor = Tensor.of(output);
            String role = tensor.isScalar()
                            && !PROBABILITY_NAME.matcher(tensor.name()).find()
                    ? PREDICTION
                    : PROBABILITY;
            Tensor other = roles.put(role, tensor);
            if (other != null) {
                throw Refusals.invalid("the outputs " + UnusableRecord.quote(other.name()) + " and "
                        + UnusableRecord.quote(tensor.name()) + " could both be the " + role
                        + "; name only one of them predict or predict_proba");
            }
        }
        return roles;
    }

    private static boolean hasTellingName(JsonNode output) {
        String name = output.path("name").asText();
        return PROBABILITY_NAME.matcher(name).find()
                || PREDICTION_NAME.matcher(name).find();
    }

    /** Version 1 also allows {@code inputs} and {@code outputs}, as plain lists of rows. */
    private static boolean areTensors(JsonNode list) {
        JsonNode first = list.path(0);
        return first.has("shape") && (first.has("data") || first.has("datatype"));
    }

    private static Stream<JsonNode> list(JsonNode body, String what, String name, String otherName) {
        JsonNode list = body.path(body.has(name) ? name : otherName);
        if (!list.isArray()) {
            throw Refusals.missing("the inference " + what + " has no list of " + name + " or " + otherName
                    + "; log a predictor that speaks KServe's v1 or v2 protocol");
        }
        return list.valueStream().limit(Budget.rows(list.size()));
    }

    private static ObjectNode field(String name, JsonNode value) {
        return Trees.object().set(name, value);
    }
}
