package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Role;
import dev.ville.input.payload.tree.Trees;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a model answered for one row, as fields. An object keeps its own, so that the user's flags find them, and gains
 * {@code probability} where only its server's form says which class a score belongs to.
 */
public final class Answers {
    static final String PREDICTION = "prediction";
    static final String PROBABILITY = "probability";

    static final Pattern PROBABILITY_NAME = Pattern.compile("(?i)proba|(?<![a-z])probs?(?![a-z])");
    static final Pattern PREDICTION_NAME = Pattern.compile("(?i)predict|label|class|(?<![a-z])preds?(?![a-z])");
    static final Pattern SCORE_NAME = Pattern.compile("(?i)score|logit");

    private static final List<String> CLASS_LISTS = List.of("labels", "classes", "label");
    private static final List<String> SCORE_LISTS = List.of("probabilities", PROBABILITY, "prob", "scores");
    private static final Pattern CLASS_NUMBER = Pattern.compile("\\d+");

    private Answers() {}

    public static ObjectNode fields(JsonNode answer) {
        if (answer instanceof ObjectNode object) {
            return withScoresByClass(object);
        }
        if (answer.size() <= 1) {
            return answer.isEmpty() ? Trees.field(PREDICTION, answer) : fields(answer.path(0));
        }
        if (answer.size() == 2 && isClassAndScore(answer)) {
            return classAndProbability(answer);
        }
        return Trees.field(PROBABILITY, answer.path(0).isContainerNode() ? scoresOfEntries(answer) : answer);
    }

    static ObjectNode classAndProbability(JsonNode pair) {
        return Trees.field(PREDICTION, pair.path(0)).set(PROBABILITY, pair.path(1));
    }

    /** Hugging Face's pipelines answer so, once for each row or once for each class. */
    static boolean isLabelAndScore(JsonNode value) {
        return value.size() == 2 && value.has("label") && value.path("score").isNumber();
    }

    private static boolean isClassAndScore(JsonNode value) {
        return value.isArray() && value.path(0).isTextual() && value.path(1).isNumber();
    }

    /** A list with an entry for each class: Hugging Face's objects, or TensorFlow Serving's pairs, which may be nameless. */
    private static JsonNode scoresOfEntries(JsonNode entries) {
        boolean objects = entries.valueStream().allMatch(Answers::isLabelAndScore);
        if (!objects && !entries.valueStream().allMatch(entry -> entry.size() == 2 && isClassAndScore(entry))) {
            return entries;
        }
        ArrayNode classes = Trees.array();
        ArrayNode scores = Trees.array();
        for (JsonNode entry : entries) {
            classes.add(objects ? entry.path("label") : entry.path(0));
            scores.add(objects ? entry.path("score") : entry.path(1));
        }
        if (classes.valueStream().allMatch(name -> name.asText().isEmpty())) {
            return scores;
        }
        ObjectNode byClass = byClass(classes, scores);
        return byClass == null ? entries : byClass;
    }

    /** Lists of classes and of scores are often sorted by score, so a score's place is not its class. */
    private static ObjectNode withScoresByClass(ObjectNode answer) {
        if (answer.size() > 1 && answer.propertyStream().allMatch(Answers::isScoreOfAClassNumber)) {
            return Trees.copy(answer).set(PROBABILITY, answer);
        }
        ObjectNode byClass = byClass(firstList(answer, CLASS_LISTS), firstList(answer, SCORE_LISTS));
        if (byClass == null) {
            return answer;
        }
        ObjectNode fields = Trees.copy(answer).set(PROBABILITY, byClass);
        boolean predicts = Role.PREDICTION.aliases().stream().anyMatch(answer::has)
                || answer.has("predicted_label")
                || answer.has("predicted_class")
                || answer.has("class")
                || answer.path("label").isValueNode();
        // The list of classes would otherwise be taken for the prediction.
        return predicts || answer.has("labels") ? fields : fields.put(PREDICTION, best(byClass));
    }

    private static boolean isScoreOfAClassNumber(Map.Entry<String, JsonNode> field) {
        return field.getValue().isNumber()
                && CLASS_NUMBER.matcher(field.getKey()).matches();
    }

    private static JsonNode firstList(JsonNode answer, List<String> names) {
        return names.stream()
                .map(answer::path)
                .filter(JsonNode::isArray)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Null unless there are several classes, each once, and a number for each. */
    static @Nullable ObjectNode byClass(JsonNode classes, JsonNode scores) {
        if (classes.size() < 2 || classes.size() != scores.size()) {
            return null;
        }
        ObjectNode byClass = Trees.object();
        for (int i = 0; i < classes.size(); i++) {
            if (!classes.path(i).isValueNode()
                    || !scores.path(i).isNumber()
                    || byClass.replace(classes.path(i).asText(), scores.path(i)) != null) {
                return null;
            }
        }
        return byClass;
    }

    private static String best(ObjectNode byClass) {
        return Collections.max(
                        byClass.properties(),
                        Comparator.comparingDouble(score -> score.getValue().doubleValue()))
                .getKey();
    }
}
