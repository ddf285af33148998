package dev.ville.reference;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskBounds;
import dev.ville.bounds.SeriesSettings;
import java.util.Objects;

/**
 * The lifetime upper bound that any number of samples would have, at one mean and one variance.
 *
 * @param variance of a single loss
 */
record Projection(SeriesSettings settings, double mean, double variance) {
    private static final double MOST_SAMPLES = 1e12;

    double upper(double n) {
        double delta = settings.delta() / 2;
        LossRange range = settings.range();
        if (range instanceof LossRange.Unbounded unbounded) {
            return RiskBounds.secondMomentUpper(n, n * mean, Objects.requireNonNull(unbounded.rmsLimit()), delta, 0);
        }
        double top = range.max();
        double total = Math.min(n, n * mean / top);
        return top
                * (range instanceof LossRange.Binary
                        ? RiskBounds.bernoulliUpper(n, total, delta, 0)
                        : RiskBounds.bernsteinUpper(n, total, n * variance / (top * top), delta, 0));
    }

    /** The least number of samples from {@code least} up, to a hundredth, whose bound is at most {@code wanted}. */
    double samplesFor(double wanted, double least) {
        double n = least;
        while (n < MOST_SAMPLES && upper(n) > wanted) {
            n *= 1.01;
        }
        return n;
    }
}
