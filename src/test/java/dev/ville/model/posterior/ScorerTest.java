package dev.ville.model.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Margins on means are four standard errors. */
class ScorerTest {
    private static final int SAMPLES = 20_000;
    private static final LossSettings BRIER = LossSettings.named("brier");
    private static final LossSettings ZERO_ONE = LossSettings.named("zero-one");
    private static final FeatureEncoder ENCODER = encoder(FeatureEncoder.Scale.NONE);
    private static final Model LINEAR = Model.linear(ENCODER, new Target.Classes(List.of("0", "1")));
    private static final Model NETWORK = new Model(ENCODER, new Target.Classes(List.of("0", "1", "2")), 4, 2);

    private static FeatureEncoder encoder(FeatureEncoder.Scale scale) {
        return new FeatureEncoder(
                Stream.of("x", "y")
                        .map(name -> new FeatureEncoder.Column(name, new Scaling(0, 1), List.of()))
                        .toList(),
                scale);
    }

    private static Example example(long index) {
        return new Example(index, Map.of("x", new Feature.Numeric(2), "y", new Feature.Numeric(-1)), "1");
    }

    private static Evidence evidence(Weights weights, LossSettings loss, int draws) {
        var scorer = new Scorer(LINEAR, weights, loss, draws, false, 1);
        var evidence = new Evidence(new LimitedLoss(loss).range(), 3000);
        IntStream.range(0, SAMPLES).forEach(index -> evidence.add(scorer.score(example(index))));
        return evidence;
    }

    /** The network's definition, on weights that are given whole. */
    private static double brier(double[] weights) {
        double[] values = {2, -1};
        int next = 0;
        for (int layer = 0; layer < 3; layer++) {
            double[] sums = new double[layer < 2 ? 4 : 3];
            for (int i = -1; i < values.length; i++) {
                for (int k = 0; k < sums.length; k++) {
                    sums[k] += weights[next++] * (i < 0 ? 1 : values[i]);
                }
            }
            double[] leaky =
                    Arrays.stream(sums).map(z -> z > 0 ? z : Model.LEAK * z).toArray();
            double norm =
                    Math.max(1, Math.sqrt(Arrays.stream(leaky).map(z -> z * z).sum()));
            values = layer < 2 ? Arrays.stream(leaky).map(z -> z / norm).toArray() : sums;
        }
        return new LimitedLoss(BRIER).trainable().of(values, 1);
    }

    private static double squaredGradient(double[] weights) {
        double sum = 0;
        for (int j = 0; j < weights.length; j++) {
            double[] moved = weights.clone();
            moved[j] += 1e-6;
            double above = brier(moved);
            moved[j] -= 2e-6;
            sum += Math.pow((above - brier(moved)) / 2e-6, 2);
        }
        return sum;
    }

    @Test
    void aNetworksLossAndGradientAreThoseOfItsDefinition() {
        var random = new Random(1);
        for (double size : new double[] {0.1, 0.5, 2}) {
            double[] weights = random.doubles(NETWORK.weights(), -size, size).toArray();
            Scorer.Scores scores =
                    new Scorer(NETWORK, new Weights.Dirac(weights), BRIER, 1, false, 1).score(example(1));
            assertThat(scores.losses()[0]).isEqualTo(scores.deployed()).isCloseTo(brier(weights), within(1e-12));
            assertThat(scores.squaredGradient()).isCloseTo(squaredGradient(weights), withinPercentage(1e-4));
        }
    }

    @Test
    void aNetworksDrawsFollowTheSameLawAsDrawsOfAllItsWeights() {
        var random = new Random(2);
        double[] mean = random.doubles(NETWORK.weights(), -1, 1).toArray();
        double[] variance = random.doubles(NETWORK.weights(), 0.01, 0.6).toArray();
        var scorer = new Scorer(
                NETWORK, new GaussianWeights(mean, variance, mean, VarianceGrid.PAPER, 1), BRIER, 1, false, 1);
        var drawn = IntStream.range(0, SAMPLES)
                .mapToObj(i -> IntStream.range(0, mean.length)
                        .mapToDouble(j -> mean[j] + Math.sqrt(variance[j]) * random.nextGaussian())
                        .toArray())
                .toList();
        assertSameMean(SAMPLES, i -> scorer.score(example(i)).losses()[0], i -> brier(drawn.get(i)));
        assertSameMean(
                SAMPLES, i -> Math.pow(scorer.score(example(i)).losses()[0], 2), i -> Math.pow(brier(drawn.get(i)), 2));
        assertSameMean(2000, i -> scorer.score(example(i)).squaredGradient(), i -> squaredGradient(drawn.get(i)));
    }

