package dev.ville.model.loss;

import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** −ln p of the label. By default it is clipped where p falls under one in a thousand. */
public final class LogLoss implements TrainableLoss {
    private static final double DEFAULT_CLIP = Math.log(1000);

    private final LossSettings settings;

    LogLoss(LossSettings settings) {
        this.settings = settings;
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        if (label == null || !served.hasProbability()) {
            return Double.NaN;
        }
        // A probability of 0 counts as the least positive double, so that the worst sample is never the one left out.
        return Math.max(0, -Math.log(Math.max(Double.MIN_VALUE, Probabilities.ofLabel(served, label, settings))));
    }

    @Override
    public Input input() {
        return Input.PROBABILITY;
    }

    @Override
    public Double defaultClip() {
        return DEFAULT_CLIP;
    }

    @Override
    public double of(double[] scores, double target) {
        return Math.max(0, Probabilities.logNormaliser(scores, 1) - scores[(int) target]);
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        Probabilities.softmax(scores, 1, into);
        into[(int) target] -= 1;
    }
}
