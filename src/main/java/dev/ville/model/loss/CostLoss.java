package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One price for a false negative, and one for a false positive. A trained model predicts the class of its highest score,
 * so the prices are in its weights. Training follows the expected price under the same softmax as for zero-one loss.
 *
 * @param inFocus for each of a trained model's classes, whether it is the positive one
 */
record CostLoss(LossSettings settings, List<Boolean> inFocus) implements OneAgainstRest, TrainableLoss {
    CostLoss(LossSettings settings) {
        this(settings, List.of(false, true));
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        return priced(
                settings,
                served,
                label,
                settings.terms().falseNegative(),
                settings.terms().falsePositive());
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

    @Override
    public TrainableLoss over(List<String> classes) {
        List<Boolean> flags =
                classes.stream().map(name -> settings.isInFocus("label", name)).toList();
        if (!flags.contains(true) || !flags.contains(false)) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD,
                    "the loss cost needs samples of the positive class, "
                            + UnusableRecord.quote(settings.bothClasses().get(0))
                            + ", and of another, and the classes are "
                            + UnusableRecord.quote(String.join(", ", classes)));
        }
        return new CostLoss(settings, flags);
    }

    @Override
    public boolean isStep() {
        return true;
    }

    @Override
    public double stake(double target) {
        return inFocus.get((int) target)
                ? settings.terms().falseNegative()
                : settings.terms().falsePositive();
    }

    @Override
    public double of(double[] scores, double target) {
        return price(Probabilities.highest(scores), target);
    }

    private double price(int predicted, double target) {
        return inFocus.get(predicted).equals(inFocus.get((int) target)) ? 0 : stake(target);
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        Probabilities.softmax(scores, ZeroOneLoss.SHARPNESS, into);
        double expected = 0;
        for (int k = 0; k < scores.length; k++) {
            expected += into[k] * price(k, target);
        }
        for (int k = 0; k < scores.length; k++) {
            into[k] *= ZeroOneLoss.SHARPNESS * (price(k, target) - expected);
        }
    }
}
