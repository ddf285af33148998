package dev.ville.bounds;

/**
 * A bound that is asked for again and again as its sums creep, at a fraction of the cost of solving each time.
 *
 * <p>With m = n r, every fₖ is jointly convex in (m, n, S, V), and so is the logarithm of their mixture. The largest m
 * within the budget is therefore concave in the sums, and its tangent plane at any point lies above it everywhere.
 * The plane is taken at the nearest point of a grid that is fine enough to lose about 10⁻⁷ of the range for
 * {@code bernoulli}, and 10⁻⁹ for {@code bernstein}, whose results may be scaled up. That point depends on the
 * arguments alone, so no result depends on what was asked before, or on a restart.
 */
final class Tangent {
    /** At a relative distance a, the plane of a bound x above the mean is off by at most about x · level · a²/24. */
    private static final double BERNOULLI_ROOM = 34;

    private static final double BERNSTEIN_ROOM = 68 * 1e-9;

    /** The grid's largest step, relative to the sum. */
    private static final double WIDEST = 1.0 / 64;

    /** So many samples that no {@code bernstein} bound reaches 1. */
    private static final double ENDLESS = 0x1p200;

    private final double tolerance;
    private double delta = Double.NaN;
    private double kl;
    private double budget;

    private double first = Double.NaN;
    private double second;
    private double height;
    private double firstSlope;
    private double secondSlope;

    Tangent() {
        this(1e-7);
    }

    /** With another tolerance for {@code bernoulli}. */
    Tangent(double tolerance) {
        this.tolerance = tolerance;
    }

    /** As {@link RiskBounds#bernoulliUpper}, for 0 ≤ total ≤ n. */
    double bernoulliUpper(double n, double total, double newDelta, double newKl) {
        double level = level(newDelta, newKl);
        double rest = Math.max(0, n - total);
        double room = BERNOULLI_ROOM * tolerance * n * n / (level * Math.sqrt(level * (total * rest / n + level)));
        double gridTotal = nearest(total, room / (rest + level));
        double gridRest = nearest(rest, room / (total + level));
        if (gridTotal != first || gridRest != second) {
            touchBernoulli(gridTotal, gridRest);
        }
        if (Double.isNaN(height)) {
            return BernoulliMixture.INSTANCE.upper(n, total, 0, budget);
        }
        return Math.min(
                1, (height + firstSlope * (total - first) + secondSlope * (rest - second)) / n * Mixture.OUTWARD);
    }

    /** n times the distance from the mean to either {@code bernstein} bound, before those are held to [0, 1]. */
    double bernsteinGap(double n, double variation, double newDelta) {
        double level = level(newDelta, 0);
        double gridVariation =
                nearest(variation, BERNSTEIN_ROOM * n / (level * Math.sqrt(level * (variation + level))));
        if (gridVariation != first) {
            first = gridVariation;
            height = ENDLESS * LinearMixture.BERNSTEIN.upper(ENDLESS, 0, first, budget);
            firstSlope = LinearMixture.BERNSTEIN.gapSlope(height, first, level);
        }
        return (height + firstSlope * (variation - first)) * Mixture.OUTWARD;
    }

    /** Where the bound is 1 there is no plane, and the height is NaN. */
    private void touchBernoulli(double total, double rest) {
        first = total;
        second = rest;
        double n = total + rest;
        double risk = BernoulliMixture.INSTANCE.upper(n, total, 0, budget);
        double growth = 0;
        double byTotal = 0;
        double byCount = 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            double logWealth = BernoulliMixture.INSTANCE.logWealth(k, risk, n, total, 0);
            double exponent = logWealth - budget - Bets.LOG_COUNT;
            if (exponent > Mixture.NEGLIGIBLE) {
                double term = Math.exp(exponent);
                growth += term * BernoulliMixture.INSTANCE.slope(k, risk, n);
                byTotal += term * Bets.RATES[k];
                byCount += term * (logWealth + Bets.RATES[k] * total);
            }
        }
        height = risk < 1 && growth > 0 ? n * risk : Double.NaN;
        secondSlope = risk - byCount / growth;
        firstSlope = secondSlope + n * byTotal / growth;
    }

    private double level(double newDelta, double newKl) {
        if (newDelta != delta || newKl != kl) {
            budget = RiskBounds.budget(newDelta, newKl);
            delta = newDelta;
            kl = newKl;
            first = Double.NaN;
        }
        return budget + Bets.LOG_COUNT;
    }

    /** The nearest multiple of a power of two whose ratio to the sum is at most √{@code squaredStep}. */
    private static double nearest(double sum, double squaredStep) {
        // Halving the exponent of the square spares a root, and a power of two has an exact reciprocal.
        int twice = Math.getExponent(sum * sum * Math.min(WIDEST * WIDEST, squaredStep));
        return twice < Double.MIN_EXPONENT ? sum : Math.rint(sum * powerOfTwo(-(twice >> 1))) * powerOfTwo(twice >> 1);
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
    }
}
