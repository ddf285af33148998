package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.config.Names;
import dev.ville.config.Spelling;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.Loss;
import dev.ville.model.loss.LossSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads labels, predicted classes and the classes of probabilities, as one monitor spells them. */
final class Outcomes {
    private static final int MOST_CLASSES = 10_000;

    private final Spelling spelling;
    private final boolean ofClasses;

    /** Whether the loss takes nothing but numbers, so that {@code None} cannot be a class. */
    private final boolean numeric;

    Outcomes(Spelling spelling, LossSettings loss) {
        this.spelling = spelling;
        Loss.Input input = loss.unlimited().input();
        ofClasses = input.isOfClasses();
        numeric = input == Loss.Input.NUMBER || (loss.isOneAgainstRest() && loss.focus() == null);
    }

    /** The list of a record of labels that has one for each row of its request; else the value as it is. */
    JsonNode rows(JsonNode label) {
        return switch (spelling.lists()) {
            case UNKNOWN -> label;
            case ROWS -> Cells.unquoted(label);
            case ONE_HOT, SET -> {
                JsonNode list = Cells.printed(label);
                yield list.path(0).isArray()
                        ? list
                        : list.isArray() ? JsonNodeFactory.instance.arrayNode().add(list) : label;
            }
        };
    }

    /** Null if it is missing. */
    @Nullable
    String label(String field, JsonNode cell) {
        return read(field, cell, false);
    }

    /** In the labels' spelling. Null if it is missing. */
    @Nullable
    String prediction(String field, JsonNode cell) {
        return read(field, cell, true);
    }

    private @Nullable String read(String field, JsonNode cell, boolean predicted) {
        if (cell instanceof MissingNode) {
            return null;
        }
        JsonNode value = Cells.single(Cells.printed(Cells.single(cell)));
        if (value.isContainerNode()) {
            String listed = ofClasses && value.isArray() ? listed(field, value, predicted) : null;
            if (listed != null) {
                return listed;
            }
            if (value.isObject() && !value.isEmpty()) {
                throw UnusableRecord.invalid(
                        field, value, "a single value; a JSON Pointer can name one of its members");
            }
            if (!Cells.single(cell).isTextual()) {
                throw UnusableRecord.invalid(
                        field,
                        value,
                        "a single value"
                                + (ofClasses && value.isArray()
                                        ? "; for several classes at once give --lists set, or --lists one-hot if each has a place"
                                        : ""));
            }
            value = cell;
        }
        return one(field, value, predicted);
    }

    private @Nullable String one(String field, JsonNode value, boolean predicted) {
        String name = Cells.name(field, value);
        if (name == null
                || Values.isPrintedNull(name)
                || (numeric && Values.isNullWord(name))
                || spelling.nullValues().contains(name)) {
            return null;
        }
        return predicted ? renamed(name) : spelling.labelledAs().getOrDefault(name, name);
    }

    private String renamed(String name) {
        return spelling.predictedAs().getOrDefault(name, name);
    }

    /** The class, or the set of classes, that a list stands for. Null if that is not plain. */
    private @Nullable String listed(String field, JsonNode list, boolean predicted) {
        Set<String> classes = new TreeSet<>();
        if (spelling.lists() == Spelling.Lists.SET) {
            list.forEach(
                    member -> Optional.ofNullable(one(field, member, predicted)).ifPresent(classes::add));
        } else if (list.valueStream().allMatch(Outcomes::isBit)) {
            IntStream.range(0, list.size())
                    .filter(place -> "1".equals(Values.canonical(list.get(place).asText())))
                    .forEach(place -> classes.add(classAt(field, place, list.size(), predicted)));
            if (classes.size() != 1 && spelling.lists() != Spelling.Lists.ONE_HOT) {
                return null;
            }
        } else {
            return null;
        }
        return classes.size() == 1
                ? classes.iterator().next()
                : Names.limited(field, "{" + String.join(", ", classes) + "}");
    }

    private static boolean isBit(JsonNode value) {
        String name = Values.canonical(value.asText());
        return "0".equals(name) || "1".equals(name);
    }

    private String classAt(String field, int place, int places, boolean predicted) {
        if (spelling.classes().isEmpty()) {
            return predicted ? renamed(Integer.toString(place)) : Integer.toString(place);
        }
        if (places != spelling.classes().size()) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.INVALID_VALUE,
                    field + " has " + places + " values, but --classes names "
                            + spelling.classes().size());
        }
        return spelling.classes().get(place);
    }

    /** Whether a prediction is a score for each class. A list of whole numbers is one-hot, or lists classes. */
    boolean areScores(JsonNode prediction) {
        return ofClasses
                && prediction.isArray()
                && prediction.size() > 1
                && spelling.lists() != Spelling.Lists.SET
                && Cells.isNumeric(prediction)
                && prediction
                        .valueStream()
                        .anyMatch(score -> Values.number(score.asText()) % 1 != 0 && !score.isBoolean());
    }

    /** From an object by class, or an array. Classes that are renamed to one are refused. */
    Map<String, Double> scores(String field, JsonNode container) {
        if (container.size() > MOST_CLASSES) {
            throw Cells.tooLarge(field + " has more than " + MOST_CLASSES + " classes");
        }
        Map<String, Double> scores = new LinkedHashMap<>();
        int place = 0;
        for (Map.Entry<String, JsonNode> member : Cells.members(container).entrySet()) {
            Double score =
                    Cells.number(field + " of class " + UnusableRecord.quote(member.getKey()), member.getValue());
            String name = container.isArray()
                    ? classAt(field, place++, container.size(), true)
                    : Values.canonical(Names.limited("the class", Names.strip(member.getKey())));
            name = name == null || container.isArray() ? name : renamed(name);
            if (score != null && name != null && scores.put(name, score) != null) {
                throw UnusableRecord.invalid(
                        field, container, "one value for each class, and " + UnusableRecord.quote(name) + " has two");
            }
        }
        return scores;
    }
}
