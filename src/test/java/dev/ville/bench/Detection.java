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
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Ville beside other detectors, on the same seeded streams of errors. Streams run one at a time, because MOA's HDDM-W
 * keeps its state in static fields.
 */
final class Detection {
    private static final double THRESHOLD = 0.12;
    private static final double HEALTHY = 0.10;
    private static final int STREAMS = 100;
    private static final int HEALTHY_SAMPLES = 1_000_000;
    private static final int BEFORE_RISE = 20_000;
    private static final int AFTER_RISE = 100_000;
    private static final double IN_BURST = 0.5;
    private static final double BETWEEN_BURSTS = 0.08;
    private static final int SAMPLES_PER_BURSTY_ONE = 20;

    private Detection() {}

    private static Map<String, Supplier<DoublePredicate>> detectors() {
        Map<String, Supplier<DoublePredicate>> all = new LinkedHashMap<>();
        all.put("Ville, `spike`", () -> ville(RiskSeries::spike));
        all.put("Ville, `burn`", () -> ville(RiskSeries::burn));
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
                "| detector | false alarm at 0.10 | at 0.12 | after a harmless rise to 0.115 | bursts of 25 | bursts of 100 | delay to 0.13 | to 0.15 | to 0.20 | to 0.40 |");
        detectors()
                .forEach((name, detector) -> System.out.println("| " + name + " | "
                        + alarmed(detector, 0, t -> HEALTHY) + " | " + alarmed(detector, 0, t -> THRESHOLD) + " | "
                        + alarmed(detector, BEFORE_RISE, riseTo(0.115)) + " | "
                        + alarmed(detector, 0, burstsOf(25)) + " | " + alarmed(detector, 0, burstsOf(100)) + " | "
                        + DoubleStream.of(0.13, 0.15, 0.2, 0.4)
                                .mapToObj(risen -> delay(detector, risen))
                                .collect(Collectors.joining(" | "))
                        + " |"));
    }

    private static IntToDoubleFunction riseTo(double risen) {
        return t -> t > 0 ? risen : HEALTHY;
    }

    /** They average 0.101. A burst of 25 overspends by 9.5, under the allowance of 12, and one of 100 by 38. */
    private static IntToDoubleFunction burstsOf(int length) {
        return t -> (t - 1) / length % SAMPLES_PER_BURSTY_ONE == SAMPLES_PER_BURSTY_ONE - 1 ? IN_BURST : BETWEEN_BURSTS;
    }

    /** The share of million-sample streams with any alarm, though no window's risk passes the threshold. */
    private static String alarmed(Supplier<DoublePredicate> detector, int change, IntToDoubleFunction risk) {
        long streams = IntStream.range(0, STREAMS)
                .filter(seed ->
                        firstAlarm(detector.get(), seed, risk, change, HEALTHY_SAMPLES - change) != Integer.MAX_VALUE)
                .count();
        return Figures.plain(100.0 * (double) streams / STREAMS) + "%";
    }

    /** The median number of samples from the rise to the first alarm after it. */
    private static String delay(Supplier<DoublePredicate> detector, double risen) {
        int median = IntStream.range(0, STREAMS)
                .map(seed -> firstAlarm(detector.get(), seed, riseTo(risen), BEFORE_RISE, AFTER_RISE))
                .sorted()
                .toArray()[STREAMS / 2];
        return median == Integer.MAX_VALUE ? "over " + Figures.count(AFTER_RISE) : Figures.count(median);
    }

    private static int firstAlarm(
            DoublePredicate detector, int seed, IntToDoubleFunction risk, int change, int watched) {
        var random = new SplittableRandom(seed);
        for (int t = 1 - change; t <= watched; t++) {
            if (detector.test(random.nextDouble() < risk.applyAsDouble(t) ? 1 : 0) && t > 0) {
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
