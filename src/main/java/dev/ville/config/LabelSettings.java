package dev.ville.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How predictions wait for labels that come in records of their own.
 *
 * @param patience how long a prediction waits, from its own time
 * @param inPredictionOrder whether samples are held back until all earlier predictions have a label or have given up
 * @param worstCase whether a prediction that gets no label counts as both the best and the worst that it could be
 * @param defaultLabel the label that such a prediction gets instead; with neither, it is left out
 */
public record LabelSettings(
        Duration patience,
        boolean inPredictionOrder,
        boolean worstCase,
        @Nullable String defaultLabel) {
    public static final LabelSettings DEFAULTS = new LabelSettings(Duration.ofDays(7), false, false, null);

    public String missing() {
        if (defaultLabel != null) {
            return "label " + defaultLabel;
        }
        return worstCase ? "worst-case" : "ignore";
    }

    public String order() {
        return inPredictionOrder ? "prediction" : "arrival";
    }
}
