package dev.ville.engine;

import java.time.Instant;

/**
 * When an event happens.
 *
 * @param now by the wall clock
 * @param readUpTo what was sent after this may still be queued, and hold a label or a repeat
 */
record Moment(Instant now, Instant readUpTo) {
    /** No wait ends, and no id is forgotten, after this time. */
    long read() {
        return Math.min(now.toEpochMilli(), readUpTo.toEpochMilli());
    }
}
