package dev.ville.kafka.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the stream has yet to process in one partition.
 *
 * @param first no unprocessed record lies before this offset
 * @param readable where the first open transaction starts, or else the end
 * @param end with open transactions
 * @param sent when the first of the records were sent, if their timestamps tell
 */
public record Queued(
        long first, long readable, long end, @Nullable Instant sent) {
    Queued from(long offset, @Nullable Instant time) {
        return new Queued(offset, readable, end, time);
    }
}
