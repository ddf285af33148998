package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * A few numbered times, each of which may be unknown. They take no room until one is known.
 *
 * <p>They are saved as a count with a bit for each known time, and then each one's difference from the one before.
 */
final class Times {
    private static final long[] NONE = {};

    private final int places;
    private long[] times = NONE;
    private int known;

    Times(int places) {
        this.places = places;
    }

    static OptionalLong optional(long time) {
        return time == RiskSeries.NO_TIME ? OptionalLong.empty() : OptionalLong.of(time);
    }

    void set(int place, long time) {
        if (time == RiskSeries.NO_TIME) {
            known &= ~(1 << place);
            return;
        }
        if (times.length == 0) {
            times = new long[places];
        }
        times[place] = time;
        known |= 1 << place;
    }

    long get(int place) {
        return (known & (1 << place)) == 0 ? RiskSeries.NO_TIME : times[place];
    }

    boolean isEmpty() {
        return known == 0;
    }

    void clear() {
        known = 0;
    }

    void save(ByteBuffer out) {
        Buffers.putCount(out, known);
        long previous = 0;
        for (int rest = known; rest != 0; rest &= rest - 1) {
            long time = times[Integer.numberOfTrailingZeros(rest)];
            Buffers.putSigned(out, time - previous);
            previous = time;
        }
    }

    void load(ByteBuffer in) {
        clear();
        long time = 0;
        for (long rest = Buffers.count(in); rest != 0; rest &= rest - 1) {
            time += Buffers.signed(in);
            set(Long.numberOfTrailingZeros(rest), time);
        }
    }
}
