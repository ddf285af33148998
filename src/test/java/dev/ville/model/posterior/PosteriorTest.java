package dev.ville.model.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ville.Simulation;
import dev.ville.bounds.Certificate;
import dev.ville.bounds.RiskBounds;
import dev.ville.engine.training.Job;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PosteriorTest {
    private final Posterior posterior = Posteriors.answering(
                    new Job(
                            "m",
                            2,
                            1,
                            300,
                            1000,
                            LossSettings.named("zero-one"),
                            0.05,
                            Recipe.DEFAULTS,
                            1000,
                            "schedule"),
                    0.1)
            .posterior();

    @Test
    void deltaPaysForTheVersionTheSplitTheWindowAndThePriorVariance() {
        double expected = 0.05 * (10.0 / (12 * 13)) * (10.0 / (11 * 12)) / 8 * 6 / (Math.PI * Math.PI * 470 * 470);
        assertThat(posterior.certificateDelta()).isCloseTo(expected, withinPercentage(1e-10));
    }

    @Test
    void klMatchesNumericalIntegration() {
        var q = NormalDistribution.of(0.4, Math.sqrt(0.2));
        var p = NormalDistribution.of(-0.1, Math.sqrt(1.1 * Math.exp(-0.5)));
        double integral = 0;
        for (int i = -8000; i <= 8000; i++) {
            integral += q.density(i * 1e-3) * (q.logDensity(i * 1e-3) - p.logDensity(i * 1e-3)) * 1e-3;
        }
        var weights = new GaussianWeights(
                new double[] {0.4}, new double[] {0.2}, new double[] {-0.1}, VarianceGrid.PAPER, 50);
        assertThat(weights.kl()).isCloseTo(integral, within(1e-9));
    }

    @Test
    void drawsFollowThePosteriorAndAreIndependentBetweenSamples() {
        var scorer = new Scorer(posterior);
        int samples = 20_000;
        double sum = 0;
        double squares = 0;
        for (int index = 1; index <= samples; index++) {
            Certificate one = posterior.newCertificate();
            one.add(scorer.score(new Example(index, Map.of("x", new Feature.Numeric(2)), "1"))
                    .losses());
            sum += one.mean();
            squares += one.mean() * one.mean();
        }
        // The output is N(0.2, 0.01 + 4 · 0.01). The margins are four standard errors.
        double error = NormalDistribution.of(0.2, Math.sqrt(0.05)).cumulativeProbability(0);
        double variance = error * (1 - error) / 16;
        assertThat(sum / samples).isCloseTo(error, within(4 * Math.sqrt(variance / samples)));
        assertThat(squares / samples - Math.pow(sum / samples, 2))
                .isCloseTo(variance, within(4 * variance * Math.sqrt(2.1 / samples)));
    }

    @Test
    void aSplitOffTheGridOrWeightsThatAreNotFiniteAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Split(150, 1, 1000, 300));
        assertThatIllegalArgumentException().isThrownBy(() -> new Split(300, 1, 1000, 300));
        assertThatIllegalArgumentException().isThrownBy(() -> new Split(100, 9, 1000, 300));
        double[] one = {1};
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new GaussianWeights(new double[] {Double.NaN}, one, one, VarianceGrid.PAPER, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new GaussianWeights(one, new double[1], one, VarianceGrid.PAPER, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new GaussianWeights(one, one, one, VarianceGrid.PAPER, 0));
    }

    @ParameterizedTest
    @EnumSource(VarianceGrid.class)
    void aGridsSharesAddUpToAtMostOne(VarianceGrid grid) {
        assertThat(grid.points().mapToDouble(grid::share).sum()).isBetween(0.999, 1 + 1e-12);
    }

    @Test
    void aVarianceOffItsGridIsRefused() {
        double[] one = {1};

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new GaussianWeights(one, one, one, VarianceGrid.COARSE, 470));
    }

    @Test
    void aDrawComesWithTheLogarithmOfItsTwoDensitiesRatio() {
        var weights = new GaussianWeights(
                new double[] {0.4, -1}, new double[] {0.2, 0.01}, new double[] {-0.1, 0}, VarianceGrid.COARSE, 100);

        GaussianWeights.Draw draw = weights.draw(Seeds.stream(1, 0));

        double expected = 0;
        for (int j = 0; j < 2; j++) {
            double drawn = draw.weights().mean(j);
            expected += NormalDistribution.of(weights.mean(j), Math.sqrt(weights.variance(j)))
                            .logDensity(drawn)
                    - NormalDistribution.of(weights.priorMean(j), Math.sqrt(1.1 / Math.E))
                            .logDensity(drawn);
        }
        assertThat(draw.logDensityRatio()).isCloseTo(expected, within(1e-12));
    }

    /** The first job of a monitor with 5,000 samples, whose posterior has a KL of 2 and errs on a tenth of them. */
    private double certificate(Weights weights, boolean exact) {
        int draws = exact || weights instanceof Weights.Dirac ? 1 : 16;
        Certificate certificate = new Posterior(
                        "m",
                        0,
                        posterior.loss(),
                        0.05,
                        new Split(2500, 1, 5000, 5000),
                        posterior.model(),
                        weights,
                        draws,
                        exact,
                        null,
                        1000,
                        null)
                .newCertificate();
        for (int i = 0; i < 2500; i++) {
            double[] scores = new double[draws];
            Arrays.fill(scores, i % 10 == 0 ? 1 : 0);
            certificate.add(scores);
        }
        return certificate.upper();
    }

    private static GaussianWeights withKlOfTwo(VarianceGrid grid) {
        double variance = VarianceGrid.variance(500);
        return new GaussianWeights(
                new double[] {Math.sqrt(4 * variance), 0, 0},
                new double[] {variance, variance, variance},
                new double[3],
                grid,
                500);
    }

    @Test
    void theExactMeanAndTheCoarseGridTightenACertificate() {
        var fixed = new Weights.Dirac(new double[3]);

        assertThat(certificate(withKlOfTwo(VarianceGrid.PAPER), false)).isCloseTo(0.167, within(0.001));
        assertThat(certificate(withKlOfTwo(VarianceGrid.COARSE), true)).isBetween(0.14, 0.145);
        double scored = RiskBounds.bernoulliUpper(2500, 250, 0.05 / 22, 0);
        assertThat(certificate(fixed, false))
                .isCloseTo(RiskBounds.bernoulliUpper(2500, 2500 * scored, 0.05 / 22, 0), within(1e-6));
        assertThat(certificate(fixed, true))
                .isCloseTo(RiskBounds.bernoulliUpper(2500, 250, 0.05 / 11, 0), within(1e-6));
        Simulation.report(
                "certificates: %.4f to %.4f; fixed weights %.4f to %.4f",
                certificate(withKlOfTwo(VarianceGrid.PAPER), false),
                certificate(withKlOfTwo(VarianceGrid.COARSE), true),
                certificate(fixed, false),
                certificate(fixed, true));
    }
}
