package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import org.jspecify.annotations.Nullable;

/** A way to measure a model's output against a label. {@link LossSettings} applies the user's limits to it. */
public sealed interface Loss permits GivenLoss, OneAgainstRest, RelativeLoss, ToleranceLoss, TrainableLoss {
    /**
     * The loss of the served model, before any clipping; NaN if the sample lacks what the loss needs.
     *
     * @throws UnusableRecord if a value makes no sense for this loss
     */
    double measure(Served served, @Nullable String label);

    /** What the loss reads of a served model's output. */
    enum Input {
        CLASS("a prediction or a probability (name its field with --prediction or --probability)"),
        PROBABILITY("a probability (name its field with --probability)"),
        NUMBER("a prediction (name its field with --prediction)"),
        LOSS("a loss (name its field with --loss-field)");

        private final String description;

        Input(String description) {
            this.description = description;
        }

        /** Whether the labels are classes. */
        public boolean isOfClasses() {
            return this == CLASS || this == PROBABILITY;
        }

        public String description() {
            return description;
        }
    }

    Input input();

    /** Whether the output holds what the loss reads. */
    default boolean reads(Served served) {
        return switch (input()) {
            case CLASS -> served.prediction() != null || served.hasProbability();
            case PROBABILITY -> served.hasProbability();
            case NUMBER -> served.prediction() != null;
            case LOSS -> served.loss() != null;
        };
    }

    /** Whether the output holds the loss itself, and so needs no label. */
    default boolean isGivenBy(Served served) {
        return false;
    }

    /** Whether the sample belongs to the series; without a label, whether it might. */
    default boolean applies(Served served, @Nullable String label) {
        return true;
    }

    /** Whether several models' series hold the same samples, and so can be compared. */
    default boolean appliesToAllModelsAlike() {
        return true;
    }

    /** Refuses probabilities that are none, if the loss reads them. The likeliest class follows from any scores. */
    default void check(Served served) {
        if (input() == Input.PROBABILITY
                || (input() == Input.CLASS
                        && served.prediction() == null
                        && served.probabilities().isEmpty())) {
            Probabilities.check(served);
        }
    }

    /** The range without the user's limits. */
    default LossRange naturalRange() {
        return new LossRange.Unbounded(null);
    }

    /** Where the loss is clipped if the user sets no limit. */
    default @Nullable Double defaultClip() {
        return null;
    }
}