    private static void assertSameMean(int count, IntToDoubleFunction first, IntToDoubleFunction second) {
        double[] gaps = IntStream.range(0, count)
                .mapToDouble(i -> first.applyAsDouble(i) - second.applyAsDouble(i))
                .toArray();
        double deviation = Math.sqrt(Arrays.stream(gaps).map(gap -> gap * gap).sum());
        assertThat(Arrays.stream(gaps).sum()).isCloseTo(0, within(4 * deviation));
    }

    @Test
    void aStudentPosteriorErrsAsItsTailSays() {
        var student = new Weights.Student(new Weights.Dirac(new double[] {0, 1, 0}), 0.1, 2.5);
        double error = TDistribution.of(2.5).cumulativeProbability(-2 / Math.sqrt(0.1 * 6));
        Evidence evidence = evidence(student, ZERO_ONE, 4);
        assertThat(evidence.mean()).isCloseTo(error, within(4 * Math.sqrt(error / SAMPLES / 4)));
        assertThat(evidence.flatness(student)).isNaN();
    }

    @Test
    void aSampledPosteriorDrawsEachStateEquallyOften() {
        var states = Stream.of(-1, 1, 2, 3)
                .map(bias -> new Weights.Dirac(new double[] {bias, 0, 0}))
                .toList();
        assertThat(evidence(new Weights.Sampled(states, 1), ZERO_ONE, 2).mean())
                .isCloseTo(0.25, within(4 * Math.sqrt(0.25 * 0.75 / SAMPLES / 2)));
    }

    /**
     * On one sample Err is a constant, so the QSB ratio is Err itself, however few the draws. The margin loss has the
     * slope α/2 while the output lies within ±1/α, and ‖x‖² = 6.
     */
    @Test
    void flatnessAndTheQsbRatioMatchTheirClosedForms() {
        double[] mean = {0, 0.02, 0};
        var weights = new GaussianWeights(mean, new double[] {0.001, 0.0005, 0.002}, mean, VarianceGrid.PAPER, 1);
        var output = NormalDistribution.of(0.04, Math.sqrt(0.005));
        double error = output.cumulativeProbability(0);
        assertThat(evidence(weights, ZERO_ONE, 2).qsbRatio()).isCloseTo(error, within(4 / Math.sqrt(SAMPLES)));
        double steep = 0.002 * 12.5 * 12.5 * 6;
        assertThat(evidence(weights, LossSettings.named("margin"), 2).flatness(weights))
                .isCloseTo(steep * output.probability(-0.04, 0.04), within(4 * steep * 0.5 / Math.sqrt(SAMPLES)));
    }

    @Test
    void inAStreamAFixedNBoundMovesOnlyByWholeBlocksAndPaysForEach() {
        Evidence evidence = evidence(new Weights.Dirac(new double[] {1, 0, 0}), ZERO_ONE, 1);
        assertThat(evidence.streamUpper(claim(Inequality.MCALLESTER), 0.05))
                .isCloseTo(
                        Math.sqrt((3 + Math.log(2 * Math.sqrt(18_000) / (0.05 * 10 / (16 * 17)))) / 36_000),
                        within(1e-12));
        assertThat(evidence.streamN(claim(Inequality.MCALLESTER))).isEqualTo(18_000);
        assertThat(evidence.streamN(claim(Inequality.FAST_RATE_WASSERSTEIN))).isEqualTo(SAMPLES);
    }

    private static Claim claim(Inequality bound) {
        return new Claim(
                bound,
                Complexity.of(3),
                new LossRange.Binary(),
                Claim.Scoring.EXACT,
                1,
                1,
                bound.guarantee(),
                List.of());
    }

    /** The constants must cover the steepest gradient that a search finds, and not by more than a factor of 3. */
    @ParameterizedTest
    @CsvSource({"margin, , 0.05", "log, , 4", "brier, , 2", "absolute, 9, 1", "squared, 9, 1"})
    void noGradientExceedsTheLossesLipschitzConstant(String name, Double clip, double size) {
        LossSettings loss = LossSettings.named(name).withLimits(null, clip, null);
        Target target = clip == null ? NETWORK.target() : new Target.Quantity(new Scaling(0, 3));
        Model model = Model.linear(encoder(FeatureEncoder.Scale.UNIT_NORM), target);
        var random = new Random(3);
        double steepest = IntStream.range(0, 3000)
                .mapToObj(i -> new Weights.Dirac(
                        random.doubles(model.weights(), -size, size).toArray()))
                .mapToDouble(weights -> new Scorer(model, weights, loss, 1, false, 1)
                        .score(example(1))
                        .squaredGradient())
                .max()
                .orElseThrow();
        double constant = Lipschitz.inWeights(loss, model, model.encoder().largestNorm());
        assertThat(Math.sqrt(steepest)).isBetween(constant / 3, constant * (1 + 1e-12));
    }
}
