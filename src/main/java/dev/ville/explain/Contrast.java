package dev.ville.explain;

import org.apache.commons.numbers.gamma.InverseErfc;

/**
 * A slice against all samples, before and after. With d the loss less the mean loss before, and s the slice's share after:
 *
 * <pre>excess = mean after of (1[in slice] − s)·d  −  the same mean before</pre>
 *
 * <p>Its standard error is the larger of two estimates. One is from those terms as they were observed. It is too small for
 * a rare slice that happened to have no error before. The other is what they would vary by if the slice had one share
 * throughout, and nothing to do with the loss. It is too small for a rare slice that happened to have a few errors after. Each covers the other's case.
 */
record Contrast(Part before, Part after) {
    /** What rounding leaves of a variance of 0, in units of the largest loss. */
    private static final double ROUNDING = 1e-12;

    /** The slice's samples, and all samples, of one period. */
    record Part(Sums inside, Sums all) {
        double share() {
            return (double) inside.n / (double) all.n;
        }

        private double term(double s) {
            return (inside.sum - s * all.sum) / (double) all.n;
        }

        private double observedVariance(double s) {
            double squares = (1 - s) * (1 - s) * inside.squares + s * s * (all.squares - inside.squares);
            return (squares / (double) all.n - term(s) * term(s)) / (double) all.n;
        }

        private double unrelatedVariance(double pooledShare) {
            return pooledShare * (1 - pooledShare) * all.meanSquare() / (double) all.n;
        }

        /** Whether the loss has one value in the slice, and another outside it. */
        private boolean tellsTheLoss() {
            Sums outside = all.minus(inside);
            return inside.variance() < ROUNDING && outside.variance() < ROUNDING && all.variance() > ROUNDING;
        }
    }

    /** The z that a normal variable passes with this chance. */
    static double critical(double chance) {
        return Math.sqrt(2) * InverseErfc.value(2 * chance);
    }

    /** Whether it tells any two samples apart. */
    boolean divides() {
        long inside = before.inside.n + after.inside.n;
        return inside > 0 && inside < before.all.n + after.all.n;
    }

    double excess() {
        return after.term(after.share()) - before.term(after.share());
    }

    double z() {
        double s = after.share();
        double variance = Math.max(
                before.observedVariance(s) + after.observedVariance(s),
                before.unrelatedVariance(pooledShare()) + after.unrelatedVariance(pooledShare()));
        return variance > 0 ? excess() / Math.sqrt(variance) : 0;
    }

    /** How far its share has grown, in the standard errors of a share that stayed the same. */
    double growthZ() {
        double pooled = pooledShare();
        return growth() / Math.sqrt(pooled * (1 - pooled) * (1 / (double) before.all.n + 1 / (double) after.all.n));
    }

    private double pooledShare() {
        return (double) (before.inside.n + after.inside.n) / (double) (before.all.n + after.all.n);
    }

    double growth() {
        return after.share() - before.share();
    }

    /** Whether the slice is the errors themselves, as with a column that says if the prediction was right. */
    boolean isTheLoss() {
        return before.tellsTheLoss()
                && after.tellsTheLoss()
                && Math.abs(before.inside.mean() - after.inside.mean()) < Math.sqrt(ROUNDING);
    }
}
