package dev.ville.report;

import java.time.Duration;
import java.time.Instant;

public record Backlog(long records, Instant asOf) {
    public static final Duration LIMIT = Duration.ofMinutes(5);

    public boolean isLong(Instant now) {
        return asOf.plus(LIMIT).isBefore(now);
    }
}
