package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.engine.training.Trainer;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Seeds;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Layer;
import dev.ville.train.net.LossHead;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import dev.ville.train.net.WeightParameters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Training's gradients, in single precision, against finite differences of the same bound, worked out here in double
 * precision from the same batch and the same draws.
 */
class GradientTest {
    private static final double STEP = 1e-6;

    private Task task;
    private Batch batch;
    private PosteriorFit fit;
    private double[] draws;
    private double[] prior;
    private double[] shift;
    private double[] logRatio;
    private double[] scalars;
    private double[] rowFactors;
    private double fixedScale;

    @ParameterizedTest
    @CsvSource({
        "brier,    3, bound=certificate",
        "zero-one, 2, bound=certificate",
        "zero-one, 3, model=mlp width=4 bound=kl",
        "margin,   3, model=mlp width=4 depth=2 bound=mcallester",
        "log,      3, model=mlp width=4 depth=2 variance=shared bound=mcallester",
        "brier,    2, model=mlp width=4 bound=kl-wasserstein",
        "brier,    3, bound=hellinger posterior=dirac",
        "margin,   3, model=mlp width=4 posterior=dirac",
        "brier,    3, bound=amit",
        "brier,    3, model=mlp width=4 bound=reverse-kl posterior=student",
    })
    void theBoundsGradientsMatchFiniteDifferences(String loss, int classes, String choices) throws Trainer.Skipped {
        task = Tasks.dataFree(Tasks.blobs(Batch.SIZE, 3, classes, 1), LossSettings.named(loss), choices);
        var rows = new Rows(task.model(), task.covered());
        Objective objective = Tasks.objective(task, rows);
        try (var matrices = new Matrices()) {
            double risk = start(rows, objective, matrices);
            double here = smoothRisk();
            if (!loss.equals("zero-one")) {
                assertThat(here).isCloseTo(risk, within(1e-6));
            }
            DoubleSupplier bound = () -> objective.value(risk + smoothRisk() - here, 0, shape());
            Layer[] layers = fit.network.layers;
            assertMatches(
                    Network.flat(Arrays.stream(layers)
                            .map(each -> each.meanGradient.values)
                            .toArray(float[][]::new)),
                    shift,
                    bound);
            if (logRatio.length > 0) {
                assertMatches(
                        Network.flat(Arrays.stream(layers)
                                .map(each -> each.varianceGradient.values)
                                .toArray(float[][]::new)),
                        logRatio,
                        bound);
            }
            assertMatches(Network.flat(new float[][] {fit.scalarGradient}), scalars, bound);
        }
    }

    /** Takes one gradient at a random point, and returns that batch's risk. */
    private double start(Rows rows, Objective objective, Matrices matrices) {
        var random = new Random(2);
        float[][] priorMean = Network.zeros(task.model());
        double spread = task.loss().name().equals("margin") ? 0.05 : 0.6;
        Arrays.stream(priorMean)
                .forEach(layer -> fill(layer, layer == priorMean[task.model().depth()] ? spread : 0.7, random));
        draws = random.doubles(20_000).map(unused -> random.nextGaussian()).toArray();
        int[] next = {0};
        batch = new Batch(task.model().inputs(0), rows, Seeds.stream(1, 0), matrices);
        fit = new PosteriorFit(task, objective, priorMean, batch, () -> draws[next[0]++], matrices);
        fixedScale = Math.exp(fit.scalars[PosteriorFit.PRIOR] / 2);
        for (WeightParameters layer : fit.layers) {
            fill(layer.shift, 0.5, random);
            fill(layer.logRatio, 0.5, random);
        }
        fit.scalars[PosteriorFit.RATIO] = task.recipe().sharesVariance() ? -0.3f : 0;
        fit.scalars[PosteriorFit.BLEND] = 0.4f;
        fit.gradients(false);

        prior = Network.flat(priorMean);
        shift = Network.flat(Arrays.stream(fit.layers).map(each -> each.shift).toArray(float[][]::new));
        logRatio = Network.flat(
                Arrays.stream(fit.layers).map(each -> each.logRatio).toArray(float[][]::new));
        scalars = Network.flat(new float[][] {fit.scalars});
        rowFactors = Arrays.stream(fit.network.rowVariances)
                .map(variance -> variance / Math.exp(scalars[0] + scalars[1]))
                .toArray();
        return fit.risk();
    }

    private static void assertMatches(double[] gradient, double[] point, DoubleSupplier bound) {
        double[] slopes = new double[point.length];
        for (int j = 0; j < point.length; j++) {
            double kept = point[j];
            for (double step : new double[] {STEP, -STEP}) {
                point[j] = kept + step;
                slopes[j] += bound.getAsDouble() / (2 * step);
            }
            point[j] = kept;
        }
        double largest = Arrays.stream(slopes).map(Math::abs).max().orElseThrow();
        assertThat(largest).isPositive();
        assertThat(gradient).containsExactly(slopes, within(2e-4 * largest));
    }

    private double scale() {
        boolean fixed = task.recipe().law() == Recipe.Law.DIRAC
                || task.recipe().bound().label().equals("amit");
        return fixed ? fixedScale : Math.exp(scalars[0] / 2);
    }

