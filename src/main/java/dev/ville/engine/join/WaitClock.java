package dev.ville.engine.join;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Duration;
import java.util.Arrays;

/**
 * The time that waits run on, in epoch milliseconds.
 *
 * <p>It is the median of the last three predictions' times, leaving out any in the future, so one wild timestamp ends
 * no wait. Once no record from the past has come for a while, the monitor has caught up and the wall clock takes over, for
 * predictions that have really waited for so long.
 */
final class WaitClock implements Stored {
    private static final long LONGEST_LULL = Duration.ofSeconds(30).toMillis();

    private final long[] last = {Ledger.NO_TIME, Ledger.NO_TIME, Ledger.NO_TIME};
    private long behindAt;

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

    long ofPredictions() {
        return Math.max(Math.min(last[0], last[1]), Math.min(Math.max(last[0], last[1]), last[2]));
    }

    /** For a monitor that has read all that was sent by {@code now}. */
    boolean isIdle(long now, long wait) {
        return now - behindAt > Math.min(wait, LONGEST_LULL);
    }

    @Override
    public void save(StateWriter out) {
        out.whole(last[0]).whole(last[1]).whole(last[2]).whole(behindAt);
    }

    @Override
    public void load(StateReader in) {
        Arrays.setAll(last, unused -> in.whole());
        behindAt = in.whole();
    }
}
