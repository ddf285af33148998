package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Langevin;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LangevinTest {
    /**
     * Under U = ‖u‖²/2 the chain is u ← (1 − 2ε) u + noise, whose stationary law has the characteristic function
     * exp(−ε ‖ω‖^α / (1 − (1 − 2ε)^α)) in every direction. Kept states are nearly independent, and a cosine's variance
     * is under ½, so the margin is four standard errors.
     */
    @ParameterizedTest
    @ValueSource(doubles = {2, 1.8, 1.4})
    void theChainReachesTheKnownLawAndItsNoiseIsRotationallySymmetric(double tail) {
        double step = 0.02;
        int count = 4000;
        List<float[][]> states = new Langevin(tail, step, Seeds.stream(1, 0))
                .sample(new float[][] {{0}, {0}}, Network::copy, 2 * count * 100, count, done -> {});
        assertThat(states).hasSize(count);
        double expected = Math.exp(-step * Math.pow(1.5, tail) / (1 - Math.pow(1 - 2 * step, tail)));
        for (double angle : new double[] {0, Math.PI / 4}) {
            double mean = states.stream()
                    .mapToDouble(u -> Math.cos(1.5 * (Math.cos(angle) * u[0][0] + Math.sin(angle) * u[1][0])))
                    .average()
                    .orElseThrow();
            assertThat(mean).isCloseTo(expected, within(4 * Math.sqrt(0.5 / count)));
        }
    }

    /**
     * With a gentle slope α, the margin loss is ½ − α y (b + w x) / 2 wherever the chain goes. With y = x = ±1 the Gibbs
     * posterior is then the prior moved by γ λ α / 2 in w, and the log-Sobolev bound equals its KL.
     */
    @Test
    void underALinearLossTheGibbsPosteriorAndItsKlAreKnown() throws Trainer.Skipped {
        List<Example> examples = IntStream.range(0, Batch.SIZE)
                .mapToObj(i -> new Example(i + 1, Map.of("x", new Feature.Numeric(i % 2 * 2 - 1)), "c" + i % 2))
                .toList();
        var loss = new LossSettings("margin", null, null, null, 0.01, 0.5, null);
        Task task = Tasks.dataFree(examples, loss, "posterior=gibbs steps=12000");
        double variance = VarianceGrid.variance(100);
        double gamma = 1500;
        double shift = gamma * variance * 0.01 / 2;
        try (var matrices = new Matrices()) {
            var batch = new Batch(2, new Rows(task.model(), examples), Seeds.stream(1, 0), matrices);
            var start = new GaussianWeights(
                    new double[2], new double[] {variance, variance}, new double[2], VarianceGrid.PAPER, 100);
            var fit = new GibbsFit(task, start, Network.zeros(task.model()), gamma, batch, matrices);
            List<float[][]> states = fit.sample(2);
            assertThat(fit.posterior(states, 2).mean(1))
                    .isCloseTo(shift, within(4 * Math.sqrt(variance / states.size())));
            assertThat(fit.logSobolevKl(states)).isCloseTo(shift * shift / (2 * variance), withinPercentage(0.01));
        }
    }
}
