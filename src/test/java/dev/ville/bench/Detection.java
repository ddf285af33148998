package dev.ville.bench;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.State;
import dev.ville.report.Figures;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Ville beside other detectors, on the same seeded streams of errors. */
final class Detection {
    private static final double THRESHOLD = 0.12;
    private static final double HEALTHY = 0.10;
    private static final int STREAMS = 100;
    private static final int HEALTHY_SAMPLES = 1_000_000;
    private static final int BEFORE_RISE = 20_000;
    private static final int AFTER_RISE = 100_000;

    private Detection() {}

    private static Map<String, Supplier<DoublePredicate>> detectors() {
        Map<String, Supplier<DoublePredicate>> all = new LinkedHashMap<>();
        all.put("Ville, `spike`", () -> ville(RiskSeries::spike));
        all.put("Ville, `breach`", () -> ville(series -> series.state() == State.BREACHED));
        all.put("ADWIN", () -> Moa.detector("ADWINChangeDetector"));
        all.put("DDM", () -> Moa.detector("DDM"));
        all.put("HDDM-A", () -> Moa.detector("HDDM_A_Test"));
        all.put("HDDM-W", () -> Moa.detector("HDDM_W_Test"));
        all.put("Page-Hinkley", () -> Moa.detector("PageHinkleyDM"));
        all.put("Mean of the last 1,000", () -> rollingMean(1000));
        all.put("Mean of the last 5,000", () -> rollingMean(5000));
        return all;
    }

    static void run() {
        System.out.println(
                "| detector | false alarm at 0.10 | at 0.12 | after a harmless rise to 0.115 | delay to 0.13 | to 0.15 | to 0.20 | to 0.40 |");
        detectors()
                .forEach((name, detector) -> System.out.println("| " + name + " | "
                        + alarmed(detector, HEALTHY, 0, HEALTHY) + " | " + alarmed(detector, THRESHOLD, 0, THRESHOLD)
                        + " | " + alarmed(detector, HEALTHY, BEFORE_RISE, 0.115) + " | "
                        + DoubleStream.of(0.13, 0.15, 0.2, 0.4)
                                .mapToObj(risen -> delay(detector, risen))
                                .collect(Collectors.joining(" | "))
                        + " |"));
    }

    /** The share of million-sample streams with any alarm, though the risk never passes the threshold. */
    private static String alarmed(Supplier<DoublePredicate> detector, double before, int change, double after) {
        long streams = IntStream.range(0, STREAMS)
                .parallel()
                .filter(seed -> firstAlarm(detector.get(), seed, before, change, after, HEALTHY_SAMPLES - change)
                        != Integer.MAX_VALUE)
                .count();
        return Figures.plain(100.0 * (double) streams / STREAMS) + "%";
    }

    /** The median number of samples from the rise to the first alarm after it. */
    private static String delay(Supplier<DoublePredicate> detector, double risen) {
        int median = IntStream.range(0, STREAMS)
                .parallel()
                .map(seed -> firstAlarm(detector.get(), seed, HEALTHY, BEFORE_RISE, risen, AFTER_RISE))
                .sorted()
                .toArray()[STREAMS / 2];
        return median == Integer.MAX_VALUE ? "over " + Figures.count(AFTER_RISE) : Figures.count(median);
    }

    private static int firstAlarm(
            DoublePredicate detector, int seed, double before, int change, double after, int watched) {
        var random = new SplittableRandom(seed);
        for (int t = 1 - change; t <= watched; t++) {
            if (detector.test(random.nextDouble() < (t > 0 ? after : before) ? 1 : 0) && t > 0) {
                return t;
            }
        }
        return Integer.MAX_VALUE;
    }

    private static DoublePredicate ville(Predicate<RiskSeries> alarm) {
        var series = new RiskSeries(SeriesSettings.of(new LossRange.Binary(), THRESHOLD));
        return loss -> {
            series.add(loss);
            return alarm.test(series);
        };
    }

    private static DoublePredicate rollingMean(int window) {
        double[] last = new double[window];
        double[] sum = {0};
        int[] n = {0};
        return loss -> {
            sum[0] += loss - last[n[0] % window];
            last[n[0]++ % window] = loss;
            return n[0] >= window && sum[0] / window > THRESHOLD;
        };
    }
}
