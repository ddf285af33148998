package dev.ville.reference;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.MonitorSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** The sums of a series in 16 to 32 equal blocks, to see whether its risk changed along the way. */
final class Stretches implements DoubleConsumer {
    private static final int BLOCKS = 32;

    /** The samples from {@code first} to {@code last}, counted from 1. */
    record Stretch(long first, long last, double mean, double upper) {}

    private final SeriesSettings settings;
    private final double[] totals = new double[BLOCKS];
    private final double[] squares = new double[BLOCKS];
    private long size = 1;
    private long n;
    private double totalNearTop;

    Stretches(MonitorSettings settings) {
        this.settings = settings.series();
    }

    @Override
    public void accept(double given) {
        if (Double.isNaN(given)) {
            return;
        }
        if (n == size * BLOCKS) {
            halve(totals);
            halve(squares);
            size *= 2;
        }
        double loss = settings.range().capped(given);
        int block = (int) (n++ / size);
        totals[block] += loss;
        squares[block] += loss * loss;
        totalNearTop += 2 * loss >= settings.range().max() ? loss : 0;
    }

    private static void halve(double[] sums) {
        for (int block = 0; block < BLOCKS; block++) {
            sums[block] = block < BLOCKS / 2 ? sums[2 * block] + sums[2 * block + 1] : 0;
        }
    }

    /** Of all losses together, the share that comes from those in the upper half of the range. */
    double shareNearTop() {
        return totalNearTop / Arrays.stream(totals).sum();
    }

    /** The run of blocks, of an eighth of the samples or more, that has the lowest upper bound. */
    Optional<Stretch> best() {
        List<Stretch> all = new ArrayList<>();
        for (int first = 0; first * size < n; first++) {
            double total = 0;
            double square = 0;
            for (int last = first; last * size < n; last++) {
                total += totals[last];
                square += squares[last];
                long end = Math.min(n, (last + 1) * size);
                double count = (double) (end - first * size);
                double mean = total / count;
                if (8 * count >= (double) n) {
                    var projection = new Projection(settings, mean, Math.max(0, square / count - mean * mean));
                    all.add(new Stretch(first * size + 1, end, mean, projection.upper(count)));
                }
            }
        }
        return all.stream().min(Comparator.comparingDouble(Stretch::upper));
    }
}
