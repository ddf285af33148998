package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Layer;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import dev.ville.train.net.Steepness;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Training's E‖∇ℓ‖² and its gradients, against finite differences of what shares no code with it. Both sides are random,
 * so they must agree within four standard errors, and those must be small enough for that to mean something.
 */
class SteepnessTest {
    private static final int BATCHES = 150;
    private static final int SAMPLES = 16;

    private Task task;
    private double[] mean;
    private double variance;

    /** For each batch: the gradients in the means, then that in ln σ², then the value. */
    private double[][] trained;

    /** The scorer draws whole weights, and goes back through them in double precision. */
    @ParameterizedTest
    @CsvSource({
        "3, bound=flat-minima,                           0.8, 0.2",
        "2, bound=flat-minima model=mlp width=5,         1.5, 0.2",
        "3, bound=flat-minima model=mlp width=6 depth=2, 1.5, 0.02",
        // Inside the unit ball, where nothing is projected.
        "3, bound=flat-minima model=mlp width=5,         0.2, 0.0001",
    })
    void theGradientsMatchFiniteDifferencesOfTheScorersFlatness(
            int classes, String choices, double spread, double noise) throws Trainer.Skipped {
        train("brier", classes, choices, spread, noise);
        // So short that no unit switches.
        double step = 1e-9;
        double[] here = scored(mean, variance);
        assertAgree(batch -> trained[batch][mean.length + 1], here, 0.1);
        var random = new Random(4);
        for (int layer = 0; layer < task.model().layers(); layer++) {
            // Random lengths along the gradient's own signs keep the slope far from 0.
            double[] direction = new double[mean.length];
            for (int j = task.model().offset(layer); j < task.model().offset(layer + 1); j++) {
                int weight = j;
                direction[j] = random.nextDouble()
                        * Math.signum(Arrays.stream(trained, 0, BATCHES / 10)
                                .mapToDouble(each -> each[weight])
                                .sum());
            }
            double[] moved = new double[mean.length];
            Arrays.setAll(moved, j -> mean[j] + step * direction[j]);
            assertAgree(
                    batch -> IntStream.range(0, mean.length)
                            .mapToDouble(j -> direction[j] * trained[batch][j])
                            .sum(),
                    slopes(here, scored(moved, variance), step),
                    0.25);
        }
        if (noise > 0.1) {
            assertAgree(
                    batch -> trained[batch][mean.length], slopes(here, scored(mean, variance * (1 + step)), step), 0.5);
        }
    }

    /**
     * For two classes, ‖∇ℓ‖² is (α/2)² ‖x‖² while the margin lies within ±1/α, and else 0. No draw has a derivative, but
     * the expectation is a difference of Φ.
     */
    @Test
    void theGradientsOfAStepFunctionMatchThoseOfItsExactExpectation() throws Trainer.Skipped {
        train("margin", 2, "bound=flat-minima", 0.1, 0.002);
        double step = 1e-6;
        double here = exactForMargin(mean, variance);
        assertAgree(batch -> trained[batch][mean.length + 1], new double[] {here, here}, 0.05);
        for (int j = 0; j <= mean.length; j++) {
            double[] moved = Arrays.copyOf(mean, mean.length + 1);
            moved[j] += step;
            double slope = (exactForMargin(moved, variance * Math.exp(moved[mean.length])) - here) / step;
            int place = j;
            assertAgree(batch -> trained[batch][place], new double[] {slope, slope}, 0.5);
        }
    }

    /** Here the gradient term outweighs the rest of the bound, and all of it has a closed form. */
    @ParameterizedTest
    @ValueSource(strings = {"bound=flat-minima qsb=0.2", "bound=poincare-data data-poincare=0.5"})
    void trainingDescendsTheWholeBound(String choices) throws Trainer.Skipped {
        task = Tasks.dataFree(Tasks.blobs(Batch.SIZE, 3, 2, 1), LossSettings.named("margin"), choices);
        var rows = new Rows(task.model(), task.covered());
        Objective objective = Tasks.objective(task, rows);
        float[] shift = {0.3f, -2, 1.5f, 0.8f};
        double[] point = Arrays.copyOf(Network.flat(new float[][] {shift}), shift.length + 2);
        trained = new double[BATCHES][];
        try (var matrices = new Matrices()) {
            var batch = new Batch(task.model().inputs(0), rows, Seeds.stream(1, 0), matrices);
            var fit = new PosteriorFit(task, objective, Network.zeros(task.model()), batch, matrices);
            System.arraycopy(shift, 0, fit.layers[0].shift, 0, shift.length);
            fit.scalars[PosteriorFit.RATIO] = -2;
            point[shift.length] = fit.scalars[PosteriorFit.PRIOR];
            point[shift.length + 1] = fit.scalars[PosteriorFit.RATIO];
            for (int i = 0; i < BATCHES; i++) {
                fit.gradients(false);
                trained[i] =
                        Network.flat(new float[][] {fit.network.layers[0].meanGradient.values, fit.scalarGradient});
            }
        }
        double step = 1e-4;
        for (int j = 0; j < point.length; j++) {
            double slope = 0;
            for (double sign : new double[] {1, -1}) {
                double[] moved = point.clone();
                moved[j] += sign * step;
                slope += sign * exactBound(objective, moved) / (2 * step);
            }
            int place = j;
            assertAgree(batch -> trained[batch][place], new double[] {slope, slope}, 0.5);
        }
    }

