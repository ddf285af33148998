package dev.ville.bounds;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the sums of a range into its interval, by the family that the loss's range selects. Each side takes δ/2.
 *
 * <p>Sums of a bounded loss are kept in units of its maximum. An unbounded loss keeps its own unit, and gets its lower
 * bound, which needs no assumption, from min(ℓ, 20τ). Without a threshold τ, σ stands in for it, or else 1.
 */
final class Family {
    private static final int CAP_IN_THRESHOLDS = 20;

    private final boolean binary;
    private final boolean bounded;
    private final @Nullable Double rmsLimit;
    private final double unit;
    private final double cap;

    Family(LossRange range, @Nullable Double threshold) {
        binary = range instanceof LossRange.Binary;
        bounded = !(range instanceof LossRange.Unbounded);
        rmsLimit = range instanceof LossRange.Unbounded unbounded ? unbounded.rmsLimit() : null;
        unit = bounded ? range.max() : 1;
        double typical = Objects.requireNonNullElse(threshold, Objects.requireNonNullElse(rmsLimit, 1.0));
        cap = bounded ? unit : CAP_IN_THRESHOLDS * typical;
    }

    boolean bounded() {
        return bounded;
    }

    /** The loss that counts as 1 in the sums. */
    double unit() {
        return unit;
    }

    double firstCentre() {
        return bounded ? 0.5 : cap / CAP_IN_THRESHOLDS;
    }

    /** The loss brought into [0, 1]. */
    double capped(double loss) {
        return Math.min(1, loss / cap);
    }

    double mean(Sums sums) {
        return unit * (sums.total() / (double) sums.n());
    }

    double lower(Sums sums, double delta) {
        if (sums.n() == 0) {
            return Double.NaN;
        }
        double complement = Math.max(0, (double) sums.n() - sums.cappedTotal());
        return cap * (1 - unitUpper(sums, sums.below, complement, delta / 2));
    }

    double upper(Sums sums, double delta) {
        if (sums.n() == 0) {
            return Double.NaN;
        }
        if (bounded) {
            return unit * unitUpper(sums, sums.above, sums.total(), delta / 2);
        }
        return rmsLimit == null || exceedsLimit(sums)
                ? Double.POSITIVE_INFINITY
                : RiskBounds.secondMomentUpper((double) sums.n(), sums.total(), rmsLimit, delta / 2, 0);
    }

    double variationUpper(Sums sums, double delta) {
        if (sums.n() == 0) {
            return Double.NaN;
        }
        if (bounded) {
            return unit * RiskBounds.variationUpper((double) sums.n(), sums.total(), sums.squares(), delta, 0);
        }
        return rmsLimit == null || exceedsLimit(sums)
                ? Double.POSITIVE_INFINITY
                : RiskBounds.variationUpper((double) sums.n(), sums.total(), sums.squares(), rmsLimit, delta, 0);
    }

    double variationLower(Sums sums, double delta) {
        if (bounded) {
            return unit * RiskBounds.variationLower((double) sums.n(), sums.total(), sums.squares(), delta, 0);
        }
        return rmsLimit == null || exceedsLimit(sums)
                ? 0
                : RiskBounds.variationLower((double) sums.n(), sums.total(), sums.squares(), rmsLimit, delta, 0);
    }

    /** Whether the observed root mean square is above the declared limit. */
    boolean exceedsLimit(Sums sums) {
        return rmsLimit != null && sums.squares() > rmsLimit * rmsLimit * (double) sums.n();
    }

    private double unitUpper(Sums sums, Tangent side, double total, double delta) {
        double n = (double) sums.n();
        return binary
                ? side.bernoulliUpper(n, total, delta, 0)
                : Math.min(1, (total + sums.above.bernsteinGap(n, sums.cappedVariation(), delta)) / n);
    }
}
