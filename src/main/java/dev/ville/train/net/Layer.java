package dev.ville.train.net;

import dev.ville.train.net.Matrices.Matrix;
import java.util.Arrays;

/**
 * One affine layer under Gaussian weights: the mean and the variance of each output of a batch, and the way back from
 * gradients in those to gradients in the weights' means and variances.
 */
public final class Layer {
    /** The weights' noise. */
    public enum Noise {
        NONE,
        /** One variance for all weights, which needs no product. */
        SHARED,
        EACH
    }

    final int inputs;
    final int outputs;
    public final Matrix mean;
    public final Matrix meanGradient;

    /** Of use only under {@link Noise#EACH}. */
    public final Matrix variance;

    public final Matrix varianceGradient;

    /** The outputs' means and variances after {@link #forward}; the gradients in them before {@link #backward}. */
    final Matrix centres;

    final Matrix spreads;

    /** Each row's ‖input‖² after {@link #forward}, under {@link Noise#SHARED}. */
    final double[] squaredNorms = new double[Batch.SIZE];

    private final Noise noise;
    private final Matrix squares;
    private final double[] rowGradients = new double[Batch.SIZE];
    private final float[] ones;

    Layer(int inputs, int outputs, Noise noise, Matrices matrices) {
        this.inputs = inputs;
        this.outputs = outputs;
        this.noise = noise;
        boolean each = noise == Noise.EACH;
        mean = matrices.zeros(inputs, outputs);
        meanGradient = matrices.zeros(inputs, outputs);
        variance = matrices.zeros(each ? inputs : 1, outputs);
        varianceGradient = matrices.zeros(each ? inputs : 1, outputs);
        centres = matrices.zeros(Batch.SIZE, outputs);
        spreads = matrices.zeros(Batch.SIZE, outputs);
        squares = matrices.zeros(each ? Batch.SIZE : 1, inputs);
        ones = new float[outputs];
        Arrays.fill(ones, 1);
    }

    public void upload() {
        mean.upload();
        if (noise == Noise.EACH) {
            variance.upload();
        }
    }

    /** Under {@link Noise#SHARED}, the weights of each row have that row's variance. */
    void forward(Matrix input, double[] rowVariances) {
        centres.product(input, mean);
        if (noise == Noise.EACH) {
            square(input.values, squares.values);
            squares.upload();
            spreads.product(squares, variance);
        } else if (noise == Noise.SHARED) {
            for (int row = 0; row < Batch.SIZE; row++) {
                squaredNorms[row] = Matrices.dot(input.values, row * inputs, input.values, row * inputs, inputs);
                float spread = (float) (rowVariances[row] * squaredNorms[row]);
                Arrays.fill(spreads.values, row * outputs, (row + 1) * outputs, spread);
            }
        }
    }

    /** Sets the weights' gradients, and returns the gradient in the logarithm of a shared variance. */
    double backward(Matrix input, double[] rowVariances) {
        centres.upload();
        meanGradient.transposedProduct(input, centres);
        double shared = 0;
        if (noise == Noise.EACH) {
            spreads.upload();
            varianceGradient.transposedProduct(squares, spreads);
        } else if (noise == Noise.SHARED) {
            for (int row = 0; row < Batch.SIZE; row++) {
                rowGradients[row] = rowVariances[row] * Matrices.dot(spreads.values, row * outputs, ones, 0, outputs);
                shared += rowGradients[row] * squaredNorms[row];
            }
        }
        return shared;
    }

    /** The gradient in the input, after {@link #backward}. */
    void inputGradient(Matrix input, Matrix into) {
        into.productTransposed(centres, mean);
        if (noise == Noise.EACH) {
            squares.productTransposed(spreads, variance);
            addTwiceProduct(into.values, input.values, squares.values);
        } else if (noise == Noise.SHARED) {
            for (int row = 0; row < Batch.SIZE; row++) {
                addScaled(into.values, input.values, (float) (2 * rowGradients[row]), row * inputs, (row + 1) * inputs);
            }
        }
    }

    private static void square(float[] values, float[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = values[i] * values[i];
        }
    }

    private static void addTwiceProduct(float[] sums, float[] left, float[] right) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += 2 * left[i] * right[i];
        }
    }

    private static void addScaled(float[] sums, float[] values, float factor, int from, int to) {
        for (int i = from; i < to; i++) {
            sums[i] += factor * values[i];
        }
    }
}
