package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Loss;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads what a row says of the served model, or of several. */
final class ServedReader {
    private static final int MOST_MODELS = 16;

    private ServedReader() {}

    /** Beside other models' outputs, one that cannot be read is no reason to lose the row. */
    static Served served(Row row, Layout layout) {
        return layout.has(Role.PREDICTIONS)
                ? orUnusable(() -> served(role -> layout.value(row, role), layout::name))
                : served(role -> layout.value(row, role), layout::name);
    }

    static Served orUnusable(Supplier<Served> reading) {
        try {
            return reading.get();
        } catch (UnusableRecord e) {
            return Served.unusable(e);
        }
    }

    /** The models by name. A bare value is what the loss reads: a class or a number, a probability, or a loss. */
    static Map<String, Served> models(String field, JsonNode byName, Loss.Input input) {
        if (!byName.isObject()) {
            if (Values.isMissing(byName.isArray() ? byName.toString() : Cells.text(field, byName))) {
                return Map.of();
            }
            throw UnusableRecord.invalid(
                    field,
                    byName,
                    "an object with an output for each model; for one model's, use --prediction " + field);
        }
        if (byName.size() > MOST_MODELS) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE, field + " names more than " + MOST_MODELS + " models");
        }
        Role bare = switch (input) {
            case CLASS, NUMBER -> Role.PREDICTION;
            case PROBABILITY -> Role.PROBABILITY;
            case LOSS -> Role.LOSS;
        };
        Map<String, Served> models = new LinkedHashMap<>();
        byName.forEachEntry((name, cell) -> {
            JsonNode output = Cells.unquoted(cell);
            boolean described = output.has(Role.PREDICTION.key())
                    || output.has(Role.PROBABILITY.key())
                    || output.has(Role.LOSS.key());
            JsonNode roles = described
                    ? output
                    : JsonNodeFactory.instance
                            .objectNode()
                            .set(output.size() > 1 ? Role.PROBABILITY.key() : bare.key(), output);
            models.put(
                    Names.printable("a model's name", Names.strip(name)),
                    orUnusable(() -> served(role -> roles.path(role.key()), role -> field + "." + name)));
        });
        return models;
    }

    private static Served served(Function<Role, JsonNode> value, Function<Role, String> name) {
        JsonNode probability = Cells.unquoted(value.apply(Role.PROBABILITY));
        boolean byClass = probability.isObject() || probability.size() > 1;
        JsonNode loss = value.apply(Role.LOSS);
        if (isNan(loss)) {
            throw UnusableRecord.invalid(name.apply(Role.LOSS), loss.asText(), "a finite number");
        }
        var served = new Served(
                Cells.outcome(name.apply(Role.PREDICTION), value.apply(Role.PREDICTION)),
                byClass ? null : Cells.number(name.apply(Role.PROBABILITY), probability),
                byClass ? Cells.probabilities(name.apply(Role.PROBABILITY), probability) : Map.of(),
                Cells.number(name.apply(Role.LOSS), loss));
        if (!served.equals(Served.NOTHING)) {
            return served;
        }
        // An empty field may be that of a model which was not asked. NaN is an answer.
        Role failed =
                isNan(value.apply(Role.PREDICTION)) ? Role.PREDICTION : isNan(probability) ? Role.PROBABILITY : null;
        return failed == null
                ? served
                : Served.unusable(new UnusableRecord(
                        UnusableRecord.Reason.MISSING_FIELD,
                        name.apply(failed) + " is NaN, so the prediction is unusable"));
    }

    private static boolean isNan(JsonNode value) {
        return value.isContainerNode()
                ? value.valueStream().anyMatch(ServedReader::isNan)
                : Names.strip(value.asText()).equalsIgnoreCase("nan");
    }
}
