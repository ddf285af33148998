package dev.ville.engine.fit;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Duration;

/**
 * Judges whether records come in order of time, nearly enough for the last ones to be the latest.
 *
 * <p>The records are cut into strides, which grow to half a window. A stride's time is the second lowest of five that are
 * picked evenly, so wild times in the future do not move it. A record is behind if it is older than a stride that ended a
 * whole stride ago. Jitter within a stride puts none behind; a shuffle puts about half, and a reversal all.
 */
final class Chronology implements Stored {
    private static final int PICKS = 5;
    private static final int SHORTEST_STEP = 2;
    private static final double MOST_BEHIND = 0.3;

    /** At a high rate even a stride is short, so this much delay is let pass, once the times span ten times as long. */
    private static final long LEEWAY = Duration.ofMinutes(5).toMillis();

    private static final long NONE = Long.MIN_VALUE;

    private long count;
    private long last;
    private long rises;
    private long falls;

    /** The stride under way: records since its last pick, its picks, and the lowest two of them. */
    private int sincePick;

    private int picks;
    private long lowest;
    private long second;

    /** The times of the last stride, and the earliest and the latest of those before it. */
    private long previous = NONE;

    private long earliest = NONE;
    private long reached = NONE;

    /** The records that were judged and those that were behind: over the epoch, and fading over a window. */
    private long judged;

    private long behind;
    private double recent;
    private double recentBehind;

    void note(long time, int window) {
        if (count++ > 0) {
            rises += time > last ? 1 : 0;
            falls += time < last ? 1 : 0;
        }
        last = time;
        if (reached != NONE) {
            int late = time < reached - Math.min(LEEWAY, (reached - earliest) / 10) ? 1 : 0;
            double kept = 1 - 1.0 / window;
            judged++;
            behind += late;
            recent = recent * kept + 1;
            recentBehind = recentBehind * kept + late;
        }
        if (++sincePick >= Math.max(SHORTEST_STEP, Math.min(count / 8, window / 2) / PICKS)) {
            pick(time);
        }
    }

    private void pick(long time) {
        sincePick = 0;
        second = picks == 0 ? time : picks == 1 ? Math.max(lowest, time) : Math.min(second, Math.max(lowest, time));
        lowest = picks == 0 ? time : Math.min(lowest, time);
        if (++picks == PICKS) {
            picks = 0;
            earliest = earliest == NONE ? previous : earliest;
            reached = Math.max(reached, previous);
            previous = second;
        }
    }

    /** Whether most steps go back in time, and the records have not been getting later for all that. */
    boolean runsBackwards(boolean overall) {
        return (falls > 2 && rises == 0) || (falls > 3 * rises && isOutOfOrder(overall));
    }

    /** With {@code overall}, a source that has ended is also judged as a whole: its last rows may be in order, and still not the latest of all. */
    boolean isOutOfOrder(boolean overall) {
        return (falls > 2 && rises == 0)
                || (behind >= Suspicion.MANY
                        && (recentBehind > MOST_BEHIND * recent
                                || (overall && (double) behind > MOST_BEHIND * (double) judged)));
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Times are saved as differences from the last, which are short. */
    @Override
    public void save(StateWriter out) {
        out.whole(count).whole(last).whole(rises).whole(falls).whole(sincePick).whole(picks);
        out.whole(lowest - last)
                .whole(second - last)
                .whole(previous - last)
                .whole(earliest - last)
                .whole(reached - last);
        out.whole(judged).whole(behind).number(recent).number(recentBehind);
    }

    @Override
    public void load(StateReader in) {
        count = in.whole();
        last = in.whole();
        rises = in.whole();
        falls = in.whole();
        sincePick = in.smallWhole();
        picks = in.smallWhole();
        lowest = last + in.whole();
        second = last + in.whole();
        previous = last + in.whole();
        earliest = last + in.whole();
        reached = last + in.whole();
        judged = in.whole();
        behind = in.whole();
        recent = in.number();
        recentBehind = in.number();
    }
}
