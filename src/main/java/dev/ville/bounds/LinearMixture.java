package dev.ville.bounds;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** The families of the form fₖ(r) = aₖ (n r − S) − ψ(aₖ) V. */
final class LinearMixture extends Mixture {
    /** aₖ = bₖ and ψ(b) = −b − ln(1 − b), for losses in [0, 1] (Fan, Grama and Liu's inequality). */
    static final LinearMixture BERNSTEIN = new LinearMixture(Bets.FRACTIONS, b -> -b - Math.log1p(-b));

    /** aₖ = ηₖ, ψ(η) = η²/2 and V = n, for nonnegative losses whose second moment is at most 1. */
    static final LinearMixture SECOND_MOMENT = new LinearMixture(Bets.RATES, rate -> rate * rate / 2);

    private final double[] bets;
    private final double[] inverseBets;
    private final double[] penalties;

    private LinearMixture(double[] bets, DoubleUnaryOperator penalty) {
        this.bets = bets;
        this.inverseBets = Arrays.stream(bets).map(bet -> 1 / bet).toArray();
        this.penalties = Arrays.stream(bets).map(penalty).toArray();
    }

    @Override
    double logWealth(int k, double risk, double n, double total, double variation) {
        return bets[k] * (n * risk - total) - penalties[k] * variation;
    }

    @Override
    double slope(int k, double risk, double n) {
        return bets[k] * n;
    }

    @Override
    double firstCrossing(double level, double n, double total, double variation) {
        double gap = Double.POSITIVE_INFINITY;
        for (int k = 0; k < Bets.COUNT; k++) {
            gap = Math.min(gap, (level + penalties[k] * variation) * inverseBets[k]);
        }
        return (total + gap) / n;
    }

    /** How fast the root n r − S grows with V. */
    double gapSlope(double gap, double variation, double level) {
        double byVariation = 0;
        double byGap = 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            double exponent = bets[k] * gap - penalties[k] * variation - level;
            if (exponent > NEGLIGIBLE) {
                double term = Math.exp(exponent);
                byVariation += term * penalties[k];
                byGap += term * bets[k];
            }
        }
        return byVariation / byGap;
    }
}
