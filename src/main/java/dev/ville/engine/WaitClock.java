package dev.ville.engine;

import java.nio.ByteBuffer;
import java.time.Duration;

/**
 * The time that waits run on, in epoch milliseconds.
 *
 * <p>It is the median of the last three predictions' times, leaving out any in the future, so one wild timestamp ends
 * no wait. Once no record from the past has come for a while, the monitor has caught up and the wall clock takes over.
 */
final class WaitClock {
    private static final long LONGEST_LULL = Duration.ofSeconds(30).toMillis();

    private static final long PERIOD = Duration.ofSeconds(10).toMillis();

    private final long[] last = {Ledger.NO_TIME, Ledger.NO_TIME, Ledger.NO_TIME};
    private long behindAt;

    /** How far the topic of labels has been read: the least time told in this period, and in the one before. Not saved. */
    private long labelsAt = Long.MAX_VALUE;

    private long labelsAtBefore = Long.MAX_VALUE;
    private long period;

    void predicted(long time, long now) {
        if (time != Ledger.NO_TIME && time <= now) {
            System.arraycopy(last, 1, last, 0, 2);
            last[2] = time;
        }
    }

    /** Takes the time of any record. */
    void heard(long time, long now, long wait) {
        if (time != Ledger.NO_TIME && time < now - Math.min(wait, LONGEST_LULL)) {
            behindAt = now;
        }
    }

    void labelsReached(long time, long now) {
        turn(now);
        labelsAt = Math.min(labelsAt, time);
    }

    /** The time, unless labels from before it are still being read. Their partitions need not keep step with any other. */
    long heldBack(long time, long now) {
        turn(now);
        return Math.min(time, Math.min(labelsAt, labelsAtBefore));
    }

    private void turn(long now) {
        if (now / PERIOD != period) {
            labelsAtBefore = now / PERIOD == period + 1 ? labelsAt : Long.MAX_VALUE;
            labelsAt = Long.MAX_VALUE;
            period = now / PERIOD;
        }
    }

    long ofPredictions() {
        return Math.max(Math.min(last[0], last[1]), Math.min(Math.max(last[0], last[1]), last[2]));
    }

    /** For a monitor whose partition has no backlog. */
    long whenIdle(long now, long wait) {
        return now - behindAt > Math.min(wait, LONGEST_LULL) ? now : ofPredictions();
    }

    void save(ByteBuffer out) {
        out.putLong(last[0]).putLong(last[1]).putLong(last[2]).putLong(behindAt);
    }

    void load(ByteBuffer in) {
        for (int i = 0; i < last.length; i++) {
            last[i] = in.getLong();
        }
        behindAt = in.getLong();
    }
}
