package dev.ville.report.result;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.RiskClaim;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Weights;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A posterior that was trained on a data set, with its bound.
 *
 * @param evidence the scores of the covered rows, or of one row of each covered group
 * @param priorN the number of rows, or of groups, that the prior learned from
 * @param isDrawn whether the weights are one draw from the posterior, whose ln dQ/dP takes the place of KL
 */
public record Certified(
        Model model,
        Weights weights,
        LossSettings loss,
        double delta,
        RiskClaim claim,
        Evidence evidence,
        int priorN,
        Audit audit,
        Provenance provenance,
        boolean isDrawn) {
    /** Where the loss is cut off: at its clip, or else at max-loss, since a certificate can leave out no row. */
    public static @Nullable Double clip(LossSettings loss) {
        Double clip = new LimitedLoss(loss).clip();
        return clip == null ? loss.maxLoss() : clip;
    }

    public @Nullable Double clip() {
        return clip(loss);
    }

    public double bound() {
        return claim.upper(evidence.n(), evidence.mean(), evidence.squaredGradient(), delta);
    }

    /** The lower side of the bound {@code variation}, at a δ of its own; NaN under any other bound. */
    public double variationLower() {
        return claim.inequality() == Inequality.VARIATION
                ? claim.base().variationLower(evidence.n(), evidence.mean(), delta)
                : Double.NaN;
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

    /** Whether the test rows prove a risk above the bound. */
    public boolean isRefuted() {
        return audit.test().lower() > bound();
    }

    public Caveats caveats() {
        return new Caveats(this);
    }
}
