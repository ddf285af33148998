package dev.ville.report;

import org.jspecify.annotations.Nullable;

/**
 * One life of a monitor's series, under fixed settings and with a δ of its own.
 *
 * @param reason why it began; null for the first
 */
public record Epoch(int number, @Nullable String reason, Subject subject) {
    public static final Epoch FIRST = new Epoch(0, null, Subject.NONE);

    /** Whose losses the series holds. An epoch never mixes the two. */
    public enum Subject {
        NONE,
        SERVED,
        POSTERIOR
    }

    public Epoch next(String nextReason) {
        return new Epoch(number + 1, nextReason, Subject.NONE);
    }

    public Epoch about(Subject next) {
        return new Epoch(number, reason, next);
    }
}
