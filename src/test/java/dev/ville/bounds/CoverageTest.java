package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Simulation;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Streams whose true risk is known, with every bound looked at after every sample. */
class CoverageTest {
    private static final double DELTA = 0.05;
    private static final int STREAMS = Simulation.size(200, 1000);
    private static final int SAMPLES = Simulation.size(3000, 30_000);
    private static final int WINDOW = 500;

    /** A Pareto loss of this shape has a second moment and no third. */
    private static final double SHAPE = 2.5;

    private static final double RMS_PER_MEAN = (SHAPE - 1) / Math.sqrt(SHAPE * (SHAPE - 2));

    private enum Claim {
        LIFETIME,
        RECENT,
        VARIATION,
        SPIKE,
        PLAIN_INTERVAL
    }

    /** The expected loss of sample t, given by how much the losses so far have exceeded theirs. */
    private interface Risk {
        double at(int t, double surprise);
    }

    /** No risk exceeds {@code top}, which is the threshold, so every spike is false. */
    private record Scenario(
            String name, LossRange range, double top, Risk risk, ToDoubleBiFunction<SplittableRandom, Double> loss) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Scenario> scenarios() {
        var binary = new LossRange.Binary();
        var bounded = new LossRange.Bounded(10);
        Risk drifting = (t, surprise) -> 0.05 + 0.25 * (t / 700 % 2) + 0.05 * Math.sin(t / 90.0);
        // It takes the most variance while luck is good, which is what drives an upper bound under the truth.
        Risk adaptive = (t, surprise) -> surprise < 0 ? 0.5 : 0.02;
        return Stream.of(
                new Scenario("steady", binary, 0.3, (t, surprise) -> 0.3, CoverageTest::coin),
                new Scenario("drifting", binary, 0.35, drifting, CoverageTest::coin),
                new Scenario("adaptive", binary, 0.5, adaptive, CoverageTest::coin),
                new Scenario("rare", binary, 0.002, (t, surprise) -> 0.002, CoverageTest::coin),
                new Scenario("steady, bounded", bounded, 0.3, (t, surprise) -> 0.3, CoverageTest::uniform),
                new Scenario("drifting, bounded", bounded, 0.35, drifting, CoverageTest::uniform),
                new Scenario("adaptive, bounded", bounded, 0.5, adaptive, CoverageTest::jump),
                new Scenario("rare, bounded", bounded, 0.02, (t, surprise) -> 0.02, CoverageTest::jump),
                new Scenario(
                        "heavy tail",
                        new LossRange.Unbounded(RMS_PER_MEAN),
                        1,
                        (t, surprise) -> 1,
                        CoverageTest::pareto),
                new Scenario(
                        "adaptive heavy tail",
                        new LossRange.Unbounded(0.5 * RMS_PER_MEAN),
                        0.5,
                        adaptive,
                        CoverageTest::pareto),
                // A loss of 100 once in 100 samples has mean 1 and root mean square 10, and meets its limit exactly.
                new Scenario(
                        "rare and huge",
                        new LossRange.Unbounded(10.0),
                        1,
                        (t, surprise) -> 1,
                        (random, mean) -> 100 * coin(random, mean / 100)));
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void eachPromiseIsEverBrokenOnAtMostDeltaOfTheStreams(Scenario scenario) {
        List<Set<Claim>> streams = simulate(scenario);
        Simulation.report(
                "%s: of %d streams, ever wrong %s",
                scenario,
                STREAMS,
                Arrays.stream(Claim.values())
                        .map(claim -> claim + " " + wrong(streams, claim))
                        .toList());
        for (Claim claim : EnumSet.complementOf(EnumSet.of(Claim.PLAIN_INTERVAL))) {
            assertThat((double) wrong(streams, claim)).as(claim.name()).isLessThanOrEqualTo(DELTA * STREAMS);
        }
    }

    @Test
    void theSameCheckCatchesAPlain95PercentInterval() {
        List<Set<Claim>> streams = simulate(scenarios().findFirst().orElseThrow());
        assertThat((double) wrong(streams, Claim.PLAIN_INTERVAL)).isGreaterThan(DELTA * STREAMS);
    }

    private static long wrong(List<Set<Claim>> streams, Claim claim) {
        return streams.stream().filter(broken -> broken.contains(claim)).count();
    }

    private static List<Set<Claim>> simulate(Scenario scenario) {
        return IntStream.range(0, STREAMS)
                .parallel()
                .mapToObj(seed -> brokenClaims(scenario, new SplittableRandom(seed)))
                .toList();
    }

    private static Set<Claim> brokenClaims(Scenario scenario, SplittableRandom random) {
        var series = new RiskSeries(new SeriesSettings(scenario.range(), scenario.top(), DELTA, WINDOW, false));
        Set<Claim> broken = EnumSet.noneOf(Claim.class);
        double[] expected = new double[SAMPLES + 1];
        double total = 0;
        double squares = 0;
        for (int n = 1; n <= SAMPLES; n++) {
            double mean = scenario.risk().at(n, total - expected[n - 1]);
            double loss = scenario.loss().applyAsDouble(random, mean);
            expected[n] = expected[n - 1] + mean;
            total += loss;
            squares += loss * loss;
            series.add(loss);
            SeriesReport report = series.report();
            double risk = expected[n] / n;
            double recentRisk = (expected[n] - expected[n - (int) report.recentN()]) / (double) report.recentN();
            note(broken, Claim.LIFETIME, !(report.lower() <= risk && risk <= report.upper()));
            note(broken, Claim.RECENT, !(report.recentLower() <= recentRisk && recentRisk <= report.recentUpper()));
            note(broken, Claim.VARIATION, !(series.variationLower() <= risk && risk <= report.variationUpper()));
            note(broken, Claim.SPIKE, report.spike());
            // The plain interval is spared the first 100 samples, where its normal approximation is unfair.
            double error = Math.sqrt(squares - total * total / n) / n;
            note(broken, Claim.PLAIN_INTERVAL, n >= 100 && Math.abs(total / n - risk) > 1.96 * error);
        }
        return broken;
    }

    private static void note(Set<Claim> broken, Claim claim, boolean wrong) {
        if (wrong) {
            broken.add(claim);
        }
    }

    private static double coin(SplittableRandom random, double mean) {
        return random.nextDouble() < mean ? 1 : 0;
    }

    private static double uniform(SplittableRandom random, double mean) {
        return 2 * mean * random.nextDouble();
    }

    private static double jump(SplittableRandom random, double mean) {
        return 10 * coin(random, mean / 10);
    }

    private static double pareto(SplittableRandom random, double mean) {
        return mean * (SHAPE - 1) / SHAPE * Math.pow(1 - random.nextDouble(), -1 / SHAPE);
    }
}
