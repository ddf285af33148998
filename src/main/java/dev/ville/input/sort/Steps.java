package dev.ville.input.sort;

import java.time.Instant;

/** Counts which way time moves from one row to the next. Shuffled rows step either way about equally often. */
final class Steps {
    /** The steps one way must outnumber the others this many times, which leaves room for jitter. */
    private static final int LEAD = 2;

    private long forward;
    private long backward;

    void add(Instant from, Instant to) {
        int step = to.compareTo(from);
        forward += step > 0 ? 1 : 0;
        backward += step < 0 ? 1 : 0;
    }

    /** These steps, unless time never moved. */
    Steps orElse(Steps other) {
        return forward + backward == 0 ? other : this;
    }

    boolean runBackward() {
        return backward > LEAD * forward;
    }

    boolean runOneWay() {
        return runBackward() || forward >= LEAD * backward;
    }
}
