package dev.ville.report;

import dev.ville.bounds.Guarantee;
import dev.ville.bounds.RiskClaim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An active posterior's figures. All but the deployed ones are about the randomised predictor, on the covered samples.
 *
 * @param n the number of covered samples
 * @param deployedN the number of samples since activation, on which the mean weights are measured
 * @param flatness c_P · E‖∇ℓ‖²
 * @param qsbRatio Σ Err² / Σ Err
 * @param clip where its losses are cut off; under max-loss too, which promises nothing of a posterior
 * @param objective null if training minimised the certificate
 */
public record PosteriorReport(
        long version,
        long n,
        double kl,
        double mean,
        double quadraticVariation,
        double predictableVariation,
        double variationUpper,
        double certificate,
        long deployedN,
        double deployedMean,
        double deployedUpper,
        double flatness,
        double qsbRatio,
        @Nullable Double clip,
        @Nullable Objective objective,
        TrialReport trial) {
    /** The bound that training minimised, over n samples. It drives no state and no alert. */
    public record Objective(String name, Guarantee guarantee, List<String> assumes, long n, double upper) {
        public Objective(RiskClaim claim, long n, double upper) {
            this(claim.label(), claim.guarantee(), claim.assumes(), n, upper);
        }
    }
}
