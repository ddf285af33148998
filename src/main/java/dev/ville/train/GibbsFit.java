package dev.ville.train;

import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.Weights;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Langevin;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Samples the Gibbs posterior ∝ exp(−γ R̂) · N(prior, λ I), or its heavy-tailed variant. A Gaussian posterior that was
 * fitted first gives λ and the chain's start.
 */
final class GibbsFit {
    private static final int MOST_STATES = 32;
    private static final int MOST_STORED_WEIGHTS = 4_000_000;
    private static final int GRADIENT_STATES = 8;
    private static final double LARGEST_STEP = 0.02;
    private static final int TRIAL_BATCHES = 10;

    private final Task task;
    private final GaussianWeights start;
    private final float[][] prior;
    private final double gamma;
    private final double priorVariance;
    private final Batch batch;
    private final Network network;
    private final float[][] weights;

    GibbsFit(Task task, GaussianWeights start, float[][] prior, double gamma, Batch batch, Matrices matrices) {
        this.task = task;
        this.start = start;
        this.prior = prior;
        this.gamma = gamma * batch.rows().size() / batch.rows().samples();
        this.batch = batch;
        priorVariance = start.priorVariance();
        network = Network.plain(task.model(), task.head(), matrices);
        weights = Network.zeros(task.model());
    }

    /** How many of its states the chain keeps. */
    static int states(int weights) {
        return Math.max(2, Math.min(MOST_STATES, MOST_STORED_WEIGHTS / weights));
    }

    /** The weights of the chain's kept states. */
    List<float[][]> sample(double tailIndex) {
        var random = Seeds.stream(task.posteriorSeed(), 4);
        var noise = ZigguratSampler.NormalizedGaussian.of(random);
        float[][] state = Network.zeros(task.model());
        for (int l = 0, j = 0; l < state.length; l++) {
            for (int i = 0; i < state[l].length; i++, j++) {
                double shift = start.mean(j) - start.priorMean(j) + Math.sqrt(start.variance(j)) * noise.sample();
                state[l][i] = (float) (shift / Math.sqrt(priorVariance));
            }
        }
        // E‖∇U‖² is about the sum of U's curvatures plus the batches' noise, and a step must be small against both.
        double stiffness = 0;
        for (int i = 0; i < TRIAL_BATCHES; i++) {
            stiffness += Network.squaredNorm(slope(state)) / TRIAL_BATCHES;
        }
        int steps = PosteriorFit.steps(task);
        int count = states(start.size());
        return new Langevin(tailIndex, Math.min(LARGEST_STEP, 1 / stiffness), random)
                        .sample(
                                state,
                                this::slope,
                                steps,
                                count,
                                step -> task.progress().at("Sampling", step, steps))
                        .stream()
                        .map(each -> Network.copy(weightsAt(each)))
                        .toList();
    }

    /** (γ² c_LS / 4) E‖∇R̂‖² with c_LS = 2λ, which bounds the Gibbs posterior's KL, over some of its states. */
    double logSobolevKl(List<float[][]> states) {
        int count = Math.min(GRADIENT_STATES, states.size());
        double squares = 0;
        for (int i = 0; i < count; i++) {
            network.setMeans(states.get(i * states.size() / count));
            squares += Network.squaredNorm(network.fullGradient(batch)) / count;
        }
        return gamma * gamma * priorVariance / 2 * squares;
    }

    /** A convex loss leaves the Gibbs posterior the prior's Poincaré constant. Stable noise leaves it none. */
    Weights.Sampled posterior(List<float[][]> states, double tailIndex) {
        return new Weights.Sampled(
                states.stream().map(Network::flat).map(Weights.Dirac::new).toList(),
                tailIndex == 2 ? priorVariance : Double.NaN);
    }

    private float[][] weightsAt(float[][] state) {
        float scale = (float) Math.sqrt(priorVariance);
        for (int l = 0; l < state.length; l++) {
            for (int j = 0; j < state[l].length; j++) {
                weights[l][j] = prior[l][j] + scale * state[l][j];
            }
        }
        return weights;
    }

    private float[][] slope(float[][] state) {
        network.setMeans(weightsAt(state));
        network.forward(batch.next());
        network.backward(batch);
        float factor = (float) (gamma * Math.sqrt(priorVariance));
        float[][] slope = Arrays.stream(network.layers)
                .map(layer -> layer.meanGradient.values)
                .toArray(float[][]::new);
        for (float[] layer : slope) {
            for (int j = 0; j < layer.length; j++) {
                layer[j] *= factor;
            }
        }
        return slope;
    }
}
