package dev.ville.bounds;

import java.nio.ByteBuffer;

/**
 * The sums of the samples after the jB-th, j = max(0, ⌊(n − W)/B⌋): five whole blocks and the one being filled.
 *
 * <p>Each start j is a claim of its own, and takes share(j, 10) of δ.
 */
final class RecentRange implements Sums {
    private static final int BLOCKS = SeriesSettings.BLOCKS_PER_WINDOW + 1;
    private static final int TOTAL = 0;
    private static final int SQUARES = 1;
    private static final int CAPPED_TOTAL = 2;
    private static final int CAPPED_VARIATION = 3;

    private final int block;
    private final double[][] sums = new double[4][BLOCKS];
    private long seen;

    RecentRange(int block) {
        this.block = block;
    }

    void add(double loss, double cappedLoss, double cappedDeviation) {
        int slot = slot(seen);
        sums[TOTAL][slot] += loss;
        sums[SQUARES][slot] += loss * loss;
        sums[CAPPED_TOTAL][slot] += cappedLoss;
        sums[CAPPED_VARIATION][slot] += cappedDeviation;
        seen++;
        if (blockEnded()) {
            for (double[] blocks : sums) {
                blocks[slot(seen)] = 0;
            }
        }
    }

    boolean blockEnded() {
        return seen % block == 0;
    }

    /** S of the block that holds the last sample. */
    double lastBlockTotal() {
        return sums[TOTAL][slot(seen - 1)];
    }

    double shareOfDelta() {
        return Shares.share(start(), 10);
    }

    @Override
    public long n() {
        return seen - start() * block;
    }

    @Override
    public double total() {
        return sum(TOTAL);
    }

    @Override
    public double squares() {
        return sum(SQUARES);
    }

    @Override
    public double cappedTotal() {
        return sum(CAPPED_TOTAL);
    }

    @Override
    public double cappedVariation() {
        return sum(CAPPED_VARIATION);
    }

    void save(ByteBuffer out) {
        out.putLong(seen);
        for (double[] blocks : sums) {
            Buffers.put(out, blocks);
        }
    }

    void load(ByteBuffer in) {
        seen = in.getLong();
        for (double[] blocks : sums) {
            Buffers.fill(in, blocks);
        }
    }

    private long start() {
        return Math.max(0, seen / block - SeriesSettings.BLOCKS_PER_WINDOW);
    }

    private int slot(long samplesBefore) {
        return (int) (samplesBefore / block % BLOCKS);
    }

    private double sum(int which) {
        double sum = 0;
        for (double part : sums[which]) {
            sum += part;
        }
        return sum;
    }
}
