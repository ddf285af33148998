package dev.ville.engine.series;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.Arrays;

/** The scores of a series' latest negative samples, against which AUC ranks each positive. */
final class Negatives implements Stored {
    private static final int MOST = 1024;

    /** A ring, which grows until it is full. */
    private double[] scores = new double[0];

    private long seen;

    void add(double score) {
        if (size() == scores.length && scores.length < MOST) {
            scores = Arrays.copyOf(scores, Math.min(MOST, Math.max(16, 2 * scores.length)));
        }
        scores[(int) (seen++ % MOST)] = score;
    }

    private int size() {
        return (int) Math.min(seen, MOST);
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
        out.whole(seen).embedded(bytes, to -> {
            to.asDoubleBuffer().put(scores, 0, size());
            to.position(to.position() + bytes);
        });
    }

    @Override
    public void load(StateReader in) {
        seen = in.whole();
        scores = new double[size()];
        Arrays.setAll(scores, unused -> in.number());
    }
}
