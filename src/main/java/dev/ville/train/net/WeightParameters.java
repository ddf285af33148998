package dev.ville.train.net;

import java.util.Arrays;
import java.util.function.Function;

/**
 * One layer's posterior, relative to the prior: mean = prior + scale · u and variance = λ r, with r = (1 + ρ/8)⁸. That
 * is close to e^ρ, and unlike the exponential it is vectorised.
 */
public final class WeightParameters {
    /** It keeps r at 2⁻¹⁶ or more. */
    private static final float LEAST_LOG_RATIO = -6;

    private static final int FACTORS_PER_LOGARITHM = 16;

    public final float[] prior;

    /** u and ρ. The second is empty unless each weight has its own variance. */
    public final float[] shift;

    public final float[] logRatio;

    private final Layer layer;
    private final float[] ratio;
    private float priorVariance;

    public WeightParameters(float[] prior, Layer layer, boolean ownVariances) {
        this.prior = prior;
        this.layer = layer;
        shift = new float[prior.length];
        logRatio = new float[ownVariances ? prior.length : 0];
        ratio = new float[logRatio.length];
    }

    /** Gives the layer its means and variances. */
    public void prepare(double scale, double newPriorVariance) {
        priorVariance = (float) newPriorVariance;
        addScaled(prior, (float) scale, shift, layer.mean.values);
        ratios(logRatio, ratio);
        scale(ratio, priorVariance, layer.variance.values);
        layer.upload();
    }

    public double squaredShift() {
        return Matrices.dot(shift, shift);
    }

    /** Σ (r − 1 − ln r), as of the last {@link #prepare}. */
    public double spread() {
        double sum = 0;
        for (int first = 0; first < ratio.length; first += FACTORS_PER_LOGARITHM) {
            double product = 1;
            for (int j = first; j < Math.min(ratio.length, first + FACTORS_PER_LOGARITHM); j++) {
                product *= ratio[j];
                sum += ratio[j] - 1;
            }
            sum -= Math.log(product);
        }
        return Math.max(0, sum);
    }

    /** The loss's gradient in the means, times u. */
    public double alongShift() {
        return Matrices.dot(layer.meanGradient.values, shift);
    }

    /** The loss's gradient in the logarithm of a factor on all variances. */
    public double logVarianceGradient() {
        return priorVariance * Matrices.dot(ratio, layer.varianceGradient.values);
    }

    /** Turns the layer's gradients into those of perLoss · loss + perShift · ‖u‖² + perSpread · spread, in u and ρ. */
    public void chain(double perLoss, double scale, double perShift, double perSpread) {
        combine(layer.meanGradient.values, (float) (perLoss * scale), shift, (float) (2 * perShift));
        chainRatio(layer.varianceGradient.values, (float) (perLoss * priorVariance), (float) perSpread);
    }

    /** Each run of the result takes one step along the gradients that {@link #chain} left. */
    public Runnable descent(Function<float[], Optimiser> optimiser) {
        Optimiser ofShift = optimiser.apply(shift);
        Optimiser ofRatio = optimiser.apply(logRatio);
        return () -> {
            ofShift.descend(layer.meanGradient.values);
            ofRatio.descend(layer.varianceGradient.values);
            hold(logRatio);
        };
    }

    public void reset() {
        Arrays.fill(shift, 0);
        Arrays.fill(logRatio, 0);
    }

    private void chainRatio(float[] gradient, float perLoss, float perSpread) {
        for (int j = 0; j < ratio.length; j++) {
            gradient[j] = (perLoss * gradient[j] * ratio[j] + perSpread * (ratio[j] - 1)) / (1 + logRatio[j] * 0.125f);
        }
    }

    private static void ratios(float[] logRatio, float[] into) {
        for (int j = 0; j < into.length; j++) {
            float power = 1 + logRatio[j] * 0.125f;
            power *= power;
            power *= power;
            into[j] = power * power;
        }
    }

    private static void hold(float[] logRatio) {
        for (int j = 0; j < logRatio.length; j++) {
            logRatio[j] = Math.max(LEAST_LOG_RATIO, logRatio[j]);
        }
    }

    private static void addScaled(float[] base, float factor, float[] values, float[] into) {
        for (int j = 0; j < base.length; j++) {
            into[j] = base[j] + factor * values[j];
        }
    }

    private static void scale(float[] values, float factor, float[] into) {
        for (int j = 0; j < values.length; j++) {
            into[j] = factor * values[j];
        }
    }

    private static void combine(float[] first, float firstFactor, float[] second, float secondFactor) {
        for (int j = 0; j < first.length; j++) {
            first[j] = firstFactor * first[j] + secondFactor * second[j];
        }
    }
}
