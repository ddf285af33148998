package dev.ville.model.posterior;

import dev.ville.model.Feature;
import dev.ville.model.Served;
import dev.ville.model.Values;
import dev.ville.model.loss.LossSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The served model's output as further features, for {@code use-served}. Only what is known before the label may go in, so
 * a loss that the user gives never does, and neither does whether the output suited the label.
 */
public final class ServedInputs {
    private static final String PREDICTION = "served_prediction";
    private static final String PROBABILITY = "served_probability";

    private ServedInputs() {}

    public static boolean isOne(String name) {
        return isPrediction(name) || isProbability(name);
    }

    public static boolean isPrediction(String name) {
        return name.equals(PREDICTION);
    }

    public static boolean isProbability(String name) {
        return name.equals(PROBABILITY) || name.startsWith(PROBABILITY + "_");
    }

    /** The features, with the output in place of any that have these names. */
    public static Map<String, Feature> added(Map<String, Feature> features, Served output, LossSettings loss) {
        Map<String, Feature> all = new LinkedHashMap<>(removed(features));
        String prediction = output.predictedClass();
        if (prediction != null && loss.unlimited().input().isOfClasses()) {
            // A monitor respells t and f to suit the label, so their spelling could give the label away.
            all.put(PREDICTION, new Feature.Category(Values.asBit(prediction)));
        } else if (prediction != null) {
            put(PREDICTION, Values.number(prediction), all);
        }
        put(PROBABILITY, Objects.requireNonNullElse(output.probability(), Double.NaN), all);
        output.probabilities().forEach((name, probability) -> put(PROBABILITY + "_" + name, probability, all));
        return all;
    }

    public static Map<String, Feature> removed(Map<String, Feature> features) {
        if (features.keySet().stream().noneMatch(ServedInputs::isOne)) {
            return features;
        }
        Map<String, Feature> rest = new LinkedHashMap<>(features);
        rest.keySet().removeIf(ServedInputs::isOne);
        return rest;
    }

    private static void put(String name, double value, Map<String, Feature> into) {
        if (Double.isFinite(value)) {
            into.put(name, new Feature.Numeric(value));
        }
    }
}
