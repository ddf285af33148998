package dev.ville.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of where a rise began. At least one of the two is known.
 *
 * @param n the number of that sample in its series
 */
public record Onset(@Nullable Instant time, @Nullable Long n) {

    /** Null if neither is known. */
    public static @Nullable Onset of(@Nullable Instant time, @Nullable Long n) {
        return time == null && n == null ? null : new Onset(time, n);
    }
}
