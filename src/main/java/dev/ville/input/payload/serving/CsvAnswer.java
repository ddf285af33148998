package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One row's answer as values with no names. Only their types, and what they add up to, say what each is. */
final class CsvAnswer {
    /** Single precision's rounding, and no more. */
    private static final double ROUNDING = 1e-6;

    /** Servers round probabilities to as few as two places. */
    private static final double SLACK = 0.011;

    private CsvAnswer() {}

    static ObjectNode fields(JsonNode cells) {
        if (cells.isObject() || cells.size() == 1) {
            return Answers.fields(cells);
        }
        if (cells.valueStream().anyMatch(JsonNode::isArray)) {
            return withLists(cells);
        }
        if (isClassAndProbability(cells)) {
            return Answers.classAndProbability(cells);
        }
        if (areScores(cells)) {
            return Trees.field(Answers.PROBABILITY, cells);
        }
        throw ambiguous(cells);
    }

    /** Whether the values can only belong to one row, however many were asked about. */
    static boolean isOneRow(JsonNode cells) {
        return cells.size() == 1
                || (cells.path(0).isTextual()
                        && !Values.isMissing(cells.path(0).asText())
                        && (cells.path(1).isFloatingPointNumber()
                                || cells.path(1).isArray()));
    }

    /** Whether fractions add up to 1 as exactly as several rows' scores hardly ever would. */
    static boolean areProbabilities(JsonNode values) {
        return !values.valueStream().allMatch(CsvAnswer::isWhole) && addUpToOne(values, ROUNDING);
    }

    private static boolean isClassAndProbability(JsonNode cells) {
        JsonNode first = cells.path(0);
        JsonNode second = cells.path(1);
        if (cells.size() != 2 || !isProbability(second)) {
            return false;
        }
        // No program prints one list's numbers both with and without a point, unless it drops every needless one.
        boolean spelledApart = first.isIntegralNumber() && second.isFloatingPointNumber() && isWhole(second);
        return first.isTextual() || spelledApart || (isWhole(first) && !addUpToOne(cells, ROUNDING));
    }

    /** A whole number among them may be a class, unless they add up as only probabilities do. */
    private static boolean areScores(JsonNode cells) {
        if (!cells.valueStream().allMatch(JsonNode::isNumber)) {
            return false;
        }
        if (cells.valueStream().noneMatch(CsvAnswer::isWhole)) {
            return true;
        }
        // Class 0 with its certainty, or followed by every class's probability, adds up to 1 too.
        JsonNode first = cells.path(0);
        boolean mayBeClassZero = first.doubleValue() == 0 && (cells.size() == 2 || first.isIntegralNumber());
        return !mayBeClassZero && addUpToOne(cells, cells.size() == 2 ? ROUNDING : SLACK);
    }

    /** Autopilot and XGBoost can give the class, its probability, all classes and all probabilities, in any order. */
    private static ObjectNode withLists(JsonNode cells) {
        Map<Boolean, List<JsonNode>> lists = cells.valueStream()
                .filter(JsonNode::isArray)
                .collect(Collectors.partitioningBy(list ->
                        list.valueStream().anyMatch(JsonNode::isFloatingPointNumber) && addUpToOne(list, SLACK)));
        List<JsonNode> probabilities = lists.getOrDefault(true, List.of());
        List<JsonNode> classes = lists.getOrDefault(false, List.of());
        if (probabilities.size() != 1 || classes.size() > 1) {
            throw ambiguous(cells);
        }
        List<JsonNode> named = cells.valueStream()
                .filter(cell -> cell.isTextual() || isWhole(cell))
                .toList();
        // A probability of exactly 0 or 1 is whole too, but has a point.
        List<JsonNode> predicted = named.size() > 1
                ? named.stream().filter(cell -> !cell.isFloatingPointNumber()).toList()
                : named;
        JsonNode byClass =
                classes.isEmpty() ? probabilities.get(0) : Answers.byClass(classes.get(0), probabilities.get(0));
        if (byClass == null || predicted.size() > 1) {
            throw ambiguous(cells);
        }
        // A lone 1.0 may be the winner's probability, and the list says as much as the class would.
        if (predicted.isEmpty() || predicted.get(0).isFloatingPointNumber()) {
            return Trees.field(Answers.PROBABILITY, byClass);
        }
        ObjectNode fields = Trees.field(Answers.PREDICTION, predicted.get(0));
        // Without their classes, the probabilities of named classes cannot be placed.
        return classes.isEmpty() && predicted.get(0).isTextual() ? fields : fields.set(Answers.PROBABILITY, byClass);
    }

    private static boolean addUpToOne(JsonNode values, double within) {
        return values.valueStream().allMatch(CsvAnswer::isProbability)
                && Math.abs(values.valueStream()
                                        .mapToDouble(JsonNode::doubleValue)
                                        .sum()
                                - 1)
                        <= within;
    }

    private static boolean isProbability(JsonNode value) {
        return value.isNumber() && value.doubleValue() >= 0 && value.doubleValue() <= 1;
    }

    private static boolean isWhole(JsonNode value) {
        return value.isNumber() && value.doubleValue() == Math.rint(value.doubleValue());
    }

    private static UnusableRecord ambiguous(JsonNode cells) {
        return Refusals.ambiguous("the response " + UnusableRecord.quote(cells)
                + " does not say which value is a class and which a probability;"
                + " have the endpoint answer in JSON, with named fields");
    }
}