    private double ratio(int j) {
        return Math.pow(1 + logRatio[j] / 8, 8);
    }

    /** Training adds 1 to ‖u‖², to round off a distance's cusp. */
    private Shape shape() {
        double spread = 0;
        for (int j = 0; j < logRatio.length; j++) {
            spread += ratio(j) - 1 - Math.log(ratio(j));
        }
        double squares = 1 + Arrays.stream(shift).map(u -> u * u).sum();
        double ratio = logRatio.length > 0 ? 1 : Math.exp(scalars[1]);
        return new Shape(
                scale() * scale() * squares, spread, ratio, Math.exp(scalars[0]), 1 / (1 + Math.exp(-scalars[2])));
    }

    private double smoothRisk() {
        Model model = task.model();
        boolean noisy = task.recipe().law() != Recipe.Law.DIRAC;
        double sum = 0;
        for (int row = 0; row < Batch.SIZE; row++) {
            double[] input = new double[model.inputs(0)];
            for (int i = 0; i < input.length; i++) {
                input[i] = batch.inputs.values[row * input.length + i];
            }
            for (int layer = 0; layer < model.depth(); layer++) {
                int first = (layer * Batch.SIZE + row) * model.width();
                double[] units = Arrays.stream(outputs(layer, input, row, first, noisy)[0])
                        .map(z -> z > 0 ? z : 0.01 * z)
                        .toArray();
                double norm = Math.max(
                        1, Math.sqrt(Arrays.stream(units).map(z -> z * z).sum()));
                input = new double[units.length + 1];
                Arrays.setAll(input, i -> i == 0 ? 1 : units[i - 1] / norm);
            }
            for (int draw = 0; draw < LossHead.DRAWS; draw++) {
                int first = model.depth() * Batch.SIZE * model.width()
                        + (row * LossHead.DRAWS + draw) * model.target().outputs();
                sum += smoothLoss(outputs(model.depth(), input, row, first, noisy), batch.targets[row]);
            }
        }
        return sum / Batch.SIZE / LossHead.DRAWS;
    }

    /** A layer's drawn outputs, and their variances. */
    private double[][] outputs(int layer, double[] input, int row, int firstDraw, boolean noisy) {
        double[][] result = new double[2][task.model().outputs(layer)];
        double scale = scale();
        double priorVariance = Math.exp(scalars[0]);
        double shared = Math.exp(scalars[1]) * rowFactors[row];
        for (int k = 0; k < result[0].length; k++) {
            for (int i = 0; i < input.length; i++) {
                int j = task.model().offset(layer) + i * result[0].length + k;
                result[0][k] += input[i] * (prior[j] + scale * shift[j]);
                result[1][k] += input[i] * input[i] * priorVariance * (logRatio.length > 0 ? ratio(j) : shared);
            }
            result[0][k] += noisy ? Math.sqrt(result[1][k]) * draws[firstDraw + k] : 0;
        }
        return result;
    }

    private double smoothLoss(double[][] outputs, double label) {
        var limits = new LimitedLoss(task.loss());
        double[] scores = new double[task.model().target().scores()];
        task.model().target().toScores(outputs[0], scores);
        if (!task.loss().name().equals("zero-one")) {
            return limits.capped(limits.trainable().of(scores, label))
                    / limits.range().max();
        }
        double sharpness = 4 / Math.sqrt(Arrays.stream(outputs[1]).average().orElseThrow());
        return 1
                - 1
                        / Arrays.stream(scores)
                                .map(score -> Math.exp(sharpness * (score - scores[(int) label])))
                                .sum();
    }

    /** The batch is the whole set, so every call sees the same samples. The differences are in single precision. */
    @Test
    void theLipschitzSearchsGradientsMatchFiniteDifferences() throws Trainer.Skipped {
        task = Tasks.dataFree(Tasks.blobs(Batch.SIZE, 3, 3, 1), LossSettings.named("brier"), "posterior=dirac");
        try (var matrices = new Matrices()) {
            var search = new LipschitzSearch(
                    task, Network.zeros(task.model()), new Rows(task.model(), task.covered()), matrices);
            search.gradients();
            List<float[]> gradients = new ArrayList<>();
            Arrays.stream(search.ends).forEach(end -> gradients.add(end.layers[0].meanGradient.values.clone()));
            for (int end = 0; end < 2; end++) {
                float[] point = search.offsets[end][0];
                float[] slopes = new float[point.length];
                for (int j = 0; j < point.length; j++) {
                    float kept = point[j];
                    for (float step : new float[] {0.01f, -0.01f}) {
                        point[j] = kept + step;
                        slopes[j] -= (float) (search.gradients() / (2 * step));
                    }
                    point[j] = kept;
                }
                float length = (float) Math.sqrt(Matrices.dot(slopes, slopes));
                assertThat(gradients.get(end)).containsExactly(slopes, within(1e-3f * length));
            }
        }
    }

    private static void fill(float[] values, double deviation, Random random) {
        for (int j = 0; j < values.length; j++) {
            values[j] = (float) (deviation * random.nextGaussian());
        }
    }
}
