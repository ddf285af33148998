package dev.ville.explain;

import java.util.DoubleSummaryStatistics;

/** How the mean loss moved between two stretches. Its sums are in units of the largest loss, so no square overflows. */
final class Rise {
    final Sums before = new Sums();
    final Sums after = new Sums();
    final double unit;
    private final double base;

    Rise(Stretch earlier, Stretch later) {
        DoubleSummaryStatistics losses = earlier.losses();
        double largest = Math.max(losses.getMax(), later.losses().getMax());
        unit = largest > 0 ? largest : 1;
        base = losses.getAverage() / unit;
        earlier.labelled().forEach(sample -> before.add(deviation(sample.loss())));
        later.labelled().forEach(sample -> after.add(deviation(sample.loss())));
    }

    /** The loss less the mean loss before. */
    double deviation(double loss) {
        return loss / unit - base;
    }

    /** The mean loss of some samples, in the loss's own unit. What rounding leaves of a mean of 0 is dropped. */
    double risk(Sums samples) {
        double mean = samples.mean() + base;
        return mean < 1e-9 * base ? 0 : mean * unit;
    }

    double size() {
        return after.mean() - before.mean();
    }

    boolean isBeyondChance(double delta) {
        double error = Math.sqrt(before.variance() / (double) before.n + after.variance() / (double) after.n);
        return size() > 0 && size() > Contrast.critical(delta) * error;
    }
}
