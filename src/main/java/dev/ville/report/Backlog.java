package dev.ville.report;

import java.time.Duration;
import java.time.Instant;

/**
 * What was sent to a monitor and is not yet in its figures.
 *
 * @param records an estimate, which includes other monitors' records in the same queues. While Kafka does not answer it is
 *     the last that was known, and may be 0.
 * @param asOf all that was sent up to this time has been processed; {@link Instant#EPOCH} if no such time can be told
 */
public record Backlog(long records, Instant asOf) {
    /** Figures that are further behind say too little about the present. */
    public static final Duration LIMIT = Duration.ofMinutes(5);

    public boolean isLong(Instant now) {
        return asOf.isBefore(now.minus(LIMIT));
    }

    public boolean hasKnownAge() {
        return !asOf.equals(Instant.EPOCH);
    }
}
