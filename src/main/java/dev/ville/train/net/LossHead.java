package dev.ville.train.net;

import dev.ville.bounds.Claim;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.TrainableLoss;
import dev.ville.model.posterior.Target;
import java.util.Arrays;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.jspecify.annotations.Nullable;

/**
 * Draws the last layer's outputs and applies the loss, by the same code that scores, so that training and the
 * certificate agree. Losses are in units of their limit.
 *
 * <p>Zero-one loss and cost do not depend on the size of the outputs, and neither should their smooth stand-in. Under noise, the
 * stand-in therefore sees the outputs in units of their own deviation.
 */
public final class LossHead {
    /** Draws of the last layer are cheap, and take much of the noise out of a gradient. */
    public static final int DRAWS = 4;

    /** A wild label's slope is held to this, so that gradients and their squares fit in floats. */
    private static final double STEEPEST = 1e12;

    /** Even a loss that is not clipped stops at this many units, so that a wild label leaves a batch's sum finite. */
    private static final double MOST_UNITS = 1e300;

    private final Target target;
    private final TrainableLoss loss;
    private final double top;
    private final double unit;
    private final boolean scaleFree;
    private final double[] centres;
    private final double[] deviations;
    private final double[] draws;
    private final double[] outputs;
    private final double[] slopes;
    private final double[] scores;
    private final double[] scoreGradient;
    private double pull;
    private boolean clipped;

    public LossHead(Target target, LimitedLoss limits) {
        this(
                target,
                target.loss(limits),
                limits.capped(Double.POSITIVE_INFINITY),
                Claim.unit(limits.range()),
                limits.trainable().isStep());
    }

    /** For a loss that is not clipped. */
    public LossHead(Target target, TrainableLoss loss, double unit) {
        this(target, loss, Math.min(Double.MAX_VALUE, MOST_UNITS * unit), unit, false);
    }

    private LossHead(Target target, TrainableLoss loss, double top, double unit, boolean scaleFree) {
        this.target = target;
        this.loss = loss;
        this.top = top;
        this.unit = unit;
        this.scaleFree = scaleFree;
        centres = new double[target.outputs()];
        deviations = new double[centres.length];
        draws = new double[centres.length];
        outputs = new double[centres.length];
        slopes = new double[centres.length];
        scores = new double[target.scores()];
        scoreGradient = new double[scores.length];
    }

    /**
     * A clipped loss has no slope, so a fit that starts badly could stay there. With a pull, the gradient above the top
     * is that of pull · top · ln(loss).
     */
    public void pullClipped(double newPull) {
        pull = newPull;
    }

    /** Returns the batch's loss, and replaces the layer's means and variances by that loss's gradients in them. */
    double apply(Layer layer, Batch batch, boolean noisy, ContinuousSampler noise, @Nullable Steepness steepness) {
        float[] means = layer.centres.values;
        float[] variances = layer.spreads.values;
        int count = noisy ? DRAWS : 1;
        double sum = 0;
        for (int row = 0; row < Batch.SIZE; row++) {
            int start = row * centres.length;
            double meanVariance = 0;
            for (int k = 0; k < centres.length; k++) {
                centres[k] = means[start + k];
                deviations[k] = noisy ? Math.sqrt(variances[start + k]) : 0;
                meanVariance += deviations[k] * deviations[k] / centres.length;
                means[start + k] = 0;
                variances[start + k] = 0;
            }
            boolean rescaled = scaleFree && noisy;
            double zoom = rescaled ? 1 / Math.sqrt(meanVariance) : 1;
            double weight = batch.weights[row] / count;
            for (int draw = 0; draw < count; draw++) {
                for (int k = 0; k < centres.length; k++) {
                    draws[k] = noisy ? noise.sample() : 0;
                    outputs[k] = zoom * (centres[k] + deviations[k] * draws[k]);
                }
                sum += weight * lossAndSlopes(batch.targets[row]);
                double throughZoom = rescaled ? -dot(slopes, outputs) / (2 * meanVariance * centres.length) : 0;
                if (steepness != null) {
                    steepness.keep(row, draw, deviations[0], draws, slopes, clipped);
                }
                for (int k = 0; k < centres.length; k++) {
                    means[start + k] += (float) (weight * zoom * slopes[k]);
                    if (noisy) {
                        variances[start + k] +=
                                (float) (weight * (zoom * slopes[k] * draws[k] / (2 * deviations[k]) + throughZoom));
                    }
                }
            }
        }
        return sum;
    }

    private double lossAndSlopes(double label) {
        target.toScores(outputs, scores);
        double value = loss.of(scores, label);
        clipped = !(value <= top);
        double factor = clipped ? pull * top / value : 1;
        if (factor > 0) {
            loss.gradient(scores, label, scoreGradient);
            target.toOutputGradient(scoreGradient, slopes);
            for (int k = 0; k < slopes.length; k++) {
                slopes[k] = Math.max(-STEEPEST, Math.min(STEEPEST, slopes[k] * (factor / unit)));
            }
        } else {
            Arrays.fill(slopes, 0);
        }
        return Math.min(value, top) / unit;
    }

    private static double dot(double[] left, double[] right) {
        double sum = 0;
        for (int k = 0; k < left.length; k++) {
            sum += left[k] * right[k];
        }
        return sum;
    }
}
