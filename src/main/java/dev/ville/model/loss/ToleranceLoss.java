package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** 1 for an error that exceeds the tolerance, and else 0. */
record ToleranceLoss(double tolerance) implements Loss {
    @Override
    public double measure(Served served, @Nullable String label) {
        double error = RegressionLoss.ABSOLUTE.measure(served, label);
        return Double.isNaN(error) ? error : error > tolerance ? 1 : 0;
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
