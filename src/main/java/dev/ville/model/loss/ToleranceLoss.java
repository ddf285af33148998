package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** 1 for an error that exceeds the tolerance, and else 0. */
record ToleranceLoss(double tolerance) implements Loss {
    @Override
    public double measure(Served served, @Nullable String label) {
        double error = RegressionLoss.ABSOLUTE.measure(served, label);
        if (label == null || served.prediction() == null) {
            return Double.NaN;
        }
        // In binary, 1.1 − 1 is more than 0.1.
        boolean near = Math.abs(error - tolerance) <= 4 * Math.ulp(Math.abs(Values.number(label)) + tolerance);
        boolean exceeds = near
                ? new BigDecimal(served.prediction())
                                .subtract(new BigDecimal(label))
                                .abs()
                                .compareTo(BigDecimal.valueOf(tolerance))
                        > 0
                : error > tolerance;
        return exceeds ? 1 : 0;
    }

    @Override
    public Input input() {
        return Input.NUMBER;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Binary();
    }
}
