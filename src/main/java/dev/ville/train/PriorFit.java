package dev.ville.train;

import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.RegressionLoss;
import dev.ville.model.loss.TrainableLoss;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.model.posterior.Target;
import dev.ville.train.net.Batch;
import dev.ville.train.net.LossHead;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Optimiser;
import dev.ville.train.net.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Makes the prior's mean, from the prior's own samples and seed alone.
 *
 * <p>It is learned by a loss that is convex in the outputs, with a light ridge: absolute error for numbers, and for
 * classes the unclipped margin loss if that is the task's, else log loss, weighted by what an error costs. The task's own loss is often flat far from
 * the answer, and outliers rule a squared error.
 *
 * <p>A linear model that reads the served output is a correction of it. A few samples with many features would make that
 * worse than no correction, so there the prior's own samples choose how far the other weights may go from 0.
 */
final class PriorFit {
    private static final int LEAST_STEPS = 600;
    private static final int PASSES = 30;
    private static final double RATE = 0.1;
    private static final double NETWORK_OUTPUT_RATE = 0.03;
    private static final double HIDDEN_RATE = 0.003;
    private static final double FLOOR = 1e-8;

    /** The precision of a Gaussian on each weight of a standardised input. */
    private static final double RIDGE = 0.25;

    /** Those to choose from for a correction of the served model, whose own output keeps the usual one. */
    private static final double[] CORRECTION_RIDGES = {10_000, 30, RIDGE};

    /** The choice is made on the last of this many parts of the prior's samples. */
    private static final int PARTS = 4;

    private static final double FIRST_DEVIATION = 0.04;
    private static final double FIRST_LIMIT = 0.08;
    private static final float FIRST_BIAS = 0.1f;

    private PriorFit() {}

    /** Zero for a linear model, and the Interpolation paper's initialisation for a network. */
    static float[][] dataFree(Model model, long seed) {
        float[][] weights = Network.zeros(model);
        if (model.depth() > 0) {
            var noise = ZigguratSampler.NormalizedGaussian.of(Seeds.stream(seed, 1));
            for (int l = 0; l < weights.length; l++) {
                for (int j = model.outputs(l); j < weights[l].length; j++) {
                    weights[l][j] =
                            (float) Math.max(-FIRST_LIMIT, Math.min(FIRST_LIMIT, FIRST_DEVIATION * noise.sample()));
                }
            }
            Arrays.fill(weights[0], 0, model.width(), FIRST_BIAS);
        }
        return weights;
    }

    static int steps(Task task) {
        int usual = Math.max(LEAST_STEPS, PASSES * task.forPrior().size() / Batch.SIZE);
        return task.forPrior().isEmpty() ? 0 : task.recipe().count(RecipeKey.PRIOR_STEPS, usual);
    }

    /** The weights at up to {@code count} evenly spaced steps, the last step among them. */
    static List<float[][]> checkpoints(Task task, int count) {
        boolean corrects =
                task.model().depth() == 0 && task.model().encoder().source().served();
        return fit(task, task.forPrior(), corrects && steps(task) > 0 ? correctionRidge(task) : RIDGE, count);
    }

    private static double correctionRidge(Task task) {
        List<Example> all = task.forPrior();
        List<Example> earlier = all.subList(0, all.size() - all.size() / PARTS);
        var later = new Rows(task.model(), all.subList(earlier.size(), all.size()));
        double best = CORRECTION_RIDGES[0];
        if (later.size() == 0 || new Rows(task.model(), earlier).size() == 0) {
            return best;
        }
        try (var matrices = new Matrices()) {
            Batch batch = batch(task, later, matrices);
            Network network = Network.plain(task.model(), head(task), matrices);
            double least = Double.POSITIVE_INFINITY;
            for (double ridge : CORRECTION_RIDGES) {
                network.setMeans(fit(task, earlier, ridge, 1).get(0));
                double risk = network.risk(batch);
                best = risk < least ? ridge : best;
                least = Math.min(least, risk);
            }
        }
        return best;
    }

