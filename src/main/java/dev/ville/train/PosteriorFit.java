package dev.ville.train;

import dev.ville.bounds.Inequality;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.model.posterior.Weights;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Layer;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Optimiser;
import dev.ville.train.net.Steepness;
import dev.ville.train.net.WeightParameters;
import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.jspecify.annotations.Nullable;

/**
 * Fits a Gaussian, Dirac or Student posterior, the prior's variance λ and the intermediate distribution, by stochastic
 * descent on a bound.
 *
 * <p>The posterior's centre is prior + √λ u. KL then does not depend on λ, and one learning rate suits every λ. Where λ
 * should fall to nothing, as under a Dirac, a fixed scale takes the place of √λ. The bound depends on a few numbers
 * only, so its slopes in those come from differences, and every bound is an objective without a gradient of its own.
 */
final class PosteriorFit {
    /** Places in {@link #scalars}: ln λ, the logarithm of a shared variance ratio, and the logit of the blend. */
    static final int PRIOR = 0;

    static final int RATIO = 1;
    static final int BLEND = 2;

    private static final int LEAST_STEPS = 1200;
    private static final int PASSES = 12;
    private static final double RATE = 0.1;
    private static final double SCALAR_RATE = 0.03;
    private static final double FLOOR = 1;
    private static final double PULLED_PART = 0.3;

    /** After this part of the steps, λ stays at a point of a coarse grid, and the rest is fitted to it. */
    private static final double FREE_PART = 0.6;

    private static final double LARGEST_FIRST_SCALE = 0.3;
    private static final double NETWORK_FIRST_SCALE = 0.02;
    private static final int RISK_MEMORY = 20;
    private static final int STEPS_PER_SPREAD = 16;
    private static final double NUDGE = 1e-4;
    private static final double STEEPNESS_NUDGE = 0.01;
    private static final float WIDEST_LOGIT = 15;

    final float[] scalars = new float[3];
    final float[] scalarGradient = new float[3];
    final Network network;
    final WeightParameters[] layers;

    private final Task task;
    private final Objective objective;
    private final Batch batch;
    private final Recipe.Law law;
    private final Layer.Noise noise;
    private final UniformRandomProvider random;
    private final @Nullable Steepness steepness;
    private final boolean seeksFlatness;
    private final boolean tied;
    private final double firstScale;
    private final double degrees;
    private double risk;
    private double squaredGradient;
    private double spread;
    private double natsPerRisk;
    private int step;
    private int heldPoint;

    PosteriorFit(Task task, Objective objective, float[][] prior, Batch batch, Matrices matrices) {
        this(
                task,
                objective,
                prior,
                batch,
                ZigguratSampler.NormalizedGaussian.of(Seeds.stream(task.posteriorSeed(), 1)),
                matrices);
    }

    PosteriorFit(
            Task task, Objective objective, float[][] prior, Batch batch, ContinuousSampler draws, Matrices matrices) {
        this.task = task;
        this.objective = objective;
        this.batch = batch;
        law = task.recipe().law();
        degrees = task.recipe().number(RecipeKey.DEGREES);
        noise = law == Recipe.Law.DIRAC
                ? Layer.Noise.NONE
                : task.paper() || task.recipe().sharesVariance() ? Layer.Noise.SHARED : Layer.Noise.EACH;
        random = Seeds.stream(task.posteriorSeed(), 2);
        network = new Network(task.model(), noise, task.head(), draws, matrices);
        steepness = task.recipe().bound() == Inequality.FLAT_MINIMA ? network.watchSteepness(matrices) : null;
        seeksFlatness =
                steepness != null && task.recipe().text(RecipeKey.GRADIENT_TERM).equals("descend");
        layers = new WeightParameters[prior.length];
        Arrays.setAll(layers, l -> new WeightParameters(prior[l], network.layers[l], noise == Layer.Noise.EACH));
        tied = law != Recipe.Law.DIRAC && !objective.isDistanceAlone();
        firstScale =
                Math.min(task.model().depth() == 0 ? LARGEST_FIRST_SCALE : NETWORK_FIRST_SCALE, task.outputScale());
        scalars[PRIOR] = (float) (2 * Math.log(firstScale));
        scalars[BLEND] = 2;
        holdScalars();
    }

    static int steps(Task task) {
        int usual = Math.max(LEAST_STEPS, PASSES * task.covered().size() / Batch.SIZE);
        return task.recipe().count(RecipeKey.STEPS, usual);
    }

    /** The better, by training's own draws, of where descent ends and of the prior's centre. */
    Fitted minimise() {
        int steps = steps(task);
        Runnable descent = descent(steps);
        for (int done = 1; done <= steps; done++) {
            descent.run();
            if (task.grid() == VarianceGrid.COARSE && done == (int) Math.ceil(FREE_PART * steps)) {
                holdPriorVariance();
            }
            task.progress().at("Posterior", done, steps);
        }
        int point = task.grid().nearest(gridPoint());
        Fitted trained = settle(point);
        Arrays.stream(layers).forEach(WeightParameters::reset);
        scalars[RATIO] = 0;
        Fitted unmoved = settle(point);
        return unmoved.value() < trained.value() ? unmoved : trained;
    }

