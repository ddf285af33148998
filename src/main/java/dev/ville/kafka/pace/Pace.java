package dev.ville.kafka.pace;

import dev.ville.codec.Envelope;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Gives one partition's records their turns. A turn is short, and a record whose rows need longer goes on later. While
 * a monitor has records put off, its further ones queue behind them, so its order is kept and the other monitors pass.
 */
public final class Pace implements AutoCloseable {
    private static final long TURN = Duration.ofMillis(100).toNanos();

    /** A turn is slow if it takes this long for each row, or the next in all. */
    private static final long SLOW_ROW = Duration.ofMillis(1).toNanos();

    private static final long SLOW_TURN = Duration.ofMillis(25).toNanos();

    /** A slow turn adds 4 to 16 points, and another takes off 1. So one pause of the machine makes no monitor slow. */
    private static final int SLOW_POINTS = 32;

    /** With more bytes put off, each new record is first paid for with a turn, which slows the whole partition. */
    private static final long MOST_BYTES = 1L << 30;

    /** Takes rows of a record. */
    public interface Worker {
        /** Goes on from where {@code step} stands, by one row at least, until the record is done or the time is up. */
        void work(String monitor, Envelope record, Step step, BooleanSupplier inTime);
    }

    private final ThreadShare share;
    private final Lines lines;
    private final Worker worker;

    /** Only those above 0. */
    private final Map<String, Integer> points = new HashMap<>();

    public Pace(ThreadShare share, Lines lines, Worker worker) {
        this.share = share;
        this.lines = lines;
        this.worker = worker;
    }

    public void take(String monitor, Envelope record) {
        long start = share.clock.getAsLong();
        boolean slow = isSlow(monitor);
        boolean now = !share.isBatchFull() && (!slow || share.hasTimeToSpare(start) || lines.bytes() > MOST_BYTES);
        if (now && !lines.has(monitor)) {
            var step = new Step();
            work(monitor, record, step, start + TURN);
            if (!step.isDone()) {
                lines.add(monitor, record, step);
            }
        } else {
            lines.add(monitor, record, new Step());
            if (now) {
                workOff(monitor, start + TURN);
            }
        }
        long end = share.clock.getAsLong();
        if (now) {
            share.worked(end - start);
        }
        if (now && slow) {
            share.spend(start, end);
        }
    }

    /** Works off records that were put off, monitor by monitor, for this partition's share of the time. */
    public void tick() {
        share.ticked();
        if (lines.isEmpty()) {
            share.claimants.remove(this);
            return;
        }
        share.claimants.add(this);
        long start = share.clock.getAsLong();
        long end = start + share.saved(start) / share.claimants.size();
        long now = start;
        // Where even one row overdraws the time, ticks are left out until it is earned.
        while (!lines.isEmpty() && now - end < 0) {
            workOff(lines.next(), now + Math.min(TURN, end - now));
            now = share.clock.getAsLong();
        }
        share.spend(start, now);
    }

    private void workOff(String monitor, long deadline) {
        do {
            Step step = lines.step(monitor);
            work(monitor, lines.first(monitor), step, deadline);
            lines.save(monitor);
        } while (lines.has(monitor) && share.clock.getAsLong() - deadline < 0);
    }

    private void work(String monitor, Envelope record, Step step, long deadline) {
        long start = share.clock.getAsLong();
        int first = step.row();
        worker.work(monitor, record, step, () -> share.clock.getAsLong() - deadline < 0);
        long time = share.clock.getAsLong() - start;
        if (time > Math.min(SLOW_TURN, SLOW_ROW * Math.max(1, step.row() - first))) {
            int more = 4 * (int) Math.max(1, Math.min(4, time / SLOW_TURN));
            points.merge(monitor, more, (had, added) -> Math.min(2 * SLOW_POINTS, had + added));
        } else if (!points.isEmpty()) {
            points.computeIfPresent(monitor, (name, had) -> had == 1 ? null : had - 1);
        }
    }

    private boolean isSlow(String monitor) {
        return !points.isEmpty() && points.getOrDefault(monitor, 0) >= SLOW_POINTS;
    }

    @Override
    public void close() {
        share.claimants.remove(this);
        lines.close();
    }
}
