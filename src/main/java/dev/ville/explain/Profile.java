package dev.ville.explain;

import dev.ville.input.row.FeatureReader;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What a feature's values are like, from a draw of the samples. It knows no loss, so the choice of slices cannot favour
 * those that look bad by chance.
 *
 * @param commonest the keys of the values that get a slice each, in ascending order
 * @param deciles of the numbers before, without repeats
 * @param distinct how many different values there are
 * @param coincidence the chance that two values, taken at random, are the same
 * @param least the least number; infinite if there is none
 * @param times whether all the texts that were tried are times
 */
@SuppressWarnings("ArrayRecordComponent") // Profiles are never compared.
record Profile(
        long[] commonest,
        double[] deciles,
        int values,
        int texts,
        int distinct,
        double coincidence,
        double least,
        boolean whole,
        boolean times) {
    static final int MOST_VALUES = 50;

    private static final int TEXTS_TRIED_AS_TIMES = 20;

    /** Takes the drawn values of one feature. */
    static final class Draw {
        private final LongStream.Builder keys = LongStream.builder();
        private final DoubleStream.Builder numbersBefore = DoubleStream.builder();
        private int texts;
        private double least = Double.POSITIVE_INFINITY;
        private boolean whole = true;
        private boolean times = true;

        void add(FeatureSpool.Cell cell, boolean before) {
            keys.add(cell.key());
            if (cell.isText()) {
                times = times && (texts >= TEXTS_TRIED_AS_TIMES || FeatureReader.isTime(cell.text()));
                texts++;
                return;
            }
            least = Math.min(least, cell.number);
            whole &= cell.number == Math.rint(cell.number);
            if (before) {
                numbersBefore.add(cell.number);
            }
        }

        Profile profile() {
            long[] sorted = keys.build().sorted().toArray();
            var top = new PriorityQueue<>(Comparator.comparingInt(Run::count));
            int distinct = 0;
            double pairs = 0;
            for (int start = 0, end = 0; start < sorted.length; start = end) {
                while (end < sorted.length && sorted[end] == sorted[start]) {
                    end++;
                }
                distinct++;
                pairs += Math.pow(end - start, 2);
                if (end - start > 1) {
                    top.add(new Run(sorted[start], end - start));
                }
                if (top.size() > MOST_VALUES) {
                    top.remove();
                }
            }
            return new Profile(
                    top.stream().mapToLong(Run::key).sorted().toArray(),
                    deciles(numbersBefore.build().sorted().toArray()),
                    sorted.length,
                    texts,
                    distinct,
                    pairs / Math.pow(sorted.length, 2),
                    least,
                    whole,
                    times && texts > 0);
        }

        /** The k-th is the least value that has k tenths of all at or under it. */
        private static double[] deciles(double[] sorted) {
            return IntStream.range(1, sorted.length == 0 ? 1 : 10)
                    .mapToDouble(k -> sorted[(k * sorted.length + 9) / 10 - 1])
                    .distinct()
                    .toArray();
        }
    }

    private record Run(long key, int count) {}
}
