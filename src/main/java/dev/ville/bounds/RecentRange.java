package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The sums of the samples after the jB-th, j = max(0, ⌊(n − W)/B⌋): five whole blocks and the one being filled.
 *
 * <p>Each start j is a claim of its own, and takes share(j, 10) of δ. A zero that may not belong to the series
 * joins the block being filled and takes up none of it, so both sides of an interval cover the same stretch.
 */
final class RecentRange extends Sums {
    static final int BLOCKS = SeriesSettings.BLOCKS_PER_WINDOW + 1;
    private static final int TOTAL = 0;
    private static final int SQUARES = 1;
    private static final int CAPPED_TOTAL = 2;
    private static final int CAPPED_VARIATION = 3;

    // From here on the sums are counts.
    private static final int MISSING = 4;
    private static final int EXTRA_ZEROS = 5;
    private static final int KINDS = 6;

    private final int block;
    private final double[][] sums = new double[KINDS][BLOCKS];
    private long seen;

    // These follow from the above, and change only with the block.
    private final double[] ofWholeBlocks = new double[KINDS];
    private int filling;
    private long blockEnd;
    private long start;
    private double shareOfDelta;

    RecentRange(int block) {
        this.block = block;
        startBlock();
    }

    void add(double loss, double cappedLoss, double cappedDeviation) {
        int slot = filling;
        sums[TOTAL][slot] += loss;
        sums[SQUARES][slot] += loss * loss;
        sums[CAPPED_TOTAL][slot] += cappedLoss;
        sums[CAPPED_VARIATION][slot] += cappedDeviation;
        seen++;
        if (seen == blockEnd) {
            for (double[] blocks : sums) {
                blocks[slot(seen)] = 0;
            }
            startBlock();
        }
    }

    /** Counts the sample that is added next as missing. */
    void expectMissing() {
        sums[MISSING][filling]++;
    }

    void addExtraZero(double cappedDeviation) {
        sums[CAPPED_VARIATION][filling] += cappedDeviation;
        sums[EXTRA_ZEROS][filling]++;
    }

    private void startBlock() {
        filling = slot(seen);
        blockEnd = (seen / block + 1) * block;
        start = Math.max(0, seen / block - SeriesSettings.BLOCKS_PER_WINDOW);
        shareOfDelta = Shares.share(start, 10);
        for (int which = 0; which < sums.length; which++) {
            ofWholeBlocks[which] = 0;
            for (int slot = 0; slot < BLOCKS; slot++) {
                ofWholeBlocks[which] += slot == filling ? 0 : sums[which][slot];
            }
        }
    }

    boolean blockEnded() {
        return seen == blockEnd - block;
    }

    /** S of the block that holds the last sample. */
    double lastBlockTotal() {
        return sums[TOTAL][slot(seen - 1)];
    }

    /** The place, among {@link #BLOCKS}, of the block that takes the next sample. */
    int fillingSlot() {
        return filling;
    }

    /** The place of the range's first block. */
    int firstSlot() {
        return (int) (start % BLOCKS);
    }

    /** How many of the losses are known. */
    long known() {
        return seen - start * block - (long) sum(MISSING);
    }

    double shareOfDelta() {
        return shareOfDelta;
    }

    @Override
    long n() {
        return seen - start * block + (long) sum(EXTRA_ZEROS);
    }

    @Override
    double total() {
        return sum(TOTAL);
    }

    @Override
    double squares() {
        return sum(SQUARES);
    }

    @Override
    double cappedTotal() {
        return sum(CAPPED_TOTAL);
    }

    @Override
    double cappedVariation() {
        return sum(CAPPED_VARIATION);
    }

    /**
     * Writes a byte with a bit for each kind of sum that needs writing, and then those kinds. A bounded loss is its own
     * capped loss and a loss of 0 or 1 is its own square, so sums that repeat the totals need none, nor do counts of 0.
     */
    void save(ByteBuffer out) {
        int written = 1 << TOTAL;
        for (int which = TOTAL + 1; which < KINDS; which++) {
            written |= (which < MISSING ? repeatsTotals(which) : sum(which) == 0) ? 0 : 1 << which;
        }
        out.put((byte) written);
        for (int which = 0; which < KINDS; which++) {
            if ((written & (1 << which)) == 0) {
                continue;
            }
            if (which < MISSING) {
                Buffers.put(out, sums[which]);
            } else {
                for (double count : sums[which]) {
                    Buffers.putCount(out, (long) count);
                }
            }
        }
    }

    /** Reads, into a new range, what was saved after {@code samples} samples. */
    void load(long samples, ByteBuffer in) {
        seen = samples;
        int written = in.get();
        for (int which = 0; which < MISSING; which++) {
            if ((written & (1 << which)) != 0) {
                Buffers.fill(in, sums[which]);
            } else {
                System.arraycopy(sums[TOTAL], 0, sums[which], 0, BLOCKS);
            }
        }
        for (int which = MISSING; which < KINDS; which++) {
            if ((written & (1 << which)) != 0) {
                Arrays.setAll(sums[which], slot -> (double) Buffers.count(in));
            }
        }
        startBlock();
    }

    /** Format 1 has no counts. There each missing loss added 0 to these totals, and 1 to those of {@code worst}. */
    void countMissingAgainst(RecentRange worst) {
        Arrays.setAll(sums[MISSING], slot -> Math.rint(worst.sums[TOTAL][slot] - sums[TOTAL][slot]));
        startBlock();
    }

    /** Reads what format 1 saved after {@code samples} samples. Returns false if no such blocks can have been saved. */
    boolean loadFormat1(long samples, boolean bounded, ByteBuffer in) {
        if (in.getLong() != samples) {
            return false;
        }
        seen = samples;
        for (int which = 0; which < MISSING; which++) {
            Buffers.fill(in, sums[which]);
        }
        startBlock();
        for (int slot = 0; slot < BLOCKS; slot++) {
            long taken = slot == filling ? seen % block : slot < seen / block ? block : 0;
            if (!(sums[CAPPED_TOTAL][slot] <= (double) taken)) {
                return false;
            }
        }
        return !bounded || repeatsTotals(CAPPED_TOTAL);
    }

    private boolean repeatsTotals(int which) {
        for (int slot = 0; slot < BLOCKS; slot++) {
            if (sums[which][slot] != sums[TOTAL][slot]) {
                return false;
            }
        }
        return true;
    }

    private int slot(long samplesBefore) {
        return (int) (samplesBefore / block % BLOCKS);
    }

    private double sum(int which) {
        return ofWholeBlocks[which] + sums[which][filling];
    }
}
