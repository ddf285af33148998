package dev.ville.engine.series;

import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import org.jspecify.annotations.Nullable;

/**
 * What one model's output comes to on one sample.
 *
 * @param served whether the output holds what the loss needs
 * @param applies whether the sample meets the loss's condition; without a label, whether it might
 * @param loss before clipping; NaN if the label or the output is lacking
 * @param fault why an output that the model did give cannot be used, or null
 */
public record Score(
        Served output,
        boolean served,
        boolean applies,
        double loss,
        @Nullable UnusableRecord fault) {

    /** Whether the model gave anything. */
    public boolean asked() {
        return served || fault != null;
    }

    public boolean hasLoss() {
        return fault == null && !Double.isNaN(loss);
    }

    /** Whether its loss is known, and refused for its size. */
    public boolean isTooLarge() {
        return fault != null && !Double.isNaN(loss);
    }

    public Served usableOutput() {
        return served ? output : Served.NOTHING;
    }
}
