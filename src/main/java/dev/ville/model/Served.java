package dev.ville.model;

import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sample says of the user's own model.
 *
 * @param prediction a class or a number, in {@linkplain Values#canonical canonical} spelling
 * @param probability that of the positive class, for a model with two classes
 * @param probabilities one for each class; empty if there are none
 * @param loss a loss that the user worked out
 * @param fault null unless the output could not be read
 */
public record Served(
        @Nullable String prediction,
        @Nullable Double probability,
        Map<String, Double> probabilities,
        @Nullable Double loss,
        @Nullable Fault fault) {

    /** Why a model that was asked has no output. */
    public record Fault(UnusableRecord.Reason reason, String detail) {
        public UnusableRecord refusal() {
            return new UnusableRecord(reason, detail);
        }
    }

    /** A model that was not asked. */
    public static final Served NOTHING = new Served(null, null, Map.of(), null);

    public Served(
            @Nullable String prediction,
            @Nullable Double probability,
            Map<String, Double> probabilities,
            @Nullable Double loss) {
        this(prediction, probability, probabilities, loss, null);
    }

    public static Served unusable(UnusableRecord why) {
        return new Served(null, null, Map.of(), null, new Fault(why.reason(), why.detail()));
    }

    public static Served ofPrediction(String prediction) {
        return new Served(prediction, null, Map.of(), null);
    }

    public static Served ofLoss(double loss) {
        return new Served(null, null, Map.of(), loss);
    }

    public Served withPrediction(@Nullable String other) {
        return new Served(other, probability, probabilities, loss, fault);
    }

    /** The prediction, or else the likeliest of the classes that each have a probability. */
    public @Nullable String predictedClass() {
        return prediction != null || probabilities.isEmpty()
                ? prediction
                : Collections.max(probabilities.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
    }

    /** Whether the model was not asked. */
    public boolean isNothing() {
        return prediction == null && !hasProbability() && loss == null && fault == null;
    }

    public boolean hasProbability() {
        return probability != null || !probabilities.isEmpty();
    }
}
