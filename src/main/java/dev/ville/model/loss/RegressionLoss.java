package dev.ville.model.loss;

import dev.ville.model.Served;
import dev.ville.model.Values;
import org.jspecify.annotations.Nullable;

/** The error between two numbers, absolute or squared. */
public enum RegressionLoss implements TrainableLoss {
    ABSOLUTE,
    SQUARED;

    @Override
    public double measure(Served served, @Nullable String label) {
        double predicted = served.prediction() == null ? Double.NaN : Values.finite("prediction", served.prediction());
        return ofError(predicted - (label == null ? Double.NaN : Values.finite("label", label)));
    }

    @Override
    public Input input() {
        return Input.NUMBER;
    }

    @Override
    public double of(double[] scores, double target) {
        return ofError(scores[0] - target);
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        double error = scores[0] - target;
        into[0] = this == SQUARED ? 2 * error : Math.signum(error);
    }

    private double ofError(double error) {
        return this == SQUARED ? error * error : Math.abs(error);
    }
}
