package dev.ville.bounds;

import java.util.Arrays;

/**
 * fₖ(r) = −ηₖ S − n ln(1 − r (1 − e^(−ηₖ))), valid for losses in [0, 1] and tight for losses in {0, 1}.
 *
 * <p>Series stand in for {@code log1p} and {@code expm1}, which are native calls on Java 17.
 */
final class BernoulliMixture extends Mixture {
    static final BernoulliMixture INSTANCE = new BernoulliMixture();

    /** 1 − e^(−η). */
    private static final double[] DROPS =
            Arrays.stream(Bets.RATES).map(rate -> -Math.expm1(-rate)).toArray();

    /** Below this, eight terms of either series are exact to rounding. */
    private static final double SMALL = 0x1p-7;

    private BernoulliMixture() {}

    @Override
    double logWealth(int k, double risk, double n, double total, double variation) {
        return n * minusLogOfOneMinus(risk * DROPS[k]) - Bets.RATES[k] * total;
    }

    @Override
    double slope(int k, double risk, double n) {
        return n * DROPS[k] / (1 - risk * DROPS[k]);
    }

    /** Walks downhill from the rate that the normal approximation favours, η² = 2 · level / (n p (1 − p)). */
    @Override
    double firstCrossing(double level, double n, double total, double variation) {
        double spread = Math.max(0, total * (n - total) / n);
        int guess = Math.getExponent(4 * level / spread) / 2 - Math.getExponent(Bets.RATES[0]);
        int best = Math.max(0, Math.min(Bets.COUNT - 1, guess));
        double least = crossing(best, level, n, total);
        for (int direction = -1; direction <= 1; direction += 2) {
            for (int k = best + direction; k >= 0 && k < Bets.COUNT; k += direction) {
                double crossing = crossing(k, level, n, total);
                if (crossing >= least) {
                    break;
                }
                least = crossing;
            }
        }
        return least;
    }

    private static double crossing(int k, double level, double n, double total) {
        return oneMinusExpOfMinus((level + Bets.RATES[k] * total) / n) / DROPS[k];
    }

    private static double minusLogOfOneMinus(double x) {
        if (x >= SMALL) {
            return -Math.log(1 - x);
        }
        double tail = 1.0 / 5 + x * (1.0 / 6 + x * (1.0 / 7 + x * (1.0 / 8)));
        return x * (1 + x * (1.0 / 2 + x * (1.0 / 3 + x * (1.0 / 4 + x * tail))));
    }

    private static double oneMinusExpOfMinus(double x) {
        if (x >= SMALL) {
            return 1 - Math.exp(-x);
        }
        double tail = 1.0 / 120 - x * (1.0 / 720 - x * (1.0 / 5040 - x * (1.0 / 40320)));
        return x * (1 - x * (1.0 / 2 - x * (1.0 / 6 - x * (1.0 / 24 - x * tail))));
    }
}
