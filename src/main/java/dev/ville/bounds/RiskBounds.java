package dev.ville.bounds;

import java.util.Arrays;

/**
 * Bounds on the risk, the average over n samples of each loss's expectation given the past. Each is wrong for
 * some n with probability at most δ, and assumes neither independent nor stationary data.
 *
 * <p>In every method {@code total} is S, the sum of the losses, and {@code kl} is KL(Q‖P) of a posterior from a prior
 * that was fixed beforehand, or 0 for a single model. {@link RiskSeries} keeps the sums for you.
 */
public final class RiskBounds {
    private static final double[] INVERSE_RATES =
            Arrays.stream(Bets.RATES).map(rate -> 1 / rate).toArray();

    /** 1/(1 − λ/2), for the rates that leave it positive. */
    private static final double[] GAINS = Arrays.stream(Bets.RATES)
            .filter(rate -> rate < 2)
            .map(rate -> 1 / (1 - rate / 2))
            .toArray();

    private RiskBounds() {}

    /** For losses in [0, 1]; the tightest for losses in {0, 1}. */
    public static double bernoulliUpper(double n, double total, double delta, double kl) {
        requireSums(n, total, 0);
        return BernoulliMixture.INSTANCE.upper(n, total, 0, budget(delta, kl));
    }

    /**
     * For losses in [0, 1].
     *
     * @param variation V = Σ (ℓₜ − cₜ)², where each centre cₜ lies in [0, 1] and was known before ℓₜ
     */
    public static double bernsteinUpper(double n, double total, double variation, double delta, double kl) {
        requireSums(n, total, variation);
        return LinearMixture.BERNSTEIN.upper(n, total, variation, budget(delta, kl));
    }

    /** For nonnegative losses whose second moment, given the past, averages at most {@code rmsLimit}². */
    public static double secondMomentUpper(double n, double total, double rmsLimit, double delta, double kl) {
        requireSums(n, total, 0);
        requirePositive("rms-limit", rmsLimit);
        return rmsLimit * LinearMixture.SECOND_MOMENT.upper(n, total / rmsLimit, n, budget(delta, kl));
    }

    /**
     * The upper side of the [M] + ⟨M⟩ bound (Haddouche and Guedj, 2023) for losses in [0, 1], wrong with probability
     * δ/2. Neither variation can be observed, and estimates would void the bound; their sum is at most S₂ + n · risk.
     *
     * @param squares S₂, the sum of the squared losses
     */
    public static double variationUpper(double n, double total, double squares, double delta, double kl) {
        requireSums(n, total, squares);
        double budget = budget(delta / 2, kl) + Bets.LOG_COUNT;
        double least = n;
        for (int k = 0; k < GAINS.length; k++) {
            double bound = (total + budget * INVERSE_RATES[k] + Bets.RATES[k] / 2 * squares) * GAINS[k];
            least = bound < least ? bound : least;
        }
        return least / n;
    }

    /** The same bound for unbounded losses under an {@code rmsLimit} σ, where [M] + ⟨M⟩ ≤ S₂ + n σ². */
    public static double variationUpper(
            double n, double total, double squares, double rmsLimit, double delta, double kl) {
        requireSums(n, total, squares);
        requirePositive("rms-limit", rmsLimit);
        double budget = budget(delta / 2, kl) + Bets.LOG_COUNT;
        double variations = squares / rmsLimit / rmsLimit + n;
        double least = 1;
        for (double rate : Bets.RATES) {
            least = Math.min(least, (total / rmsLimit + budget / rate + rate * variations / 2) / n);
        }
        return rmsLimit * least;
    }

    /**
     * The lower side of the [M] + ⟨M⟩ bound for losses in [0, 1], wrong with probability δ/2. With the upper side it
     * makes an interval at δ. For a posterior, both sums are averages over it, and a sampled S will not do.
     */
    public static double variationLower(double n, double total, double squares, double delta, double kl) {
        requireSums(n, total, squares);
        double budget = budget(delta / 2, kl) + Bets.LOG_COUNT;
        // The best bet is found without a division, and only its bound takes one.
        double greatest = 0;
        double divisor = 1;
        for (int k = 0; k < GAINS.length; k++) {
            double half = Bets.RATES[k] / 2;
            double dividend = total - budget * INVERSE_RATES[k] - half * squares;
            if (dividend * divisor > greatest * (1 + half)) {
                greatest = dividend;
                divisor = 1 + half;
            }
        }
        return greatest / divisor / n;
    }

    /** The same for unbounded losses under an {@code rmsLimit} σ. */
    public static double variationLower(
            double n, double total, double squares, double rmsLimit, double delta, double kl) {
        requireSums(n, total, squares);
        requirePositive("rms-limit", rmsLimit);
        double budget = budget(delta / 2, kl) + Bets.LOG_COUNT;
        double variations = squares / rmsLimit / rmsLimit + n;
        double greatest = 0;
        for (double rate : Bets.RATES) {
            greatest = Math.max(greatest, total / rmsLimit - budget / rate - rate * variations / 2);
        }
        return rmsLimit * greatest / n;
    }

    /**
     * Catoni's bound, S/n + (KL + ln(1/δ))/λ + λσ²/2n, for losses of any sign and size that are σ-subgaussian given the
     * past: E exp(t (μ − ℓ)) ≤ exp(t²σ²/2) for all t > 0. Where σ differs between a posterior's models, give its root
     * mean square over them. λ is nη/σ for the best of 16 fixed η, at the price of ln 16. As η does not depend on n, the
     * bound holds for all n at once. The same call on the negated losses gives the negative of a lower bound.
     */
    public static double subgaussianUpper(double n, double total, double deviation, double delta, double kl) {
        requireSums(n, Math.abs(total), 0);
        requirePositive("subgaussian", deviation);
        double budget = budget(delta, kl) + Bets.LOG_COUNT;
        double least = Double.POSITIVE_INFINITY;
        for (double rate : Bets.RATES) {
            least = Math.min(least, budget / (rate * n) + rate / 2);
        }
        return total / n + deviation * least;
    }

    static double budget(double delta, double kl) {
        requireProbability(delta);
        if (!(kl >= 0 && kl < Double.POSITIVE_INFINITY)) {
            throw new IllegalArgumentException("kl must be finite and at least 0, not " + kl);
        }
        return kl - Math.log(delta);
    }

    private static void requireSums(double n, double total, double spread) {
        if (!(n > 0 && total >= 0 && spread >= 0 && Double.isFinite(n + total + spread))) {
            throw new IllegalArgumentException(
                    "a bound needs n > 0 and finite sums of at least 0, not " + n + ", " + total + " and " + spread);
        }
    }

    static void requireProbability(double delta) {
        if (!(delta > 0 && delta < 1)) {
            throw new IllegalArgumentException("delta must lie strictly between 0 and 1, not " + delta);
        }
    }

    static void requirePositive(String name, double value) {
        if (!(value >= 1 / LossRange.LARGEST_SCALE && value <= LossRange.LARGEST_SCALE)) {
            throw new IllegalArgumentException(name + " must be positive, between 1e-50 and 1e50, not " + value);
        }
    }
}
