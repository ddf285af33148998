package dev.ville.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.LossRange;
import dev.ville.codec.Json;
import dev.ville.report.Figures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The size of a monitor's unbounded losses, in constant memory, to suggest limits from. */
public final class LossProfile {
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

    void add(double loss) {
        counts.merge(Double.doubleToLongBits(Math.abs(loss)) >>> DROPPED_BITS, 1L, Long::sum);
        n++;
        squares += loss * loss;
        largest = Math.max(largest, loss);
    }

    boolean isEmpty() {
        return n == 0;
    }

    /** Both limits lie above the threshold, as the settings demand. */
    ObjectNode suggest(String monitor, @Nullable Double threshold) {
        double least = threshold == null ? 1 / LossRange.LARGEST_SCALE : 2 * threshold;
        double rms = Math.sqrt(squares / (double) n);
        return Json.MAPPER
                .createObjectNode()
                .put("monitor", monitor)
                .put("largest", largest)
                .put("rms", rms)
                .put("clip", roundedUp(Math.max(least, quantile())))
                .put("rms_limit", roundedUp(Math.max(least, RMS_HEADROOM * rms)));
    }

    public static String text(JsonNode suggestion) {
        return suggestion.path("monitor").asText() + ": the largest loss was "
                + Figures.plain(suggestion.path("largest").asDouble()) + ", and their root mean square "
                + Figures.plain(suggestion.path("rms").asDouble())
                + ". For an upper bound, this data suggests --clip "
                + Figures.exact(suggestion.path("clip").asDouble())
                + ", which at most 1 loss in 1,000 passed, or --rms-limit "
                + Figures.exact(suggestion.path("rms_limit").asDouble())
                + ". A limit must be fixed before the data that it is used on, so choose it from one period and use it on later ones.";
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
