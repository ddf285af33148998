package dev.ville.model.loss;

/**
 * A loss that also applies to the scores of a model that Ville trains. For classes there is one score per class, a
 * logit, and the target is the label's place among them. For regression the one score is the prediction.
 */
public sealed interface TrainableLoss extends Loss permits ZeroOneLoss, BrierLoss, LogLoss, MarginLoss, RegressionLoss {
    double of(double[] scores, double target);

    /** Writes the gradient in the scores: of the loss itself, or of a smooth stand-in where the loss is flat. */
    void gradient(double[] scores, double target, double[] into);
}
