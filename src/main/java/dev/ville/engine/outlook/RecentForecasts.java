package dev.ville.engine.outlook;

import dev.ville.model.Forecast;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;

/** Σf and Σg over a recent range of forecasts, which moves in blocks as a series' does. */
final class RecentForecasts implements Stored {
    private static final int PER_WINDOW = 5;

    final int block;
    private final double[] losses = new double[PER_WINDOW + 1];
    private final double[] conditions = new double[PER_WINDOW + 1];
    private long seen;

    /** The window is a multiple of 5. */
    RecentForecasts(int window) {
        block = window / PER_WINDOW;
    }

    void add(Forecast forecast) {
        losses[filling()] += forecast.loss();
        conditions[filling()] += forecast.condition();
        if (++seen % block == 0) {
            losses[filling()] = 0;
            conditions[filling()] = 0;
        }
    }

    private int filling() {
        return (int) (seen / block % losses.length);
    }

    long n() {
        return Math.min(seen, (long) PER_WINDOW * block + seen % block);
    }

    /** Σg. */
    double conditions() {
        return sum(conditions);
    }

    /** Σf/Σg; NaN while no sample is expected to meet the condition. */
    double risk() {
        return sum(losses) / sum(conditions);
    }

    private static double sum(double[] blocks) {
        double sum = 0;
        for (double each : blocks) {
            sum += each;
        }
        return sum;
    }

    @Override
    public void save(StateWriter out) {
        out.whole(seen);
        for (int i = 0; i < losses.length; i++) {
            out.number(losses[i]).number(conditions[i]);
        }
    }

    @Override
    public void load(StateReader in) {
        seen = in.whole();
        for (int i = 0; i < losses.length; i++) {
            losses[i] = in.number();
            conditions[i] = in.number();
        }
    }
}
