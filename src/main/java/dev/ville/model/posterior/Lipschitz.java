package dev.ville.model.posterior;

import dev.ville.bounds.Claim;
import dev.ville.model.loss.BrierLoss;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LogLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.MarginLoss;
import dev.ville.model.loss.RegressionLoss;
import dev.ville.model.loss.TrainableLoss;

/** How fast a trainable loss, clipped and in units of its limit, can change. */
public final class Lipschitz {
    private Lipschitz() {}

    /** Whether the loss is Lipschitz in the outputs at all. Zero-one loss and an unclipped squared error are not. */
    public static boolean exists(LossSettings settings) {
        return Double.isFinite(inScores(settings));
    }

    /** The constant in the model's outputs, under the Euclidean norm. */
    public static double inOutputs(LossSettings settings, Target target) {
        if (settings.unlimited() instanceof MarginLoss && target.outputs() == 1) {
            // Of two classes with one output, the loss is max(0, 1 ∓ α · output) / 2.
            return inScores(settings) / 2;
        }
        return inScores(settings)
                * (target instanceof Target.Quantity quantity
                        ? quantity.scaling().scale()
                        : 1);
    }

    /**
     * The constant in the weights, for inputs of at most this norm, the constant input included. It is proven for a
     * linear model. A network's (Lemma D.1) holds only while each weight matrix has a Frobenius norm of at most 1.
     */
    public static double inWeights(LossSettings settings, Model model, double inputNorm) {
        double network = model.depth() == 0 ? 1 : Math.sqrt(model.depth() + 2.0);
        return inOutputs(settings, model.target()) * inputNorm * network;
    }

    /** Whether the gradient in the weights is Lipschitz too. Only Brier loss has neither a kink nor a clip. */
    public static boolean hasSmoothGradient(LossSettings settings, int depth) {
        return depth == 0 && settings.unlimited() instanceof BrierLoss;
    }

    /**
     * That constant, for inputs of at most this norm. With one output the loss is p², whose second derivative
     * 2p²(1 − p)(2 − 3p) stays within ±0.1541. Otherwise the Hessian's form in v is ‖Jv‖² ≤ ‖v‖²/4, for the softmax's
     * Jacobian J, plus the covariance under p of p − y and (v − E v)², which is at most 2 Var v ≤ ‖v‖².
     */
    public static double ofGradient(Target target, double inputNorm) {
        return (target.outputs() == 1 ? 0.1541 : 1.25) * inputNorm * inputNorm;
    }

    private static double inScores(LossSettings settings) {
        var limits = new LimitedLoss(settings);
        TrainableLoss loss = limits.trainable();
        double slope = Double.POSITIVE_INFINITY;
        if (loss instanceof MarginLoss) {
            slope = settings.alpha();
        } else if (loss instanceof LogLoss) {
            // The gradient is p − y.
            slope = Math.sqrt(2);
        } else if (loss instanceof BrierLoss) {
            // The gradient is p − y times the softmax's Jacobian, whose norm is at most ½.
            slope = Math.sqrt(2) / 2;
        } else if (loss == RegressionLoss.ABSOLUTE) {
            slope = 1;
        } else if (loss == RegressionLoss.SQUARED) {
            slope = 2 * Math.sqrt(limits.range().max());
        }
        return slope / Claim.unit(limits.range());
    }
}