    private static Batch batch(Task task, Rows rows, Matrices matrices) {
        return new Batch(task.model().inputs(0), rows, Seeds.stream(task.priorSeed(), 0), matrices)
                .weighted(stakes(task, rows));
    }

    /** For each weight of a linear model. The constant input and the served output keep the usual precision. */
    private static float[] ridges(Model model, double precision, double unit) {
        float[] ridges = new float[model.weights()];
        int outputs = model.outputs(0);
        Arrays.fill(ridges, (float) (RIDGE / unit));
        int input = 1;
        for (FeatureEncoder.Column column : model.encoder().columns()) {
            if (!ServedInputs.isOne(column.name())) {
                Arrays.fill(ridges, input * outputs, (input + column.width()) * outputs, (float) (precision / unit));
            }
            input += column.width();
        }
        return ridges;
    }

    private static List<float[][]> fit(Task task, List<Example> examples, double precision, int count) {
        Model model = task.model();
        float[][] weights = dataFree(model, task.priorSeed());
        int steps = steps(task);
        if (steps == 0) {
            return List.<float[][]>of(weights);
        }
        List<float[][]> kept = new ArrayList<>();
        try (var matrices = new Matrices()) {
            var rows = new Rows(model, examples);
            Batch batch = batch(task, rows, matrices).dropping(task.recipe().number(RecipeKey.DROPOUT));
            Network network = Network.plain(model, head(task), matrices);
            // The size of a weight that matters: outputs that matter to the loss, over a typical input.
            double typicalInput = Math.sqrt(Math.max(1e-12, rows.meanSquare()) / (model.inputs(0) - 1));
            double outputScale = isMargin(task) ? task.outputScale() : 1;
            double size = outputScale / typicalInput;
            float[] ridges = task.paper() || model.depth() > 0
                    ? new float[0]
                    : ridges(model, precision, size * size * rows.size());
            Optimiser[] optimisers = new Optimiser[weights.length];
            Arrays.setAll(optimisers, l -> {
                double upper = l < model.depth() ? HIDDEN_RATE : NETWORK_OUTPUT_RATE * outputScale;
                return Optimiser.of(task.recipe(), weights[l], model.depth() == 0 ? RATE * size : upper, FLOOR, steps);
            });
            for (int step = 1; step <= steps; step++) {
                network.setMeans(weights);
                Diverged.unlessFinite(network.forward(batch.next()), step);
                network.backward(batch);
                for (int l = 0; l < weights.length; l++) {
                    float[] gradient = network.layers[l].meanGradient.values;
                    for (int j = 0; j < ridges.length; j++) {
                        gradient[j] += ridges[j] * weights[l][j];
                    }
                    optimisers[l].descend(gradient);
                }
                if ((long) step * count / steps > (step - 1L) * count / steps) {
                    kept.add(Network.copy(weights));
                }
                task.progress().at("Prior", step, steps);
            }
        }
        return kept;
    }

    /** Their mean is 1. */
    private static IntToDoubleFunction stakes(Task task, Rows rows) {
        TrainableLoss loss = task.model().target().loss(new LimitedLoss(task.loss()));
        IntToDoubleFunction stake = place -> loss.stake(rows.target(place));
        double mean =
                IntStream.range(0, rows.size()).mapToDouble(stake).average().orElse(1);
        return place -> stake.applyAsDouble(place) / mean;
    }

    private static boolean isMargin(Task task) {
        return task.loss().name().equals("margin");
    }

    private static LossHead head(Task task) {
        Target target = task.model().target();
        return isMargin(task) ? new LossHead(target, new LimitedLoss(task.loss()).trainable(), 1) : convexHead(target);
    }

    private static LossHead convexHead(Target target) {
        return target instanceof Target.Quantity quantity
                ? new LossHead(
                        target, RegressionLoss.ABSOLUTE, quantity.scaling().scale())
                : new LossHead(target, (TrainableLoss) LossSettings.named("log").unlimited(), 1);
    }
}
