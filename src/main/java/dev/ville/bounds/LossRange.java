package dev.ville.bounds;

import org.jspecify.annotations.Nullable;

/** What is known of the losses before any is seen. It selects the family of bounds, which the data never may. */
public sealed interface LossRange {
    /** The largest maximum, limit or threshold, and the inverse of the smallest. */
    double LARGEST_SCALE = 1e50;

    /** Sums of squares of losses up to this size cannot overflow. */
    double LARGEST_LOSS = 1e140;

    /** The largest possible loss; infinite if there is none. */
    double max();

    /** Whether a series in this range can take the loss. */
    default boolean admits(double loss) {
        return loss >= 0 && loss <= Math.min(max(), LARGEST_LOSS);
    }

    /** A nonnegative value brought into the range. One that is not a number becomes the top loss. */
    default double capped(double value) {
        double top = Math.min(max(), LARGEST_LOSS);
        return value <= top ? value : top;
    }

    /** Losses of 0 or 1, for the {@code bernoulli} family. */
    record Binary() implements LossRange {
        @Override
        public double max() {
            return 1;
        }
    }

    /** Losses in [0, max], for the {@code bernstein} family. */
    record Bounded(double max) implements LossRange {
        public Bounded {
            RiskBounds.requirePositive("the largest loss", max);
        }
    }

    /**
     * Nonnegative losses of any size, for the {@code second-moment} family.
     *
     * @param rmsLimit σ, a declared limit on the root mean square; without one no upper bound exists
     */
    record Unbounded(@Nullable Double rmsLimit) implements LossRange {
        public Unbounded {
            if (rmsLimit != null) {
                RiskBounds.requirePositive("rms-limit", rmsLimit);
            }
        }

        @Override
        public double max() {
            return Double.POSITIVE_INFINITY;
        }
    }
}
