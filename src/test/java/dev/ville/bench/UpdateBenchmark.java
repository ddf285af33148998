package dev.ville.bench;

import dev.ville.bounds.Bisection;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.Shares;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One sample's update with all its bounds and alarms, against the same four interval ends found by bisection, and ADWIN. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class UpdateBenchmark {
    private static final int START = 100_000;
    private static final double MEAN = 0.1;

    @Param({"bernoulli", "bernstein"})
    public String family;

    private final SplittableRandom random = new SplittableRandom(1);
    private boolean binary;
    private RiskSeries series;
    private SeriesReport report;
    private Object adwin;

    @Setup(Level.Iteration)
    public void fill() throws Throwable {
        adwin = Moa.create("ADWIN");
        binary = family.equals("bernoulli");
        series = new RiskSeries(SeriesSettings.of(binary ? new LossRange.Binary() : new LossRange.Bounded(1), 0.15));
        for (int i = 0; i < START; i++) {
            series.add(loss());
            Moa.update(adwin, loss());
        }
        report = series.report();
    }

    @Benchmark
    public double ville() {
        series.add(loss());
        return series.lower()
                + series.upper()
                + series.recentLower()
                + series.recentUpper()
                + series.variationUpper()
                + series.variationLower()
                + series.overspend()
                + (series.burn() ? 1 : 0)
                + series.state().label().length();
    }

    @Benchmark
    public double bisection() {
        return ends(report.n(), report.mean(), 0.025)
                + ends(report.recentN(), report.recentMean(), 0.025 * Shares.share(START / 1000 - 5, 10));
    }

    @Benchmark
    public boolean adwin() throws Throwable {
        return Moa.update(adwin, loss());
    }

    private double ends(long count, double mean, double delta) {
        double n = (double) count;
        double variation = report.quadraticVariation() * n / START;
        return binary
                ? Bisection.bernoulli(n, n * mean, delta, 0) + Bisection.bernoulli(n, n - n * mean, delta, 0)
                : Bisection.bernstein(n, n * mean, variation, delta, 0)
                        + Bisection.bernstein(n, n - n * mean, variation, delta, 0);
    }

    private double loss() {
        double uniform = random.nextDouble();
        if (binary) {
            return uniform < MEAN ? 1 : 0;
        }
        return 2 * MEAN * uniform;
    }
}
