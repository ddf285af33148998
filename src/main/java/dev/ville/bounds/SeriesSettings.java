package dev.ville.bounds;

import org.jspecify.annotations.Nullable;

/**
 * All that must be fixed before a series sees its first loss.
 *
 * @param threshold τ, the largest acceptable risk; without one a series has bounds, but no state and no spike alarm
 * @param delta δ, the chance that a promise is ever broken
 * @param window W, the least number of samples in the recent range; it is rounded up to a multiple of 5
 * @param fastAlarm whether the state is also {@code breached} while a spike stands
 */
public record SeriesSettings(LossRange range, @Nullable Double threshold, double delta, int window, boolean fastAlarm) {
    public static final double DEFAULT_DELTA = 0.05;
    public static final int DEFAULT_WINDOW = 5000;

    static final int BLOCKS_PER_WINDOW = 5;
    /** Its shares must not underflow. */
    private static final double SMALLEST_DELTA = 1e-100;

    private static final int LARGEST_WINDOW = 1_000_000_000;

    public SeriesSettings {
        RiskBounds.requireProbability(delta);
        if (delta < SMALLEST_DELTA) {
            throw new IllegalArgumentException("delta must be at least " + SMALLEST_DELTA + ", not " + delta);
        }
        if (window < 1 || window > LARGEST_WINDOW) {
            throw new IllegalArgumentException("window must lie between 1 and " + LARGEST_WINDOW + ", not " + window);
        }
        window = (window + BLOCKS_PER_WINDOW - 1) / BLOCKS_PER_WINDOW * BLOCKS_PER_WINDOW;
        if (threshold != null) {
            requireInside(range, threshold);
        }
    }

    /** The default δ and window, with a threshold or without. */
    public static SeriesSettings of(LossRange range, @Nullable Double threshold) {
        return new SeriesSettings(range, threshold, DEFAULT_DELTA, DEFAULT_WINDOW, false);
    }

    /** The same, for a series that takes only a share of δ. */
    public SeriesSettings withShare(double share) {
        return new SeriesSettings(range, threshold, delta * share, window, fastAlarm);
    }

    /** B, the step by which the recent range moves. */
    public int block() {
        return window / BLOCKS_PER_WINDOW;
    }

    private static void requireInside(LossRange range, double threshold) {
        RiskBounds.requirePositive("threshold", threshold);
        if (threshold >= range.max()) {
            throw new IllegalArgumentException(
                    "threshold must lie below the largest loss, " + range.max() + ", not at " + threshold);
        }
        if (range instanceof LossRange.Unbounded unbounded) {
            Double limit = unbounded.rmsLimit();
            if (limit != null && limit <= threshold) {
                throw new IllegalArgumentException(
                        "rms-limit must exceed the threshold, " + threshold + ", and is " + limit);
            }
        }
    }
}
