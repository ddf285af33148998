package dev.ville.engine.holes;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;

/**
 * The losses of samples that have their labels, and wait for earlier predictions. They may wait for days, so a model that
 * they already refute is not to pass meanwhile.
 */
public final class Held implements Stored {
    private long samples;
    private long counted;
    private double total;

    /** How many samples were held already when the series began. */
    private long unknown;

    /** For a series that begins while samples are held. */
    public void beginAfter(Held older) {
        unknown = older.samples + older.unknown;
    }

    /** Of the losses that are held. */
    public double mean() {
        return counted == 0 ? 0 : total / (double) counted;
    }

    /** Takes a sample's loss, or NaN if it will not count in the series. */
    public void add(double loss) {
        change(1, loss);
    }

    public void release(double loss) {
        if (unknown > 0) {
            unknown--;
            return;
        }
        change(-1, loss);
        if (samples <= 0) {
            clear();
        }
    }

    private void change(int sign, double loss) {
        samples += sign;
        if (!Double.isNaN(loss)) {
            counted = Math.max(0, counted + sign);
            total = Math.max(0, total + sign * loss);
        }
    }

    public void clear() {
        samples = 0;
        unknown = 0;
        counted = 0;
        total = 0;
    }

    /**
     * Bad news may travel faster, so the predictions that still wait for their labels are taken to be all right, and to meet
     * a rate's condition as often as these do.
     */
    public Extra among(long waiting) {
        return counted == 0
                ? Extra.NONE
                : new Extra(counted, total, (double) counted * (1 + (double) waiting / (double) samples));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(samples).whole(unknown);
        if (samples > 0) {
            out.whole(counted).number(total);
        }
    }

    @Override
    public void load(StateReader in) {
        samples = in.whole();
        unknown = in.whole();
        if (samples > 0) {
            counted = in.whole();
            total = in.number();
        }
    }
}
