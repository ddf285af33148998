package dev.ville.bounds;

/**
 * The terms of an {@link Inequality} that training fixes. They are about a loss scaled to [0, 1], a posterior ρ, a prior
 * π and an intermediate distribution η. A term that the inequality does not use is 0.
 *
 * @param divergence of η from π, of the kind that the inequality names; ln K for a class of K models
 * @param distance an upper bound on the Wasserstein distance from ρ to η
 * @param lipschitz the loss's Lipschitz constant in the weights; for the W₂ bound, that of the gap's gradient
 * @param searched the Rademacher supremum of Theorem 6.1 as a search found it; NaN if the loss's own constant is used
 * @param poincare c_P, the posterior's Poincaré constant
 * @param qsb C, in E Err² ≤ C · E Err
 * @param gradientGap the diameter times E‖∇R − ∇R̂‖
 */
public record Complexity(
        double divergence,
        double distance,
        double lipschitz,
        double searched,
        double poincare,
        double qsb,
        double gradientGap) {
    public Complexity {
        double[] terms = {divergence, distance, lipschitz, Double.isNaN(searched) ? 0 : searched, poincare, gradientGap
        };
        for (double term : terms) {
            if (!(term >= 0 && Double.isFinite(term) && qsb > 0 && qsb <= 1)) {
                throw new IllegalArgumentException("a term of the bound is not finite, or is out of range");
            }
        }
    }

    public static Complexity of(double divergence) {
        return new Complexity(divergence, 0, 0, Double.NaN, 0, 1, 0);
    }

    public Complexity at(double newDivergence, double newDistance) {
        return new Complexity(newDivergence, newDistance, lipschitz, searched, poincare, qsb, gradientGap);
    }

    public Complexity withLipschitz(double newLipschitz, double newSearched) {
        return new Complexity(divergence, distance, newLipschitz, newSearched, poincare, qsb, gradientGap);
    }

    public Complexity withFlatness(double newPoincare, double newQsb) {
        return new Complexity(divergence, distance, lipschitz, searched, newPoincare, newQsb, gradientGap);
    }

    public Complexity withGradientGap(double newGap) {
        return new Complexity(divergence, distance, lipschitz, searched, poincare, qsb, newGap);
    }

    public boolean isSearched() {
        return !Double.isNaN(searched);
    }

    /** The Lipschitz constant of the gap |R − R̂| over n samples: twice the loss's, or else Theorem 6.1's. */
    public double gapLipschitz(double n, double delta) {
        return isSearched() ? 2 * searched + 3 * lipschitz * Math.sqrt(2 * Math.log(4 / delta) / n) : 2 * lipschitz;
    }
}
