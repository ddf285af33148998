package dev.ville.bounds;

import java.util.function.DoubleBinaryOperator;

/** The bounds as their formulas read, inverted by 100 bisections: the oracle for the fast solver. */
public final class Bisection {
    private Bisection() {}

    public static double bernoulli(double n, double total, double delta, double kl) {
        return solve((rate, r) -> -rate * total - n * Math.log1p(r * Math.expm1(-rate)), kl - Math.log(delta));
    }

    public static double bernstein(double n, double total, double variation, double delta, double kl) {
        return solve(
                (rate, r) -> {
                    double b = rate / (1 + rate);
                    return b * (n * r - total) + (b + Math.log1p(-b)) * variation;
                },
                kl - Math.log(delta));
    }

    static double secondMoment(double n, double total, double limit, double delta, double kl) {
        return limit * solve((rate, r) -> rate * (n * r - total / limit) - n * rate * rate / 2, kl - Math.log(delta));
    }

    private static double solve(DoubleBinaryOperator logWealth, double budget) {
        if (logMean(logWealth, 1) <= budget) {
            return 1;
        }
        double low = 0;
        double high = 1;
        for (int i = 0; i < 100; i++) {
            double middle = (low + high) / 2;
            if (logMean(logWealth, middle) <= budget) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }

    private static double logMean(DoubleBinaryOperator logWealth, double risk) {
        double[] terms = new double[16];
        double top = Double.NEGATIVE_INFINITY;
        for (int k = 1; k <= 16; k++) {
            terms[k - 1] = logWealth.applyAsDouble(Math.scalb(1.0, 3 - k), risk);
            top = Math.max(top, terms[k - 1]);
        }
        double sum = 0;
        for (double term : terms) {
            sum += Math.exp(term - top);
        }
        return top + Math.log(sum / 16);
    }
}
