package dev.ville.bounds;

/**
 * An average of 16 nonnegative supermartingales exp fₖ(r), and its inversion: the largest risk r in [0, 1] with
 * ln((1/16) Σ exp fₖ(r)) ≤ budget.
 *
 * <p>Each fₖ grows with r and is convex in it, so the logarithm of the average is too. A Newton step on a convex
 * function lands at or above the root, and leaving out a term only raises the root. Every iterate is therefore a valid
 * bound, wherever the search stops.
 *
 * <p>The search starts from the root of the single best term, which is known in closed form and two or three steps from
 * the answer. It remembers nothing, so a bound depends on its arguments alone: not on restarts, and not on which
 * earlier bounds were asked for.
 */
abstract sealed class Mixture permits BernoulliMixture, LinearMixture {
    /** Terms below e⁻²⁰ of the sum move the bound by less than a billionth of its distance from the mean. */
    static final double NEGLIGIBLE = -20;

    /** One more Newton step from this excess, in nats, leaves about its square. */
    private static final double CLOSE = 1e-5;

    static final double OUTWARD = 1 + 0x1p-48;
    private static final int MOST_STEPS = 50;

    /** fₖ(r). For a fixed r it rises with k, then falls. */
    abstract double logWealth(int k, double risk, double n, double total, double variation);

    /** fₖ′(r). */
    abstract double slope(int k, double risk, double n);

    /** The least r at which some fₖ reaches the level. */
    abstract double firstCrossing(double level, double n, double total, double variation);

    final double upper(double n, double total, double variation, double budget) {
        double level = budget + Bets.LOG_COUNT;
        double risk = Math.min(1, firstCrossing(level, n, total, variation));
        for (int step = 0; step < MOST_STEPS; step++) {
            double wealth = 0;
            double growth = 0;
            double previous = Double.NEGATIVE_INFINITY;
            for (int k = 0; k < Bets.COUNT; k++) {
                double exponent = logWealth(k, risk, n, total, variation) - level;
                if (exponent > NEGLIGIBLE) {
                    double term = Math.exp(exponent);
                    wealth += term;
                    growth += term * slope(k, risk, n);
                } else if (exponent < previous) {
                    break;
                }
                previous = exponent;
            }
            double excess = Math.log(wealth);
            double next = risk - excess * wealth / growth;
            if (!(next < 1)) {
                return 1;
            }
            risk = next;
            if (Math.abs(excess) < CLOSE) {
                break;
            }
        }
        return Math.min(1, risk * OUTWARD);
    }
}
