package dev.ville.report;

import dev.ville.bounds.Claim;
import dev.ville.model.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Weights;
import java.util.Map;

/**
 * A posterior that was trained on a data set, with its bound.
 *
 * @param evidence the scores of the covered rows
 * @param priorN the number of rows that the prior learned from
 * @param provenance notes on what made the posterior, for people
 */
public record Certified(
        Model model,
        Weights weights,
        LossSettings loss,
        double delta,
        Claim claim,
        Evidence evidence,
        int priorN,
        Test test,
        Map<String, String> provenance) {
    /** The mean loss on the test rows, of the posterior and of its mean weights; NaN if there are none. */
    public record Test(int n, double risk, double deployedRisk) {}

    public double bound() {
        return claim.upper(evidence.n(), evidence.mean(), evidence.squaredGradient(), delta);
    }

    /** KL(η‖π) where the bound has that term, else the posterior's own; infinite if there is neither. */
    public double kl() {
        return switch (claim.inequality()) {
            case AMIT, REVERSE_KL, HELLINGER, TOTAL_VARIATION, GRADIENT_LIPSCHITZ -> weights.kl();
            default -> claim.terms().divergence();
        };
    }

    public Map<String, Double> parts() {
        return claim.parts(evidence.n(), evidence.mean(), evidence.squaredGradient(), delta);
    }

    /** Whether the bound says no more than the loss's own limit does. */
    public boolean isVacuous() {
        return bound() >= Claim.unit(claim.range());
    }
}
