package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.config.Spelling;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.Loss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Probabilities;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a row says of the served model, or of several. */
final class ServedReader {
    /** Names a role's field, for messages. */
    interface Naming {
        String name(Role role);
    }

    private static final int MOST_MODELS = 16;

    private final Outcomes outcomes;
    private final Spelling.Score scoreIs;
    private final Loss.Input input;
    private final String positiveClass;

    /** Whether a model server's bare number may be a probability, as a sigmoid's is. */
    private final boolean takesSigmoids;

    ServedReader(MonitorConfiguration configuration, Outcomes outcomes) {
        LossSettings loss = configuration.settings().loss();
        this.outcomes = outcomes;
        scoreIs = configuration.spelling().probabilityIs();
        input = configuration.settings().input();
        positiveClass = Objects.requireNonNullElse(loss.positiveClass(), "1");
        takesSigmoids = input.isOfClasses()
                && !Fields.NONE.equals(configuration.fields().named().get(Role.PROBABILITY));
    }

    /** Beside other models' outputs, one that cannot be read is no reason to lose the row. */
    Served served(Row row, Layout layout) {
        return layout.has(Role.PREDICTIONS) ? orUnusable(() -> own(row, layout)) : own(row, layout);
    }

    private Served own(Row row, Layout layout) {
        return served(
                layout.value(row, Role.PREDICTION),
                layout.value(row, Role.PROBABILITY),
                layout.value(row, Role.LOSS),
                layout,
                takesSigmoids && row.kind() == Sample.Kind.RESPONSE);
    }

    static Served orUnusable(Supplier<Served> reading) {
        try {
            return reading.get();
        } catch (UnusableRecord e) {
            return Served.unusable(e);
        }
    }

    /** The models by name. A bare value is what the loss reads: a class or a number, a probability, or a loss. */
    Map<String, Served> models(String field, JsonNode byName) {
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
            JsonNode output = cell.asText().startsWith("{") ? Cells.unquoted(cell) : Cells.printed(cell);
            boolean described = output.has(Role.PREDICTION.key())
                    || output.has(Role.PROBABILITY.key())
                    || output.has(Role.LOSS.key());
            JsonNode roles = described
                    ? output
                    : JsonNodeFactory.instance
                            .objectNode()
                            .set(output.isObject() && output.size() > 1 ? Role.PROBABILITY.key() : bare.key(), cell);
            models.put(
                    Names.printable("a model's name", Names.strip(name)),
                    orUnusable(() -> served(
                            roles.path(Role.PREDICTION.key()),
                            roles.path(Role.PROBABILITY.key()),
                            roles.path(Role.LOSS.key()),
                            role -> field + "." + name,
                            false)));
        });
        return models;
    }

    private Served served(JsonNode answer, JsonNode score, JsonNode loss, Naming naming, boolean sigmoid) {
        JsonNode prediction = answer;
        JsonNode probability = Cells.single(Cells.unquoted(score));
        if (isNan(loss)) {
            throw UnusableRecord.invalid(naming.name(Role.LOSS), loss.asText(), "a finite number");
        }
        Role scored = Role.PROBABILITY;
        JsonNode read = Cells.single(Cells.printed(prediction));
        if (probability.isMissingNode() && (outcomes.areScores(read) || (sigmoid && isSigmoid(read)))) {
            scored = Role.PREDICTION;
            probability = read;
            prediction = MissingNode.getInstance();
        }
        // The best of the scores that are numbers need not be the best.
        boolean byClass = probability.isObject() || probability.size() > 1;
        boolean spoilt = byClass && isNan(probability) && probability.isArray();
        var served = new Served(
                isNan(read) ? null : outcomes.prediction(naming.name(Role.PREDICTION), prediction),
                byClass ? null : Cells.number(naming.name(scored), probability),
                byClass && !spoilt ? outcomes.scores(naming.name(scored), probability) : Map.of(),
                Cells.number(naming.name(Role.LOSS), loss));
        if (!served.isNothing()) {
            return scoreIs == Spelling.Score.PROBABILITY ? served : converted(served);
        }
        // An empty field may be that of a model which was not asked. NaN is an answer.
        Role failed = isNan(read) ? Role.PREDICTION : isNan(probability) ? Role.PROBABILITY : null;
        return failed == null
                ? served
                : Served.unusable(new UnusableRecord(
                        UnusableRecord.Reason.MISSING_FIELD,
                        naming.name(failed) + " is NaN, so the prediction is unusable"));
    }

    private boolean isSigmoid(JsonNode prediction) {
        double number = Values.number(prediction.asText());
        if (scoreIs != Spelling.Score.PROBABILITY) {
            return !Double.isNaN(number);
        }
        return input == Loss.Input.PROBABILITY ? number >= 0 && number <= 1 : number > 0 && number < 1;
    }

    /** With probabilities in place of the scores that the user declared. */
    private Served converted(Served served) {
        double[] scores = served.probabilities().values().stream()
                .mapToDouble(score -> scoreIs == Spelling.Score.PERCENT ? score / 100 : score)
                .toArray();
        if (scoreIs == Spelling.Score.LOGIT) {
            Probabilities.softmax(scores, 1, scores);
        }
        Map<String, Double> byClass = new LinkedHashMap<>();
        served.probabilities().keySet().forEach(name -> byClass.put(name, scores[byClass.size()]));
        Double single = served.probability();
        return new Served(
                served.prediction(),
                single == null ? null : converted(single, served.prediction()),
                byClass,
                served.loss());
    }

    private double converted(double score, @Nullable String prediction) {
        return switch (scoreIs) {
            case PROBABILITY -> score;
            case PERCENT -> score / 100;
            case LOGIT -> 1 / (1 + Math.exp(-score));
            case CONFIDENCE -> {
                if (prediction == null) {
                    throw new UnusableRecord(
                            UnusableRecord.Reason.MISSING_FIELD,
                            "a confidence needs the class that was predicted (name its field with --prediction)");
                }
                yield Values.standsFor(prediction, positiveClass) ? score : 1 - score;
            }
        };
    }

    private static boolean isNan(JsonNode value) {
        if (value.isContainerNode()) {
            return value.valueStream().anyMatch(ServedReader::isNan);
        }
        return value.isTextual()
                ? Names.strip(value.textValue()).equalsIgnoreCase("nan")
                : value.isFloatingPointNumber() && Double.isNaN(value.doubleValue());
    }
}
