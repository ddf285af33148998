package dev.ville.model;

import dev.ville.bounds.Certificate;
import java.util.Arrays;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Scores a posterior on samples, in plain Java.
 *
 * <p>Under Gaussian weights each output of a linear model is itself Gaussian, and independent of the others, so a draw
 * of the outputs is exactly a draw of the weights (local reparameterisation). The draws are seeded by monitor, version
 * and index, so a sample that is processed again scores the same. Not safe for use by several threads.
 */
public final class Scorer {
    private final Posterior posterior;
    private final LimitedLoss limits;
    private final TrainableLoss loss;
    private final Target target;
    private final long seed;
    private final double[] centres;
    private final double[] deviations;
    private final double[] outputs;
    private final double[] scores;
    private final double[] losses;

    public Scorer(Posterior posterior) {
        this.posterior = posterior;
        limits = new LimitedLoss(posterior.loss());
        loss = limits.trainable();
        target = posterior.model().target();
        seed = Seeds.of(Seeds.Purpose.SCORING, posterior.monitor(), posterior.version());
        centres = new double[target.outputs()];
        deviations = new double[target.outputs()];
        outputs = new double[target.outputs()];
        scores = new double[target.scores()];
        losses = new double[posterior.draws()];
    }

    /**
     * Adds the sample's D scores to the certificate. A label that the model cannot predict scores the top loss.
     *
     * @return the loss of the mean weights, before clipping
     */
    public double score(Example example, Certificate certificate) {
        double label = target.encode(example.label());
        if (Double.isNaN(label)) {
            Arrays.fill(losses, limits.capped(Double.POSITIVE_INFINITY));
            certificate.add(losses);
            return limits.clip() == null ? losses[0] : Double.POSITIVE_INFINITY;
        }
        forward(posterior.model().encoder().encode(example.features()));
        var noise = ZigguratSampler.NormalizedGaussian.of(Seeds.stream(seed, example.index()));
        for (int draw = 0; draw < losses.length; draw++) {
            for (int k = 0; k < outputs.length; k++) {
                outputs[k] = centres[k] + deviations[k] * noise.sample();
            }
            losses[draw] = limits.capped(lossOf(outputs, label));
        }
        certificate.add(losses);
        return lossOf(centres, label);
    }

    private void forward(FeatureEncoder.Inputs inputs) {
        GaussianWeights weights = posterior.weights();
        for (int k = 0; k < centres.length; k++) {
            double centre = 0;
            double variance = 0;
            for (int i = 0; i < inputs.size; i++) {
                int j = inputs.places[i] * centres.length + k;
                double value = inputs.values[i];
                centre += weights.mean(j) * value;
                variance += weights.variance(j) * value * value;
            }
            centres[k] = centre;
            deviations[k] = Math.sqrt(variance);
        }
    }

    private double lossOf(double[] modelOutputs, double label) {
        target.toScores(modelOutputs, scores);
        return loss.of(scores, label);
    }
}
