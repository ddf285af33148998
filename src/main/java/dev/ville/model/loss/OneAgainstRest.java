package dev.ville.model.loss;

import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** A loss that knows only two kinds of class: one, and all others. */
sealed interface OneAgainstRest extends Loss permits ConditionalLoss, CostLoss, Ranking {
    /** The price of the served model's answer; NaN if it or the label is lacking. Both are checked either way. */
    default double priced(
            LossSettings settings, Served served, @Nullable String label, double falseNegative, double falsePositive) {
        if (served.prediction() == null) {
            settings.requireOneOfTwo(served, label);
        }
        boolean predicted = reads(served) && settings.predictsFocus(served);
        boolean actual = label != null && settings.isInFocus("label", label);
        if (label == null || !reads(served)) {
            return Double.NaN;
        }
        return predicted == actual ? 0 : actual ? falseNegative : falsePositive;
    }
}
