package dev.ville.engine.join;

import java.util.Arrays;

/** When a file of labels was probably exported: at its latest label, unless that or the next lies far beyond the others. */
final class LatestLabels {
    /** In rising order. */
    private final long[] times = {Ledger.NO_TIME, Ledger.NO_TIME, Ledger.NO_TIME};

    void add(long time) {
        if (time > times[0]) {
            times[0] = time;
            Arrays.sort(times);
        }
    }

    /** {@link WaitQueue#UNKNOWN} if no label has a time. */
    long exported(long wait) {
        if (times[0] == Ledger.NO_TIME) {
            return times[2] == Ledger.NO_TIME ? WaitQueue.UNKNOWN : times[2];
        }
        return times[2] - times[0] > wait / 10 ? times[0] : times[2];
    }
}
