package dev.ville.kafka.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the stream has yet to process in one partition.
 *
 * @param first no unprocessed record lies before this offset
 * @param readable where the first open transaction starts, or else the end
 * @param end with open transactions
 * @param next the first record and its monitor, in words; null if it was not read
 * @param refused whether this login may not read the partition
 * @param sent when the first of the records were sent, if their timestamps tell
 */
public record Queued(
        long first,
        long readable,
        long end,
        @Nullable Instant sent,
        @Nullable String next,
        boolean refused) {
    public Queued(long first, long readable, long end) {
        this(first, readable, end, null, null, false);
    }

    Queued from(long offset, @Nullable Instant time, @Nullable String record) {
        return new Queued(offset, readable, end, time, record, false);
    }

    Queued asRefused() {
        return new Queued(first, readable, end, null, null, true);
    }
}
