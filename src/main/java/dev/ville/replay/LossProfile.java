package dev.ville.replay;

import dev.ville.bounds.LossRange;
import dev.ville.report.SuggestedLimits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The size of a monitor's unbounded losses, in constant memory, to suggest limits from. */
public final class LossProfile implements DoubleConsumer {
    private static final double UNCLIPPED_SHARE = 0.999;

    /** Later data will differ, and a limit that is passed withholds every upper bound. */
    private static final double RMS_HEADROOM = 1.5;

    private static final MathContext TWO_DIGITS_UP = new MathContext(2, RoundingMode.CEILING);

    /** Counts by a double's exponent and its first six bits of mantissa, which sort as the losses do. */
    private static final int DROPPED_BITS = 46;

    private final NavigableMap<Long, Long> counts = new TreeMap<>();
    private long n;
    private double squares;
    private double largest;

    @Override
    public void accept(double loss) {
        counts.merge(Double.doubleToLongBits(Math.abs(loss)) >>> DROPPED_BITS, 1L, Long::sum);
        n++;
        squares += loss * loss;
        largest = Math.max(largest, loss);
    }

    /** Both limits lie above the threshold, as the settings demand. */
    public SuggestedLimits suggest(String monitor, @Nullable Double threshold) {
        double least = threshold == null ? 1 / LossRange.LARGEST_SCALE : 2 * threshold;
        double rms = Math.sqrt(squares / (double) n);
        return new SuggestedLimits(
                monitor,
                largest,
                rms,
                roundedUp(Math.max(least, quantile())),
                roundedUp(Math.max(least, RMS_HEADROOM * rms)));
    }

    private double quantile() {
        long below = 0;
        for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
            below += bucket.getValue();
            if ((double) below >= UNCLIPPED_SHARE * (double) n) {
                return Math.min(largest, Double.longBitsToDouble((bucket.getKey() + 1) << DROPPED_BITS));
            }
        }
        return largest;
    }

    private static double roundedUp(double value) {
        return BigDecimal.valueOf(value).round(TWO_DIGITS_UP).doubleValue();
    }
}
