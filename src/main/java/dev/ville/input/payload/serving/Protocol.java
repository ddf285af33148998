package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a body in a protocol that says where they are: KServe's two, or TensorFlow Serving's. */
public final class Protocol {
    private static final List<String> QUESTIONS = List.of("instances", "inputs", "examples");
    private static final List<String> ANSWERS = List.of("predictions", "outputs", "results", "result");

    private Protocol() {}

    static boolean isRequest(JsonNode body) {
        return !rowsOf(body, QUESTIONS).isMissingNode();
    }

    /** The features of each row. */
    public static List<JsonNode> request(JsonNode body) {
        JsonNode rows = rowsOf(body, QUESTIONS);
        if (rows.isMissingNode()) {
            throw Refusals.missing("it has no instances or inputs");
        }
        if (!body.has("instances") && areTensors(rows)) {
            List<Tensor> inputs = rows.valueStream().map(Tensor::of).toList();
            return IntStream.range(0, Tensor.commonRows(inputs))
                    .mapToObj(row -> features(inputs, row))
                    .toList();
        }
        return rows(rows).stream().map(Protocol::features).toList();
    }

    static JsonNode features(JsonNode instance) {
        return instance.isContainerNode() ? instance : Trees.array().add(instance);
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

    /** The member that holds a response's rows; missing if there is none. */
    static JsonNode answers(JsonNode body) {
        return rowsOf(body, ANSWERS);
    }

    /** The fields of each row. */
    public static List<ObjectNode> response(JsonNode body) {
        JsonNode answers = answers(body);
        if (answers.isMissingNode()) {
            throw Refusals.missing("the inference response has no list of predictions or outputs;"
                    + " log a predictor that speaks KServe's v1 or v2 protocol");
        }
        if (!body.has("predictions") && areTensors(answers)) {
            Map<String, Tensor> outputs = byRole(answers);
            return IntStream.range(0, Tensor.commonRows(List.copyOf(outputs.values())))
                    .mapToObj(row -> {
                        ObjectNode fields = Trees.object();
                        outputs.forEach((role, output) -> fields.set(role, output.value(row)));
                        return fields;
                    })
                    .toList();
        }
        List<JsonNode> rows = rows(answers);
        JsonNode beside = body.path("probabilities");
        return IntStream.range(0, rows.size())
                .mapToObj(row -> {
                    ObjectNode fields = Answers.fields(rows.get(row));
                    return beside.isArray() && beside.size() == rows.size() && !fields.has("probabilities")
                            ? Trees.copy(fields).<ObjectNode>set("probabilities", beside.path(row))
                            : fields;
                })
                .toList();
    }

    /** Once some output has a telling name, the others are taken for something else, such as an embedding. */
    private static Map<String, Tensor> byRole(JsonNode outputs) {
        Predicate<JsonNode> wanted = Stream.of(
                        named(Answers.PROBABILITY_NAME).or(named(Answers.PREDICTION_NAME)), named(Answers.SCORE_NAME))
                .filter(telling -> outputs.valueStream().anyMatch(telling))
                .findFirst()
                .orElse(output -> true);
        Map<String, Tensor> roles = new LinkedHashMap<>();
        outputs.valueStream().filter(wanted).forEach(output -> {
            Tensor tensor = Tensor.of(output);
            String role = tensor.isScalar() && !named(Answers.PROBABILITY_NAME).test(output)
                    ? Answers.PREDICTION
                    : Answers.PROBABILITY;
            Tensor other = roles.put(role, tensor);
            if (other != null) {
                throw Refusals.invalid("the outputs " + UnusableRecord.quote(other.name()) + " and "
                        + UnusableRecord.quote(tensor.name()) + " could both be the " + role
                        + "; name only one of them predict or predict_proba");
            }
        });
        return roles;
    }

    private static Predicate<JsonNode> named(Pattern name) {
        return output -> name.matcher(output.path("name").asText()).find();
    }

    /** Version 1 also allows {@code inputs} and {@code outputs}, as plain lists of rows. */
    static boolean areTensors(JsonNode list) {
        JsonNode first = list.path(0);
        return first.has("shape") && (first.has("data") || first.has("datatype"));
    }

    private static JsonNode rowsOf(JsonNode body, List<String> names) {
        return names.stream()
                .filter(body::hasNonNull)
                .map(body::path)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** A list of rows, TensorFlow Serving's object with a list for each column, or one row. */
    private static List<JsonNode> rows(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().limit(Budget.rows(value.size())).toList();
        }
        int count = value.valueStream().mapToInt(JsonNode::size).findFirst().orElse(0);
        if (value.isEmpty() || !value.valueStream().allMatch(column -> column.isArray() && column.size() == count)) {
            return List.of(value);
        }
        return IntStream.range(0, Budget.rows(count))
                .mapToObj(row -> Trees.mapMembers(value, column -> column.path(row)))
                .toList();
    }
}