    private void holdPriorVariance() {
        double least = Double.POSITIVE_INFINITY;
        for (int point : task.grid().around(gridPoint()).toArray()) {
            double value = settle(point).value();
            if (heldPoint == 0 || value < least) {
                least = value;
                heldPoint = point;
            }
        }
        holdScalars();
    }

    private double gridPoint() {
        return VarianceGrid.point(Math.exp(scalars[PRIOR]));
    }

    /** Each run of the result is one step. */
    Runnable descent(int steps) {
        Recipe recipe = task.recipe();
        Optimiser ofScalars = Optimiser.of(recipe, scalars, SCALAR_RATE, FLOOR, steps);
        Runnable[] ofLayers = Arrays.stream(layers)
                .map(layer -> layer.descent(values -> Optimiser.of(recipe, values, RATE, FLOOR, steps)))
                .toArray(Runnable[]::new);
        return () -> {
            network.head.pullClipped(Math.max(0, 1 - step / (PULLED_PART * steps)));
            gradients(Optimiser.isAdam(recipe));
            Arrays.stream(ofLayers).forEach(Runnable::run);
            ofScalars.descend(scalarGradient);
            holdScalars();
        };
    }

    /**
     * Draws the next batch, and sets all gradients to those of the bound.
     *
     * @param inNats whether to measure them against the pull of the prior, which gives them one size for every loss
     */
    void gradients(boolean inNats) {
        double scale = prepare(Math.exp(scalars[PRIOR]));
        double loss = Diverged.unlessFinite(network.forward(batch.next()), step + 1);
        double memory = Math.min(step + 1, RISK_MEMORY);
        risk += (batch.rows().withUnknown(loss) - risk) / memory;
        if (steepness != null) {
            double measured = Diverged.unlessFinite(steepness.measure(batch, seeksFlatness), step + 1);
            squaredGradient += (batch.rows().overAll(measured) - squaredGradient) / memory;
        }
        if (step++ % STEPS_PER_SPREAD == 0) {
            spread = Arrays.stream(layers).mapToDouble(WeightParameters::spread).sum();
        }
        double shift = Arrays.stream(layers)
                .mapToDouble(WeightParameters::squaredShift)
                .sum();
        // At no shift a distance has a cusp, which would hold the posterior there.
        double[] point = {
            scalars[PRIOR], scalars[RATIO], scalars[BLEND], Diverged.unlessFinite(shift, step) + 1, spread, risk
        };
        double[] slopes = slopes(point);
        double sharedGradient = network.backward(batch, seeksFlatness ? steepnessSlope(point) / slopes[5] : 0);
        double perShift = slopes[3];
        double perRisk = slopes[5] * batch.rows().size() / batch.rows().samples();
        double norm = inNats ? norm(slopes) : 1;
        natsPerRisk = norm(slopes) * slopes[5];

        double throughPrior = sharedGradient;
        for (WeightParameters layer : layers) {
            throughPrior += layer.logVarianceGradient() + (tied ? scale * layer.alongShift() / 2 : 0);
            layer.chain(norm * perRisk, scale, norm * perShift, norm * slopes[4]);
        }
        scalarGradient[PRIOR] = (float) (norm * (slopes[PRIOR] + perRisk * Diverged.unlessFinite(throughPrior, step)));
        boolean learnsRatio = noise != Layer.Noise.EACH && objective.learnsRatio();
        scalarGradient[RATIO] = learnsRatio ? (float) (norm * (slopes[RATIO] + perRisk * sharedGradient)) : 0;
        scalarGradient[BLEND] = (float) (norm * slopes[BLEND]);
    }

    /** A moving average of the batches' losses. */
    double risk() {
        return risk;
    }

    /** How many nats of KL a unit of risk was worth at the last step. */
    double natsPerRisk() {
        return natsPerRisk;
    }

    /** One over the slope in ½‖u‖². Where that is flat, the least that a certificate's can be stands in. */
    private double norm(double[] slopes) {
        return 1 / Math.max(2 * slopes[3], slopes[5] / (4.0 * (double) objective.n()));
    }

