package dev.ville.model.loss;

import java.util.List;

/**
 * A loss that also applies to the scores of a model that Ville trains. For classes there is one score per class, a
 * logit, and the target is the label's place among them. For regression the one score is the prediction.
 */
public sealed interface TrainableLoss extends Loss
        permits ZeroOneLoss, CostLoss, BrierLoss, LogLoss, MarginLoss, RegressionLoss {
    double of(double[] scores, double target);

    /** Writes the gradient in the scores: of the loss itself, or of a smooth stand-in where the loss is flat. */
    void gradient(double[] scores, double target, double[] into);

    /**
     * The loss for scores of these classes, in this order.
     *
     * @throws dev.ville.model.UnusableRecord if the loss cannot tell what one of them is
     */
    default TrainableLoss over(List<String> classes) {
        return this;
    }

    /** Whether it depends on the scores only through the class that has the highest. */
    default boolean isStep() {
        return false;
    }

    /** How much a sample with this target matters, against others. */
    default double stake(double target) {
        return 1;
    }
}
