package dev.ville.bounds;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that must be fixed before a series sees its first loss.
 *
 * <pre>{@code
 * SeriesSettings settings = SeriesSettings.builder(new LossRange.Binary()).threshold(0.1).window(1000).build();
 * }</pre>
 *
 * <p>Prefer the builder, because settings may be added. A later one becomes the record's last component and a method of
 * the builder, with a default under which a series behaves as before. The constructor with the first five
 * components stays, and gives it that default. So change settings with {@link #toBuilder}, which carries over those that you do
 * not know of, and do not take them apart with a record pattern, which would no longer compile.
 *
 * @param threshold τ, the largest acceptable risk; without one a series has bounds, but no state and no alarms
 * @param delta δ, the chance that a promise is ever broken
 * @param window W, the least number of samples in the recent range; it is rounded up to a multiple of 5
 * @param fastAlarm whether the state is also {@code breached} while a spike stands
 * @param allowance the overspend, in summed loss, whose proof raises a burn; null means 100 times the threshold
 */
public record SeriesSettings(
        LossRange range,
        @Nullable Double threshold,
        double delta,
        int window,
        boolean fastAlarm,
        @Nullable Double allowance) {
    public static final double DEFAULT_DELTA = 0.05;
    public static final int DEFAULT_WINDOW = 5000;

    static final int BLOCKS_PER_WINDOW = 5;

    private static final int DEFAULT_ALLOWANCE_IN_THRESHOLDS = 100;

    /**
     * No share of a claim that a long can count is under 10⁻³⁸. This leaves room for two such shares of a δ of 10⁻¹⁰⁰
     * above it, and for the recent range's own share below it, before a double underflows.
     */
    private static final double SMALLEST_DELTA = 1e-200;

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
        if (allowance != null && !(allowance >= 0 && Double.isFinite(allowance))) {
            throw new IllegalArgumentException("allowance must be finite and at least 0, not " + allowance);
        }
    }

    /** With the default allowance. */
    public SeriesSettings(LossRange range, @Nullable Double threshold, double delta, int window, boolean fastAlarm) {
        this(range, threshold, delta, window, fastAlarm, null);
    }

    /** The default δ and window, with a threshold or without. */
    public static SeriesSettings of(LossRange range, @Nullable Double threshold) {
        return builder(range).threshold(threshold).build();
    }

    /** Starts with no threshold, the default δ, window and allowance, and no fast alarm. */
    public static Builder builder(LossRange range) {
        return new Builder(range);
    }

    /** A builder that starts with these settings. */
    public Builder toBuilder() {
        return builder(range)
                .threshold(threshold)
                .delta(delta)
                .window(window)
                .fastAlarm(fastAlarm)
                .allowance(allowance);
    }

    /** The same, for a series that takes only a share of δ. */
    public SeriesSettings withShare(double share) {
        return toBuilder().delta(delta * share).build();
    }

    /** B, the step by which the recent range moves. */
    public int block() {
        return window / BLOCKS_PER_WINDOW;
    }

    /** The allowance, or else its default. NaN without a threshold. */
    public double effectiveAllowance() {
        if (threshold == null) {
            return Double.NaN;
        }
        return allowance == null ? DEFAULT_ALLOWANCE_IN_THRESHOLDS * threshold : allowance;
    }

    /**
     * Whether a series can keep its sums under {@code next}. The allowance and the fast alarm may differ, and for a
     * bounded loss the threshold may, to or from none too.
     */
    public boolean canContinueAs(SeriesSettings next) {
        return range.equals(next.range)
                && delta == next.delta
                && window == next.window
                && (Objects.equals(threshold, next.threshold) || !(range instanceof LossRange.Unbounded));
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

    /** Collects settings by name; {@link SeriesSettings} says what each means. Not safe for use by several threads. */
    public static final class Builder {
        private final LossRange range;
        private @Nullable Double threshold;
        private double delta = DEFAULT_DELTA;
        private int window = DEFAULT_WINDOW;
        private boolean fastAlarm;
        private @Nullable Double allowance;

        private Builder(LossRange range) {
            this.range = range;
        }

        public Builder threshold(double threshold) {
            this.threshold = threshold;
            return this;
        }

        /** Null means none. */
        public Builder threshold(@Nullable Double threshold) {
            this.threshold = threshold;
            return this;
        }

        public Builder delta(double delta) {
            this.delta = delta;
            return this;
        }

        public Builder window(int window) {
            this.window = window;
            return this;
        }

        public Builder fastAlarm(boolean fastAlarm) {
            this.fastAlarm = fastAlarm;
            return this;
        }

        public Builder allowance(double allowance) {
            this.allowance = allowance;
            return this;
        }

        /** Null means the default. */
        public Builder allowance(@Nullable Double allowance) {
            this.allowance = allowance;
            return this;
        }

        /**
         * Checks the settings together.
         *
         * @throws IllegalArgumentException if one is out of range, or contradicts another
         */
        public SeriesSettings build() {
            return new SeriesSettings(range, threshold, delta, window, fastAlarm, allowance);
        }
    }
}
