package dev.ville.bounds;

import org.apache.commons.numbers.gamma.GammaRatio;
import org.apache.commons.numbers.gamma.RegularizedGamma;

/**
 * Divergences and distances between Q = N(a, variance · I) and P = N(b, otherVariance · I).
 *
 * @param squaredShift ‖a − b‖²
 */
public record GaussianPair(int dimension, double squaredShift, double variance, double otherVariance) {
    /** KL(Q‖P). */
    public double kl() {
        double logRatio = Math.log(variance / otherVariance);
        return (dimension * Math.max(0, Math.expm1(logRatio) - logRatio) + squaredShift / otherVariance) / 2;
    }

    /** KL(P‖Q). */
    public double reverseKl() {
        return new GaussianPair(dimension, squaredShift, otherVariance, variance).kl();
    }

    /** H² = ∫ (√q − √p)² = 2 (1 − BC), which lies in [0, 2]. */
    public double squaredHellinger() {
        return -2 * Math.expm1(logAffinity());
    }

    /** An upper bound on the total variation: the lesser of Pinsker's √(KL/2) and Le Cam's √(1 − BC²). */
    public double totalVariation() {
        return Math.sqrt(Math.min(kl() / 2, -Math.expm1(2 * logAffinity())));
    }

    /** W₂, which bounds W₁. Either variance may be 0. */
    public double wasserstein() {
        double spread = Math.sqrt(variance) - Math.sqrt(otherVariance);
        return Math.sqrt(squaredShift + dimension * spread * spread);
    }

    /** ln BC, with the Bhattacharyya coefficient BC = ∫ √(q p). */
    private double logAffinity() {
        double gap = (variance - otherVariance) / (variance + otherVariance);
        return dimension * Math.log1p(-gap * gap) / 4 - squaredShift / (4 * (variance + otherVariance));
    }

    /** E‖z‖ for a standard Gaussian z: √2 Γ((d + 1)/2) / Γ(d/2). It is W₁ from that Gaussian to its centre. */
    public static double meanNorm(int dimension) {
        return Math.sqrt(2) / GammaRatio.delta(dimension / 2.0, 0.5);
    }

    /**
     * √d · E|√(p/u) − 1| with u ~ χ²(p), which bounds W₁ between a Student law with p > 1 degrees of freedom and the
     * Gaussian of the same centre and unit scale.
     */
    public static double studentDistance(double degrees, int dimension) {
        double half = degrees / 2;
        double meanScale = Math.sqrt(half) * GammaRatio.delta(half - 0.5, 0.5);
        double shortfall =
                RegularizedGamma.Q.value(half, half) - meanScale * RegularizedGamma.Q.value(half - 0.5, half);
        return Math.sqrt(dimension) * (meanScale - 1 + 2 * shortfall);
    }

    /**
     * d ln(d) (2 − α) ln(1/(2 − α)). Up to a constant that is not explicit, it bounds W₁ between the stationary laws of
     * a diffusion with α-stable noise and with Gaussian noise.
     */
    public static double stableDistance(double tailIndex, int dimension) {
        return tailIndex == 2 ? 0 : -dimension * Math.log(dimension) * (2 - tailIndex) * Math.log(2 - tailIndex);
    }
}