    /** From u, ln λ and the variance's log ratio. Training adds 1 to ‖u‖². */
    private double exactBound(Objective objective, double[] point) {
        int size = point.length - 2;
        double prior = Math.exp(point[size]);
        double ratio = Math.exp(point[size + 1]);
        double[] weights =
                Arrays.stream(point, 0, size).map(u -> Math.sqrt(prior) * u).toArray();
        Scorer scorer = scorer(weights, ratio * prior, true);
        double risk = average(task.covered().stream()
                .mapToDouble(each -> scorer.score(each).losses()[0])
                .toArray());
        double squaredShift = prior + Arrays.stream(weights).map(w -> w * w).sum();
        return objective.value(
                risk, exactForMargin(weights, ratio * prior), new Shape(squaredShift, 0, ratio, prior, 1));
    }

    private Scorer scorer(double[] centre, double spread, boolean exact) {
        double[] variances = new double[centre.length];
        Arrays.fill(variances, spread);
        var weights = new GaussianWeights(centre, variances, centre, VarianceGrid.COARSE, 1);
        return new Scorer(task.model(), weights, task.loss(), 1, exact, 3);
    }

    private double exactForMargin(double[] weights, double spread) {
        double alpha = task.loss().alpha();
        double sum = 0;
        for (Example example : task.covered()) {
            var inputs = task.model().encoder().encode(example.features());
            double centre = IntStream.range(0, inputs.size)
                    .mapToDouble(i -> inputs.values[i] * weights[inputs.places[i]])
                    .sum();
            sum += alpha
                    * alpha
                    / 2
                    * NormalDistribution.of(centre, Math.sqrt(2 * spread)).probability(-1 / alpha, 1 / alpha);
        }
        return sum / task.covered().size();
    }

    private void train(String loss, int classes, String choices, double spread, double noise) throws Trainer.Skipped {
        task = Tasks.dataFree(Tasks.blobs(SAMPLES, 3, classes, 1), LossSettings.named(loss), choices);
        variance = noise;
        var random = new Random(2);
        float[][] weights = Network.zeros(task.model());
        for (int l = 0; l < weights.length; l++) {
            for (int j = 0; j < weights[l].length; j++) {
                weights[l][j] = (float) ((l > 0 ? 1.5 : spread) * random.nextGaussian());
            }
        }
        mean = Network.flat(weights);
        trained = new double[BATCHES][];
        try (var matrices = new Matrices()) {
            var rows = new Rows(task.model(), task.covered());
            var batch = new Batch(task.model().inputs(0), rows, Seeds.stream(1, 0), matrices);
            var draws = ZigguratSampler.NormalizedGaussian.of(Seeds.stream(1, 1));
            var network = new Network(task.model(), Layer.Noise.SHARED, task.head(), draws, matrices);
            Steepness steepness = network.watchSteepness(matrices);
            network.setMeans(weights);
            network.head.pullClipped(1);
            Arrays.fill(network.rowVariances, variance);
            // At this weight, the loss's own gradient is lost in rounding.
            double weight = 1e9;
            for (int i = 0; i < BATCHES; i++) {
                network.forward(batch.next());
                double value = steepness.measure(batch, true);
                double shared = network.backward(batch, weight);
                double[] gradient = Network.flat(Arrays.stream(network.layers)
                        .map(layer -> layer.meanGradient.values)
                        .toArray(float[][]::new));
                trained[i] = new double[mean.length + 2];
                Arrays.setAll(
                        trained[i],
                        j -> j > gradient.length ? value : (j < gradient.length ? gradient[j] : shared) / weight);
            }
        }
    }

    /** The mean over the samples, for each of many draws that depend on nothing else. */
    private double[] scored(double[] centre, double spread) {
        Scorer scorer = scorer(centre, spread, false);
        return IntStream.range(0, 1500)
                .mapToDouble(draw -> task.covered().stream()
                                .mapToDouble(each -> scorer.score(new Example(
                                                each.index() + (long) SAMPLES * draw, each.features(), each.label()))
                                        .squaredGradient())
                                .sum()
                        / SAMPLES)
                .toArray();
    }

    private static double[] slopes(double[] here, double[] there, double step) {
        return IntStream.range(0, here.length)
                .mapToDouble(i -> (there[i] - here[i]) / step)
                .toArray();
    }

    /** Leaves out the first tenth of the batches, which chose the directions. */
    private static void assertAgree(IntToDoubleFunction ofBatch, double[] reference, double mostRelativeMargin) {
        double[] own =
                IntStream.range(BATCHES / 10, BATCHES).mapToDouble(ofBatch).toArray();
        double expected = average(reference);
        double margin = 4 * Math.sqrt(squaredError(own) + squaredError(reference));
        assertThat(margin).isLessThan(mostRelativeMargin * Math.abs(expected));
        assertThat(average(own)).isCloseTo(expected, within(margin));
    }

    private static double average(double[] values) {
        return Arrays.stream(values).average().orElseThrow();
    }

    private static double squaredError(double[] values) {
        double centre = average(values);
        return Arrays.stream(values).map(x -> (x - centre) * (x - centre)).sum() / values.length / (values.length - 1);
    }
}
