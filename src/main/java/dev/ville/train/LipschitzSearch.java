package dev.ville.train;

import dev.ville.model.posterior.Seeds;
import dev.ville.train.net.Adam;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Optimiser;
import dev.ville.train.net.Rows;
import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Estimates Theorem 6.1's sup (1/m) Σ εᵢ (ℓ(w′, zᵢ) − ℓ(w, zᵢ)) / ‖w − w′‖, for random signs ε, by stochastic ascent in
 * both sets of weights. What it finds lies below the supremum, so a bound that uses it is only an estimate.
 *
 * <p>It always uses Adam. COCOB drives the two ends far apart, where the quotient is small and flatters the bound.
 */
final class LipschitzSearch {
    private static final int LOOKS = 10;
    private static final double RATE = 0.03;
    private static final double FLOOR = 1e-12;

    /** Each end's distance from the centre, in units of {@link #scale}. */
    final float[][][] offsets = new float[2][][];

    final Network[] ends = new Network[2];

    private final Task task;
    private final float[][] centre;
    private final Batch batch;
    private final float scale;

    LipschitzSearch(Task task, float[][] centre, Rows rows, Matrices matrices) {
        this.task = task;
        this.centre = centre;
        UniformRandomProvider random = Seeds.stream(task.posteriorSeed(), 3);
        double[] signs = new double[rows.size()];
        Arrays.setAll(signs, place -> random.nextBoolean() ? 1 : -1);
        batch = new Batch(task.model().inputs(0), rows, random, matrices).weighted(place -> signs[place]);
        scale = (float) task.outputScale();
        var noise = ZigguratSampler.NormalizedGaussian.of(random);
        double deviation = 1 / Math.sqrt(task.model().weights());
        for (int end = 0; end < 2; end++) {
            ends[end] = Network.plain(task.model(), task.head(), matrices);
            offsets[end] = Network.zeros(task.model());
            for (float[] layer : offsets[end]) {
                for (int j = 0; j < layer.length; j++) {
                    layer[j] = (float) (deviation * noise.sample());
                }
            }
        }
    }

    /** The largest quotient over all samples that the ascent passes, of the few that it stops to measure. */
    double largest() {
        int steps = PosteriorFit.steps(task);
        double rate = RATE * Math.min(1, 30 / Math.sqrt(task.model().weights()));
        Optimiser[][] optimisers = new Optimiser[2][centre.length];
        for (int end = 0; end < 2; end++) {
            float[][] own = offsets[end];
            Arrays.setAll(optimisers[end], l -> new Adam(own[l], rate, FLOOR, steps));
        }
        double largest = 0;
        for (int step = 1; step <= steps; step++) {
            Diverged.unlessFinite(gradients(), step);
            for (int end = 0; end < 2; end++) {
                for (int l = 0; l < centre.length; l++) {
                    optimisers[end][l].descend(ends[end].layers[l].meanGradient.values);
                }
            }
            if ((long) step * LOOKS / steps > (step - 1L) * LOOKS / steps) {
                double distance = prepare();
                largest = Math.max(largest, Math.abs(ends[1].risk(batch) - ends[0].risk(batch)) / distance);
            }
            task.progress().at("Lipschitz", step, steps);
        }
        return largest * batch.rows().size() / batch.rows().samples();
    }

    /** Returns the next batch's quotient, and sets the gradients to those of its negative, in the offsets. */
    double gradients() {
        double distance = prepare();
        batch.next();
        double quotient = (ends[1].forward(batch) - ends[0].forward(batch)) / distance;
        for (int end = 0; end < 2; end++) {
            ends[end].backward(batch);
            float perLoss = (float) ((end == 0 ? scale : -scale) / distance);
            float perGap = (float) (quotient * scale * scale / (distance * distance));
            for (int l = 0; l < centre.length; l++) {
                float[] gradient = ends[end].layers[l].meanGradient.values;
                float[] own = offsets[end][l];
                float[] other = offsets[1 - end][l];
                for (int j = 0; j < gradient.length; j++) {
                    gradient[j] = perLoss * gradient[j] + perGap * (own[j] - other[j]);
                }
            }
        }
        return quotient;
    }

    /** Returns the distance between the two ends. */
    private double prepare() {
        for (int end = 0; end < 2; end++) {
            for (int l = 0; l < centre.length; l++) {
                float[] weights = ends[end].layers[l].mean.values;
                float[] base = centre[l];
                float[] own = offsets[end][l];
                for (int j = 0; j < weights.length; j++) {
                    weights[j] = base[j] + scale * own[j];
                }
                ends[end].layers[l].upload();
            }
        }
        return scale * Math.sqrt(Network.squaredDistance(offsets[0], offsets[1]));
    }
}
