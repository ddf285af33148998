package dev.ville.train.net;

import dev.ville.train.net.Matrices.Matrix;
import java.util.Arrays;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;

/**
 * The flat-minima bound's E‖∇ℓ‖² on a batch, and its gradients, for Gaussian weights of one shared variance. A sample's
 * ‖∇ℓ‖² is Σ ‖δ‖² ‖input‖² over the layers, with δ the loss's gradient in a layer's outputs.
 *
 * <p>The last layer's δ is a step function under margin loss, and jumps at any clip, so its derivative along a draw would
 * miss what matters. Its part comes from the likelihood ratio of the outputs instead, which is unbiased for every loss:
 * the slopes of E q in a mean and a variance s² are E[q ξ]/s and E[q (ξ² − 1)]/2s². A sample's draws are each other's
 * baseline. The hidden layers' part is backpropagation through {@link BackPass}.
 */
public final class Steepness {
    private static final int DRAWS = LossHead.DRAWS;

    private final Layer[] layers;
    private final Layer last;
    private final BackPass[] passes;
    private final Matrix lastDelta;
    private final double[] rowVariances;
    private final ContinuousSampler noise;

    /** By draw: δ and ξ for each row and output, and ‖∇ℓ‖² for each row. */
    private final float[][] slopes;

    private final double[][] normals;
    private final double[][] squares = new double[DRAWS][Batch.SIZE];
    private final double[] deviations = new double[Batch.SIZE];

    Steepness(
            Layer[] layers,
            Activation[] activations,
            double[] rowVariances,
            ContinuousSampler noise,
            Matrices matrices) {
        this.layers = layers;
        this.rowVariances = rowVariances;
        this.noise = noise;
        last = layers[activations.length];
        lastDelta = matrices.zeros(Batch.SIZE, last.outputs);
        passes = new BackPass[activations.length];
        for (int l = passes.length - 1; l >= 0; l--) {
            Matrix above = l + 1 < passes.length ? passes[l + 1].delta : lastDelta;
            passes[l] = new BackPass(layers[l], activations[l], layers[l + 1], above, matrices);
        }
        slopes = new float[DRAWS][Batch.SIZE * last.outputs];
        normals = new double[DRAWS][Batch.SIZE * last.outputs];
    }

    /** Keeps one draw of a row's outputs. Above the clip the loss is flat, whatever pull training gives it. */
    void keep(int row, int draw, double deviation, double[] drawn, double[] slope, boolean clipped) {
        deviations[row] = deviation;
        for (int k = 0; k < slope.length; k++) {
            slopes[draw][row * slope.length + k] = clipped ? 0 : (float) slope[k];
            normals[draw][row * slope.length + k] = drawn[k];
        }
    }

    /** The batch's E‖∇ℓ‖², after {@link Network#forward}. Only a differentiated one can enter the way back. */
    public double measure(Batch batch, boolean differentiated) {
        for (BackPass pass : passes) {
            pass.start(noise, rowVariances);
        }
        int draws = differentiated ? DRAWS : 1;
        double sum = 0;
        for (int draw = 0; draw < draws; draw++) {
            System.arraycopy(slopes[draw], 0, lastDelta.values, 0, lastDelta.values.length);
            Arrays.fill(squares[draw], 0);
            addSquares(lastDelta, last, squares[draw]);
            for (int l = passes.length - 1; l >= 0; l--) {
                passes[l].down();
                addSquares(passes[l].delta, layers[l], squares[draw]);
            }
            for (int l = 0; differentiated && l < passes.length; l++) {
                passes[l].up(l == 0 ? null : passes[l - 1], batch.weights, 1.0 / DRAWS);
            }
            for (int row = 0; row < Batch.SIZE; row++) {
                sum += batch.weights[row] * squares[draw][row] / draws;
            }
        }
        return sum;
    }

    private static void addSquares(Matrix delta, Layer layer, double[] sums) {
        for (int row = 0; row < Batch.SIZE; row++) {
            int start = row * layer.outputs;
            sums[row] +=
                    layer.squaredNorms[row] * Matrices.dot(delta.values, start, delta.values, start, layer.outputs);
        }
    }

    /** Adds so much of the gradients in the last layer's means and variances to the loss's. */
    void addToOutputs(Batch batch, double weight) {
        for (int row = 0; row < Batch.SIZE; row++) {
            double mean = 0;
            for (double[] each : squares) {
                mean += each[row] / DRAWS;
            }
            double deviation = deviations[row];
            for (int draw = 0; draw < DRAWS; draw++) {
                double excess = weight * batch.weights[row] * (squares[draw][row] - mean) / (DRAWS - 1) / deviation;
                for (int i = row * last.outputs; i < (row + 1) * last.outputs; i++) {
                    double normal = normals[draw][i];
                    last.centres.values[i] += (float) (excess * normal);
                    last.spreads.values[i] += (float) (excess * (normal * normal - 1) / (2 * deviation));
                }
            }
        }
    }

    BackPass pass(int hiddenLayer) {
        return passes[hiddenLayer];
    }
}
