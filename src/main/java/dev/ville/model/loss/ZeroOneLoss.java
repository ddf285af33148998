package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import org.jspecify.annotations.Nullable;

/** 1 for a wrong class and 0 for the right one. Its risk is the error rate. */
final class ZeroOneLoss implements TrainableLoss {
    /** Training follows 1 − softmax(SHARPNESS · scores), which is close to the step and still has a slope. */
    static final double SHARPNESS = 4;

    private final LossSettings settings;

    ZeroOneLoss(LossSettings settings) {
        this.settings = settings;
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        String predicted = served.predictedClass();
        if (label != null && predicted != null) {
            return predicted.equals(label) ? 0 : 1;
        }
        if (label != null && served.probability() != null) {
            return settings.predictsFocus(served) == settings.isPositive("label", label) ? 0 : 1;
        }
        Double given = served.loss();
        if (given != null && given != 0 && given != 1) {
            throw UnusableRecord.invalid("loss", given, "0 or 1 under zero-one; for other values use --loss given");
        }
        return given == null ? Double.NaN : given;
    }

    @Override
    public boolean isGivenBy(Served served) {
        return served.loss() != null;
    }

    @Override
    public Input input() {
        return Input.CLASS;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Binary();
    }

    @Override
    public double of(double[] scores, double target) {
        return Probabilities.highest(scores) == (int) target ? 0 : 1;
    }

    @Override
    public boolean isStep() {
        return true;
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        Probabilities.softmax(scores, SHARPNESS, into);
        double right = into[(int) target];
        for (int k = 0; k < scores.length; k++) {
            into[k] = SHARPNESS * right * (into[k] - (k == (int) target ? 1 : 0));
        }
    }
}
