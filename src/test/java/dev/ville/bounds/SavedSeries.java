package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The series whose bytes are kept in src/test/resources/bounds/series-FORMAT.csv. It uses only what the first release
 * has, so that the classes of a format's own version can write its file, once:
 *
 * <pre>java -cp CLASSES src/test/java/dev/ville/bounds/SavedSeries.java</pre>
 */
@SuppressWarnings("ImmutableEnumChecker") // Ranges are records of numbers.
enum SavedSeries {
    EMPTY(new LossRange.Binary(), 0.1, 5000, 0, 0.05, 0),
    YOUNG(new LossRange.Binary(), 0.1, 5000, 37, 0.05, 0),
    BINARY(new LossRange.Binary(), 0.1, 5000, 12_345, 0.05, 0),
    NO_THRESHOLD(new LossRange.Bounded(1), null, 5000, 20_000, 0.4, 0),
    BOUNDED(new LossRange.Bounded(3), 0.5, 500, 4321, 0.2, 0),
    UNBOUNDED(new LossRange.Unbounded(null), 0.5, 500, 4321, 0.1, 0),
    RMS_LIMITED(new LossRange.Unbounded(20.0), 0.5, 500, 4321, 0.1, 0),
    MISSING(new LossRange.Bounded(3), 0.5, 500, 4321, 0.2, 0.02),
    SPIKE(new LossRange.Binary(), 0.1, 5000, 20_000, 0.2, 0),
    MISSING_AND_SPIKE(new LossRange.Binary(), 0.1, 500, 777, 0.4, 0.1);

    /** How many samples follow the saved ones: first calm ones, which clear a spike, and then ones that raise one. */
    private static final int LATER = 4000;

    private final LossRange range;
    private final Double threshold;
    private final int window;
    private final int saved;
    private final double rate;
    private final double missingRate;

    SavedSeries(LossRange range, Double threshold, int window, int saved, double rate, double missingRate) {
        this.range = range;
        this.threshold = threshold;
        this.window = window;
        this.saved = saved;
        this.rate = rate;
        this.missingRate = missingRate;
    }

    SeriesSettings settings() {
        return new SeriesSettings(range, threshold, 0.05, window, false);
    }

    RiskSeries whenSaved() {
        var series = new RiskSeries(settings());
        var random = new Random(1);
        for (int t = 0; t < saved; t++) {
            add(series, random, rate);
        }
        return series;
    }

    void goOn(RiskSeries series) {
        var random = new Random(2);
        for (int t = 0; t < LATER; t++) {
            add(series, random, t < LATER - 500 ? 0.02 : 0.6);
        }
    }

    private void add(RiskSeries series, Random random, double chanceOfLoss) {
        if (random.nextDouble() < missingRate) {
            series.addMissing();
        } else if (random.nextDouble() >= chanceOfLoss) {
            series.add(0);
        } else if (range instanceof LossRange.Unbounded) {
            series.add(1 / Math.sqrt(1e-3 + random.nextDouble()));
        } else {
            series.add(range instanceof LossRange.Binary ? 1 : range.max() * random.nextDouble());
        }
    }

    static byte[] bytes(RiskSeries series, ByteOrder order) {
        ByteBuffer out = ByteBuffer.allocate(RiskSeries.MOST_BYTES).order(order);
        series.save(out);
        return Arrays.copyOf(out.array(), out.position());
    }

    /** All that a series says, as words between spaces. */
    static String figures(RiskSeries series) {
        SeriesReport report = series.report();
        return Stream.of(
                        report.n(),
                        report.mean(),
                        report.lower(),
                        report.upper(),
                        report.recentN(),
                        report.recentMean(),
                        report.recentLower(),
                        report.recentUpper(),
                        report.quadraticVariation(),
                        report.predictableVariation(),
                        report.variationUpper(),
                        report.state(),
                        report.spike(),
                        series.onset().orElse(0),
                        series.missing())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    public static void main(String[] arguments) {
        System.out.println("series,littleEndian,figures,laterFigures,bytes");
        for (SavedSeries each : values()) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                RiskSeries series = each.whenSaved();
                String bytes = Base64.getEncoder().encodeToString(bytes(series, order));
                String figures = figures(series);
                each.goOn(series);
                System.out.println(String.join(
                        ",", each.name(), "" + order.equals(ByteOrder.LITTLE_ENDIAN), figures, figures(series), bytes));
            }
        }
    }
}
