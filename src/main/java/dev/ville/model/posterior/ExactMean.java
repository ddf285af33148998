package dev.ville.model.posterior;

import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.MarginLoss;
import dev.ville.model.loss.TrainableLoss;
import org.apache.commons.numbers.gamma.Erfc;

/**
 * E_Q ℓ in closed form, for a linear model of two classes under Gaussian weights. Its one output is then N(m, s²). A loss
 * that depends on the predicted class alone costs its stake with chance Φ(−margin/s), and the clipped margin loss is a
 * difference of two normal partial expectations.
 */
public final class ExactMean {
    private final TrainableLoss loss;
    private final double alpha;
    private final double top;

    ExactMean(Model model, LimitedLoss limits) {
        if (!exists(model, limits.settings())) {
            throw new IllegalArgumentException("this model has no exact mean under the loss "
                    + limits.settings().name());
        }
        loss = model.target().loss(limits);
        alpha = limits.settings().alpha();
        top = limits.range().max();
    }

    /** Whether there is one under Gaussian weights. */
    public static boolean exists(Model model, LossSettings settings) {
        TrainableLoss loss = new LimitedLoss(settings).trainable();
        return model.depth() == 0
                && model.target() instanceof Target.Classes
                && model.target().outputs() == 1
                && (loss.isStep() || loss instanceof MarginLoss);
    }

    /** The mean of the clipped loss. */
    double of(double centre, double deviation, double target) {
        if (loss.isStep()) {
            return loss.stake(target) * above(margin(centre, target) / deviation);
        }
        double hinge = (1 - alpha * margin(centre, target)) / 2;
        double spread = alpha * deviation / 2;
        // Far above the cut the two terms are huge and nearly equal, so there the shortfall is worked out instead.
        double mean = hinge > top / 2
                ? top - (positivePart(top - hinge, spread) - positivePart(-hinge, spread))
                : positivePart(hinge, spread) - positivePart(hinge - top, spread);
        return Double.isNaN(mean) ? top : Math.max(0, Math.min(top, mean));
    }

    /** The chance that a draw has the top loss. */
    double atTop(double centre, double deviation, double target) {
        if (loss.isStep()) {
            return loss.stake(target) < top ? 0 : above(margin(centre, target) / deviation);
        }
        return above((margin(centre, target) + (2 * top - 1) / alpha) / deviation);
    }

    private static double margin(double centre, double target) {
        return target == 1 ? centre : -centre;
    }

    /** E max(0, X) for X ~ N(mean, deviation²). */
    private static double positivePart(double mean, double deviation) {
        double z = mean / deviation;
        return mean * above(-z) + deviation * StrictMath.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
    }

    /** 1 − Φ(z). An output that has overflowed counts as wrong. */
    private static double above(double z) {
        return Double.isNaN(z) ? 1 : Erfc.value(z / Math.sqrt(2)) / 2;
    }
}
