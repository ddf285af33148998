package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Simulation;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Streams whose true overspend is known, with the proven one looked at after every sample. */
class OverspendCoverageTest {
    private static final double DELTA = 0.05;
    private static final double THRESHOLD = 0.1;
    private static final int STREAMS = Simulation.size(200, 1000);
    private static final int SAMPLES = Simulation.size(3000, 30_000);

    /** The expected loss of sample t, given the last loss and by how much the losses so far have exceeded theirs. */
    private interface Risk {
        double at(int t, double last, double surprise);
    }

    private record Scenario(
            String name, LossRange range, Risk risk, ToDoubleBiFunction<SplittableRandom, Double> loss) {
        @Override
        public String toString() {
            return name;
        }
    }

    private record Outcome(boolean burned, boolean wrong, boolean plainWrong) {}

    static Stream<Scenario> scenarios() {
        Risk drifting = (t, last, surprise) -> 0.17 + 0.15 * Math.sin(t / 200.0);
        // It pauses at the threshold while luck is bad, so that the lucky wealth lasts while the truth stands still.
        Risk adaptive = (t, last, surprise) -> surprise > 10 ? THRESHOLD : 0.3;
        return Stream.of(
                binary("steady", (t, last, surprise) -> 0.2),
                binary("drifting", drifting),
                binary("bursty", (t, last, surprise) -> t % 1000 >= 900 ? 0.7 : 0.05),
                binary("errors in runs", (t, last, surprise) -> last > 0 ? 0.9 : 0.03),
                binary("adaptive", adaptive),
                new Scenario(
                        "drifting, bounded",
                        new LossRange.Bounded(10),
                        drifting,
                        (random, mean) -> 2 * mean * random.nextDouble()),
                // A Pareto loss of shape 1.5 has no variance.
                new Scenario(
                        "adaptive heavy tail",
                        new LossRange.Unbounded(null),
                        adaptive,
                        (random, mean) -> mean / 3 * Math.pow(1 - random.nextDouble(), -1 / 1.5)));
    }

    private static Scenario binary(String name, Risk risk) {
        return new Scenario(name, new LossRange.Binary(), risk, (random, mean) -> random.nextDouble() < mean ? 1 : 0);
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void theOverspendIsEverTooHighOnAtMostDeltaOfTheStreamsAndAPlainLimitOnMore(Scenario scenario) {
        List<Outcome> streams = IntStream.range(0, STREAMS)
                .parallel()
                .mapToObj(seed -> simulate(scenario, new SplittableRandom(seed)))
                .toList();
        double burned = count(streams, Outcome::burned);
        double wrong = count(streams, Outcome::wrong);
        double plainWrong = count(streams, Outcome::plainWrong);
        Simulation.report(
                "%s: of %d streams, %.0f burned; overspend ever too high %.0f, a plain 95%% limit %.0f",
                scenario, STREAMS, burned, wrong, plainWrong);

        assertThat(burned).as("streams on which a claim was made").isGreaterThan(STREAMS / 2.0);
        assertThat(wrong).isLessThanOrEqualTo(DELTA * STREAMS);
        assertThat(plainWrong).isGreaterThan(DELTA * STREAMS);
    }

    private static double count(List<Outcome> streams, Predicate<Outcome> which) {
        return (double) streams.stream().filter(which).count();
    }

    /** The plain limit is the observed overspend of the worst stretch, less 1.645 of its standard errors. */
    private static Outcome simulate(Scenario scenario, SplittableRandom random) {
        var series = new RiskSeries(new SeriesSettings(scenario.range(), THRESHOLD, DELTA, 500, false));
        boolean burned = false;
        boolean wrong = false;
        boolean plainWrong = false;
        double loss = 0;
        double surprise = 0;
        double truth = 0;
        double observed = 0;
        double squares = 0;
        int length = 0;
        for (int t = 1; t <= SAMPLES; t++) {
            double mean = scenario.risk().at(t, loss, surprise);
            loss = scenario.loss().applyAsDouble(random, mean);
            surprise += loss - mean;
            truth = Math.max(0, truth + mean - THRESHOLD);
            boolean before = series.burn();
            series.add(loss);
            burned |= series.burn();
            wrong |= !(series.overspend() <= truth);
            wrong |= series.burn() && !before && truth < series.settings().effectiveAllowance();

            observed = Math.max(0, observed + loss - THRESHOLD);
            squares = observed == 0 ? 0 : squares + (loss - THRESHOLD) * (loss - THRESHOLD);
            length = observed == 0 ? 0 : length + 1;
            plainWrong |= length > 0 && observed - 1.645 * Math.sqrt(squares - observed * observed / length) > truth;
        }
        return new Outcome(burned, wrong, plainWrong);
    }
}
