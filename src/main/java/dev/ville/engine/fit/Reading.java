package dev.ville.engine.fit;

import dev.ville.config.MonitorSettings;
import dev.ville.model.loss.Loss;
import dev.ville.model.loss.LossSettings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a monitor's loss makes of classes and probabilities.
 *
 * @param rate whether it sets the positive class against all others
 * @param ofMisses whether that rate is the miss rate, which counts only positive labels
 * @param named that class, if the user named one
 * @param scored the class that a single probability is about
 * @param defaultsLabels whether a prediction that finds no label gets one all the same
 * @param expectsNamed whether the figures mean nothing until the named class has been seen. The rates that are losses take it to be rare.
 */
record Reading(
        Loss.Input input,
        boolean rate,
        boolean ofMisses,
        @Nullable String named,
        String scored,
        int window,
        boolean defaultsLabels,
        boolean expectsNamed) {
    static Reading of(MonitorSettings settings) {
        LossSettings loss = settings.loss();
        return new Reading(
                loss.unlimited().input(),
                loss.isOneAgainstRest(),
                loss.name().equals("miss-rate"),
                loss.focus(),
                Objects.requireNonNullElse(loss.positiveClass(), "1"),
                settings.series().window(),
                settings.labelsOrDefaults().defaultLabel() != null,
                loss.isOneAgainstRest()
                        && loss.focus() != null
                        && (settings.goal() != null || !loss.name().endsWith("-rate")));
    }

    String positive() {
        return named == null ? "1" : named;
    }

    boolean isNamed() {
        return named != null;
    }

    /** Whether every class but the positive one counts as the same, so that a misspelled class counts as right. */
    boolean needsPositive(boolean singleProbability) {
        return rate || singleProbability;
    }

    /** For how many samples a sign stands. The recent range is never longer. */
    long memory() {
        return 2L * window;
    }
}
