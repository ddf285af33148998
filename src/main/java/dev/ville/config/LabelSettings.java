package dev.ville.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How predictions wait for labels that come in records of their own.
 *
 * @param patience how long a prediction waits, from its own time
 * @param order {@code arrival} or {@code prediction}
 * @param missing {@code ignore}, {@code worst-case}, or {@code label} and a class
 */
public record LabelSettings(Duration patience, String order, String missing) {
    static final String IGNORE = "ignore";
    static final String WORST_CASE = "worst-case";
    static final String PREDICTION = "prediction";
    static final String LABEL = "label ";

    /** Whether samples are held back until all earlier predictions have a label or have given up. */
    public boolean inPredictionOrder() {
        return order.equals(PREDICTION);
    }

    /** Whether a prediction that gets no label counts as both the best and the worst that it could be. */
    public boolean worstCase() {
        return missing.equals(WORST_CASE);
    }

    /** Whether a prediction that gets no label is left out. */
    public boolean leavesOut() {
        return missing.equals(IGNORE);
    }

    /** The label that such a prediction gets instead. With neither, it is left out. */
    public @Nullable String defaultLabel() {
        return missing.startsWith(LABEL) ? missing.substring(LABEL.length()) : null;
    }
}