    /** The slopes in the three scalars, ‖u‖², the spread and the risk, by central differences. */
    private double[] slopes(double[] point) {
        boolean stuck = bound(point, false) == 1;
        double[] slopes = new double[point.length];
        for (int i = 0; i < point.length; i++) {
            boolean signed = i <= BLEND;
            double nudge = NUDGE * (signed || i == 5 ? 1 : 100 + point[i]);
            double[] moved = point.clone();
            double low = signed ? point[i] - nudge : Math.max(0, point[i] - nudge);
            moved[i] = low;
            double below = bound(moved, stuck);
            moved[i] = point[i] + nudge;
            slopes[i] = (bound(moved, stuck) - below) / (moved[i] - low);
        }
        if (!(slopes[5] > 0)) {
            slopes[5] = 1;
        }
        return slopes;
    }

    /** The slope in E‖∇ℓ‖², whose size varies by orders of magnitude between losses. */
    private double steepnessSlope(double[] point) {
        double low = squaredGradient * (1 - STEEPNESS_NUDGE);
        double high = squaredGradient * (1 + STEEPNESS_NUDGE) + NUDGE * NUDGE;
        Shape shape = shape(point);
        return (objective.value(point[5], high, shape) - objective.value(point[5], low, shape)) / (high - low);
    }

    private Shape shape(double[] point) {
        double variance = Math.exp(point[PRIOR]);
        double squaredScale = tied ? variance : firstScale * firstScale;
        return new Shape(squaredScale * point[3], point[4], Math.exp(point[RATIO]), variance, logistic(point[BLEND]));
    }

    private double bound(double[] point, boolean stuck) {
        Shape shape = shape(point);
        return stuck ? objective.guide(point[5], shape) : objective.value(point[5], squaredGradient, shape);
    }

    /** Gives the network the weights' law at this prior variance, and returns the scale of u. */
    private double prepare(double priorVariance) {
        double scale = tied ? Math.sqrt(priorVariance) : firstScale;
        for (WeightParameters layer : layers) {
            layer.prepare(scale, priorVariance);
        }
        double variance = priorVariance * Math.exp(scalars[RATIO]);
        for (int row = 0; row < Batch.SIZE; row++) {
            double factor = law == Recipe.Law.STUDENT ? Scorer.studentScale(degrees, random) : 1;
            network.rowVariances[row] = variance * factor * factor;
        }
        return scale;
    }

    /** Puts λ on its grid, and measures the shape from the weights exactly as they will be published. */
    private Fitted settle(int point) {
        double ratio = Math.exp(scalars[RATIO]);

        double priorVariance = VarianceGrid.variance(point);
        prepare(priorVariance);
        float[][] means =
                Arrays.stream(network.layers).map(each -> each.mean.values).toArray(float[][]::new);
        float[][] prior = Arrays.stream(layers).map(each -> each.prior).toArray(float[][]::new);
        double[] mean = Network.flat(means);
        double shift = Network.squaredDistance(prior, means);
        double blend = logistic(scalars[BLEND]);
        if (law != Recipe.Law.GAUSSIAN) {
            var centre = new Weights.Dirac(mean);
            return valued(
                    law == Recipe.Law.DIRAC ? centre : new Weights.Student(centre, ratio * priorVariance, degrees),
                    new Shape(shift, 0, ratio, priorVariance, blend));
        }
        if (noise == Layer.Noise.SHARED) {
            double[] variance = new double[mean.length];
            Arrays.fill(variance, (float) (ratio * priorVariance));
            return valued(
                    new GaussianWeights(mean, variance, Network.flat(prior), task.grid(), point),
                    new Shape(shift, 0, variance[0] / priorVariance, priorVariance, blend));
        }
        double[] variance = Network.flat(
                Arrays.stream(network.layers).map(each -> each.variance.values).toArray(float[][]::new));
        var weights = new GaussianWeights(mean, variance, Network.flat(prior), task.grid(), point);
        double ownSpread = Math.max(0, 2 * weights.kl() - shift / priorVariance);
        return valued(weights, new Shape(shift, ownSpread, 1, priorVariance, 1));
    }

    /** For the weights that the network holds. */
    private Fitted valued(Weights weights, Shape shape) {
        double measured = batch.rows().withUnknown(network.risk(batch));
        double gradient = batch.rows().overAll(network.squaredGradient(batch));
        Shape best = objective.polished(measured, gradient, shape);
        return new Fitted(weights, best, objective.value(measured, gradient, best));
    }

    private void holdScalars() {
        double least = Math.log(VarianceGrid.variance(heldPoint > 0 ? heldPoint : VarianceGrid.LAST_POINT));
        double most = Math.log(VarianceGrid.variance(Math.max(1, heldPoint)));
        scalars[PRIOR] = (float) Math.max(least, Math.min(most, scalars[PRIOR]));
        scalars[RATIO] = Math.max(-WIDEST_LOGIT, Math.min(WIDEST_LOGIT, scalars[RATIO]));
        scalars[BLEND] = Math.max(-WIDEST_LOGIT, Math.min(WIDEST_LOGIT, scalars[BLEND]));
    }

    private static double logistic(double logit) {
        return 1 / (1 + Math.exp(-logit));
    }
}
