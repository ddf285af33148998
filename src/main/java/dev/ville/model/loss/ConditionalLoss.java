package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** A zero-one loss for the positive class against the rest, on the samples that meet a condition. */
final class ConditionalLoss implements OneAgainstRest {
    enum Condition {
        /** The miss rate. */
        LABEL_POSITIVE,
        /** The false-positive rate. */
        LABEL_NEGATIVE,
        /** The false-discovery rate. */
        PREDICTED_POSITIVE,
        /** The rate behind F1. */
        EITHER_POSITIVE
    }

    private final LossSettings settings;
    private final Condition condition;

    ConditionalLoss(LossSettings settings, Condition condition) {
        this.settings = settings;
        this.condition = condition;
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        return priced(settings, served, label, 1, 1);
    }

    @Override
    public boolean applies(Served served, @Nullable String label) {
        if (condition == Condition.PREDICTED_POSITIVE) {
            return !reads(served) || settings.predictsFocus(served);
        }
        if (condition == Condition.EITHER_POSITIVE && (!reads(served) || settings.predictsFocus(served))) {
            return true;
        }
        return label == null || settings.isInFocus("label", label) == (condition != Condition.LABEL_NEGATIVE);
    }

    @Override
    public boolean appliesToAllModelsAlike() {
        return condition == Condition.LABEL_POSITIVE || condition == Condition.LABEL_NEGATIVE;
    }

    @Override
    public Input input() {
        return Input.CLASS;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Binary();
    }
}
