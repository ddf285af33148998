package dev.ville.replay;

/**
 * Notices losses that come in runs, as when the rows of one visit share an outcome. In independent samples neighbours differ
 * as much as any two. That is judged in each block on its own, so that a drift or one outage is not taken for runs.
 */
final class Runs {
    private static final int BLOCK = 500;

    /** Over four standard errors of the correlation in a block of independent samples. */
    private static final double LEAST_CORRELATION = 0.2;

    private static final int LEAST_BLOCKS = 4;

    private int n;
    private double first;
    private double last;
    private double total;
    private double squares;
    private double steps;
    private long varied;
    private long correlated;

    void add(double loss) {
        if (n++ == 0) {
            first = loss;
        } else {
            steps += (loss - last) * (loss - last);
        }
        last = loss;
        total += loss - first;
        squares += (loss - first) * (loss - first);
        if (n == BLOCK) {
            double variation = squares - total * total / BLOCK;
            varied += variation > 0 ? 1 : 0;
            correlated += variation > 0 && 1 - steps / 2 / variation > LEAST_CORRELATION ? 1 : 0;
            n = 0;
            total = 0;
            squares = 0;
            steps = 0;
        }
    }

    /** Whether neighbours were alike in most of the blocks whose losses varied at all. */
    boolean found() {
        return correlated >= LEAST_BLOCKS && 2 * correlated > varied;
    }
}
