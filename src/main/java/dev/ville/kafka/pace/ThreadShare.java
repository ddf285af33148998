package dev.ville.kafka.pace;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * How one stream thread's time is divided, so that slow monitors neither outlast a transaction nor keep the others waiting.
 * Times are in nanoseconds. Only its thread may use it.
 */
public final class ThreadShare {
    /** Slow monitors earn twice the time that the thread spends otherwise, so they get two thirds of it at most. */
    private static final int RATE = 2;

    private static final long MOST_SAVED = Duration.ofMillis(400).toNanos();

    /** After so much work without a tick, and so without a chance to commit, every further record is put off. */
    private static final long LONGEST_BATCH = Duration.ofSeconds(2).toNanos();

    final LongSupplier clock;

    /** The partitions that have records put off. */
    final Set<Pace> claimants = new HashSet<>();

    private long saved = MOST_SAVED;
    private long savedAt;
    private long batch;

    public ThreadShare(LongSupplier clock) {
        this.clock = clock;
        savedAt = clock.getAsLong();
    }

    /** What slow monitors may still take. */
    long saved(long now) {
        saved = Math.min(MOST_SAVED, saved + RATE * (now - savedAt));
        savedAt = now;
        return saved;
    }

    /** Half is left for the ticks, which share it out evenly. */
    boolean hasTimeToSpare(long now) {
        return saved(now) > MOST_SAVED / 2;
    }

    void spend(long start, long end) {
        saved = saved(Math.max(start, savedAt)) - (end - start);
        savedAt = end;
    }

    void worked(long time) {
        batch += time;
    }

    boolean isBatchFull() {
        return batch > LONGEST_BATCH;
    }

    void ticked() {
        batch = 0;
    }
}
