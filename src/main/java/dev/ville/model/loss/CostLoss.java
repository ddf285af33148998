package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** One price for a false negative, and one for a false positive. */
record CostLoss(LossSettings settings) implements OneAgainstRest {
    @Override
    public double measure(Served served, @Nullable String label) {
        if (served.prediction() == null) {
            settings.requireOneOfTwo(served, label);
        }
        boolean predicted = reads(served) && settings.predictsFocus(served);
        boolean actual = label != null && settings.isInFocus("label", label);
        if (label == null || !reads(served)) {
            return Double.NaN;
        }
        if (predicted == actual) {
            return 0;
        }
        return actual ? settings.terms().falseNegative() : settings.terms().falsePositive();
    }

    @Override
    public Input input() {
        return Input.CLASS;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Bounded(
                Math.max(settings.terms().falseNegative(), settings.terms().falsePositive()));
    }
}
