package dev.ville.model.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ville.bounds.Certificate;
import dev.ville.engine.training.Job;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import java.util.Map;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;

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
        var weights = new GaussianWeights(new double[] {0.4}, new double[] {0.2}, new double[] {-0.1}, 50);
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
                .isThrownBy(() -> new GaussianWeights(new double[] {Double.NaN}, one, one, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new GaussianWeights(one, new double[1], one, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new GaussianWeights(one, one, one, 0));
    }
}
