package dev.ville.train.net;

import dev.ville.train.net.Matrices.Matrix;
import java.util.Arrays;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.jspecify.annotations.Nullable;

/**
 * Carries each sample's own gradient down through one hidden layer, and the gradient of {@link Steepness} back up.
 *
 * <p>With W and δ′ the weights and the gradient of the layer above, y this layer's output, s its shrink and m its leaky
 * slopes, δ = s · m ∘ (r − y yᵀr) for r = W δ′. Inside the unit ball the term in y drops out. A draw of r is its mean
 * plus σ ‖δ′‖ n, with fresh standard noise n. That is exact but for the direction of y, which the projection removes.
 * The slopes m are held fixed, as is usual: a unit's switching adds nothing to the gradient.
 */
final class BackPass {
    /** δ, after {@link #down}. */
    final Matrix delta;

    private final Layer layer;
    private final Activation activation;
    private final Layer above;
    private final Matrix deltaAbove;
    private final int width;
    private final float[] noises;
    private final float[] deviations = new float[Batch.SIZE];
    private final float[] lengthsAbove = new float[Batch.SIZE];

    /** r and the gradient in it. Like the layer's output, each row starts with a place for the constant. */
    private final Matrix signal;

    private final Matrix signalGradient;
    private final Matrix deltaGradient;
    private final Matrix weightStep;

    /** Each row's gradient in the size of r's noise, σ ‖δ′‖. */
    private final float[] noiseGradients = new float[Batch.SIZE];

    /** Sums over the draws: the gradients in W, in y, in ln s and in ln σ². */
    private final float[] weightGradient;

    private final float[] outputGradient;
    private final float[] shrinkGradient = new float[Batch.SIZE];
    private double sharedGradient;

    BackPass(Layer layer, Activation activation, Layer above, Matrix deltaAbove, Matrices matrices) {
        this.layer = layer;
        this.activation = activation;
        this.above = above;
        this.deltaAbove = deltaAbove;
        width = layer.outputs;
        delta = matrices.zeros(Batch.SIZE, width);
        deltaGradient = matrices.zeros(Batch.SIZE, width);
        signal = matrices.zeros(Batch.SIZE, width + 1);
        signalGradient = matrices.zeros(Batch.SIZE, width + 1);
        weightStep = matrices.zeros(above.inputs, above.outputs);
        noises = new float[Batch.SIZE * width];
        weightGradient = new float[weightStep.values.length];
        outputGradient = new float[signal.values.length];
    }

    /** Draws n, which serves all draws of the last layer, and clears the sums. */
    void start(ContinuousSampler noise, double[] rowVariances) {
        for (int i = 0; i < noises.length; i++) {
            noises[i] = (float) noise.sample();
        }
        for (int row = 0; row < Batch.SIZE; row++) {
            deviations[row] = (float) Math.sqrt(rowVariances[row]);
        }
        Arrays.fill(weightGradient, 0);
        Arrays.fill(outputGradient, 0);
        Arrays.fill(shrinkGradient, 0);
        sharedGradient = 0;
    }

    void down() {
        deltaAbove.upload();
        signal.productTransposed(deltaAbove, above.mean);
        float[] r = signal.values;
        for (int row = 0; row < Batch.SIZE; row++) {
            int start = row * width;
            int first = row * above.outputs;
            lengthsAbove[row] =
                    (float) Math.sqrt(Matrices.dot(deltaAbove.values, first, deltaAbove.values, first, above.outputs));
            add(r, start + row + 1, deviations[row] * lengthsAbove[row], noises, start, width);
            System.arraycopy(r, start + row + 1, delta.values, start, width);
            activation.pullBack(delta.values, row, 0);
        }
    }

    /** Adds one draw's gradients to the sums, after the pass below has done so. Each row counts part · weight. */
    void up(@Nullable BackPass below, double[] weights, double part) {
        float[] t = deltaGradient.values;
        if (below == null) {
            Arrays.fill(t, 0);
        } else {
            deltaGradient.product(below.signalGradient, layer.mean);
        }
        for (int row = 0; row < Batch.SIZE; row++) {
            double weight = part * weights[row];
            double own = 2 * weight * layer.squaredNorms[row];
            if (below != null && below.lengthsAbove[row] > 0) {
                own += below.noiseGradients[row] * deviations[row] / below.lengthsAbove[row];
            }
            add(t, row * width, (float) own, delta.values, row * width, width);
            upRow(row, (float) weight);
        }
        signalGradient.upload();
        weightStep.transposedProduct(signalGradient, deltaAbove);
        add(weightGradient, 0, 1, weightStep.values, 0, weightGradient.length);
    }

    /** From a row's gradient in δ to those in r, y, s and σ². */
    private void upRow(int row, float weight) {
        int start = row * width;
        int padded = start + row + 1;
        float[] t = deltaGradient.values;
        float[] y = activation.units;
        float[] into = signalGradient.values;
        float shrink = activation.shrinks[row];
        double alongDelta = Matrices.dot(t, start, delta.values, start, width);
        for (int i = start; i < start + width; i++) {
            t[i] *= shrink * activation.slopes[i];
        }
        System.arraycopy(t, start, into, padded, width);
        if (shrink < 1) {
            float along = (float) Matrices.dot(t, start, y, start, width);
            add(into, padded, -along, y, start, width);
            add(outputGradient, padded, (float) -Matrices.dot(signal.values, padded, y, start, width), t, start, width);
            add(outputGradient, padded, -along, signal.values, padded, width);
            shrinkGradient[row] += (float) alongDelta;
        } else {
            add(outputGradient, padded, 2 * weight * lengthsAbove[row] * lengthsAbove[row], y, start, width);
        }
        noiseGradients[row] = (float) Matrices.dot(into, padded, noises, start, width);
        sharedGradient += noiseGradients[row] * deviations[row] * lengthsAbove[row] / 2;
    }

    /**
     * Adds so much of the sums to the loss's gradients, once the layer above has set those, and carries them through the
     * activation. Returns what it adds to the gradient in the logarithm of the variance.
     */
    double backward(double weight) {
        add(above.meanGradient.values, 0, (float) weight, weightGradient, 0, weightGradient.length);
        add(activation.gradient.values, 0, (float) weight, outputGradient, 0, outputGradient.length);
        activation.backward(row -> weight * shrinkGradient[row]);
        return weight * sharedGradient;
    }

    private static void add(float[] sums, int at, float factor, float[] values, int from, int length) {
        for (int i = 0; i < length; i++) {
            sums[at + i] += factor * values[from + i];
        }
    }
}
