package dev.ville.engine.series;

import dev.ville.report.Reasons;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The scores of a series' latest negative samples, against which AUC ranks each positive. */
public final class Negatives implements Stored {
    private static final int MOST = 1024;
    private static final int FEW = 100;

    /** So many scores that never turn, and move at least a few times, were sorted. Shorter sorted batches mix in the ring. */
    private static final int SORTED = MOST / 4;

    private static final int SORTED_MOVES = 4;

    private final int most;

    /** A ring, which grows until it is full. */
    private double[] scores = new double[0];

    private long seen;

    /** The series' n when the last positive was ranked against few negatives, and when the scores last ran in order. */
    private long fewAt;

    private long sortedAt = -1;

    /** The latest stretch of scores that never turned: its last score, its direction, its length, and how often it moved. */
    private double last;

    private int direction;
    private long length;
    private long moves;

    Negatives() {
        this(MOST);
    }

    /** With room for fewer, a rank has the same mean and more noise. */
    public Negatives(int most) {
        this.most = most;
    }

    /** Returns a positive's loss, and NaN for a negative or if none has come. The series has {@code n} losses so far. */
    public double take(double score, boolean positive, long n) {
        follow(score, n);
        if (!positive) {
            add(score);
            return Double.NaN;
        }
        fewAt = seen < FEW ? n + 1 : fewAt;
        return above(score);
    }

    private void follow(double score, long n) {
        int step = length == 0 ? 0 : (int) Math.signum(score - last);
        if (step != 0 && step == -direction) {
            length = 0;
            moves = 0;
        }
        direction = step == 0 ? direction : step;
        moves += Math.abs(step);
        last = score;
        sortedAt = ++length >= SORTED && moves >= SORTED_MOVES ? n : sortedAt;
    }

    /** Why the losses of the positives after the {@code first}, up to the {@code n}-th, say little of AUC; else null. */
    @Nullable
    String misgiving(long first, long n) {
        return sortedAt >= first
                ? Reasons.SORTED_SCORES
                : 2 * (fewAt - first) > n - first ? Reasons.FEW_NEGATIVES : null;
    }

    private void add(double score) {
        if (size() == scores.length && scores.length < most) {
            scores = Arrays.copyOf(scores, Math.min(most, Math.max(16, 2 * scores.length)));
        }
        scores[(int) (seen++ % most)] = score;
    }

    private int size() {
        return (int) Math.min(seen, most);
    }

    /** The share of them that are higher, with ties as ½; NaN if there is none. */
    double above(double score) {
        int size = size();
        int halves = 0;
        for (int i = 0; i < size; i++) {
            halves += (scores[i] > score ? 1 : 0) + (scores[i] >= score ? 1 : 0);
        }
        return halves / (2.0 * size);
    }

    @Override
    public void save(StateWriter out) {
        int bytes = size() * Double.BYTES;
        out.whole(fewAt)
                .whole(sortedAt)
                .number(last)
                .whole(direction)
                .whole(length)
                .whole(moves);
        out.whole(seen).embedded(bytes, to -> {
            to.asDoubleBuffer().put(scores, 0, size());
            to.position(to.position() + bytes);
        });
    }

    @Override
    public void load(StateReader in) {
        fewAt = in.whole();
        sortedAt = in.whole();
        last = in.number();
        direction = in.smallWhole();
        length = in.whole();
        moves = in.whole();
        seen = in.whole();
        scores = new double[size()];
        Arrays.setAll(scores, unused -> in.number());
    }
}
