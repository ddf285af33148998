package dev.ville.model;

import dev.ville.bounds.LossRange;
import org.jspecify.annotations.Nullable;

/** A way to measure a model's output against a label. {@link LossSettings} applies the user's limits to it. */
public sealed interface Loss permits GivenLoss, TrainableLoss {
    /**
     * The loss of the served model, before any clipping; NaN if the sample lacks what the loss needs.
     *
     * @throws UnusableRecord if a value makes no sense for this loss
     */
    double measure(Served served, @Nullable String label);

    /** The fields that {@link #measure} needs, for messages. */
    String needs();

    /** The range without the user's limits. */
    default LossRange naturalRange() {
        return new LossRange.Unbounded(null);
    }

    /** Where the loss is clipped if the user sets no limit. */
    default @Nullable Double defaultClip() {
        return null;
    }
}
