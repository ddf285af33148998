package dev.ville.train.net;

import dev.ville.model.posterior.Model;
import dev.ville.train.net.Matrices.Matrix;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;

/** Draws a hidden layer's outputs for a batch, and turns them into the next layer's input by Proj(Leaky(·)). */
final class Activation {
    /** The next layer's input, with its constant, and the gradient in it. */
    final Matrix output;

    final Matrix gradient;

    /** After {@link #forward}: the outputs without the constant, their leaky slopes, and each row's factor in Proj. */
    final float[] units;

    final float[] slopes;
    final float[] shrinks = new float[Batch.SIZE];

    private final Layer layer;
    private final int width;
    private final boolean noisy;

    /** The standard draws, then the derivative of each drawn output in its variance. */
    private final float[] draws;

    Activation(Layer layer, boolean noisy, Matrices matrices) {
        this.layer = layer;
        this.noisy = noisy;
        width = layer.outputs;
        output = matrices.zeros(Batch.SIZE, width + 1);
        gradient = matrices.zeros(Batch.SIZE, width + 1);
        units = new float[Batch.SIZE * width];
        slopes = new float[units.length];
        draws = new float[units.length];
    }

    void forward(ContinuousSampler noise) {
        float[] values = layer.centres.values;
        if (noisy) {
            for (int i = 0; i < draws.length; i++) {
                draws[i] = (float) noise.sample();
            }
            addNoise(values, layer.spreads.values, draws);
        }
        leak(values, units, slopes);
        for (int row = 0; row < Batch.SIZE; row++) {
            int start = row * width;
            shrinks[row] = (float) (1 / Math.sqrt(Math.max(1, Matrices.dot(units, start, units, start, width))));
            scale(units, shrinks[row], start, start + width);
            output.values[start + row] = 1;
            System.arraycopy(units, start, output.values, start + row + 1, width);
        }
        output.upload();
    }

    /** Carries {@link #gradient}, and each row's in the logarithm of its shrink, to the layer's means and variances. */
    void backward(IntToDoubleFunction shrinkGradient) {
        float[] values = layer.centres.values;
        for (int row = 0; row < Batch.SIZE; row++) {
            int start = row * width;
            System.arraycopy(gradient.values, start + row + 1, values, start, width);
            pullBack(values, row, shrinkGradient.applyAsDouble(row));
        }
        if (noisy) {
            multiply(values, draws, layer.spreads.values);
        }
    }

    /** Turns a row's gradient in its units into that in the layer's drawn outputs. */
    void pullBack(float[] values, int row, double shrinkGradient) {
        int start = row * width;
        double along = shrinks[row] < 1 ? Matrices.dot(values, start, units, start, width) + shrinkGradient : 0;
        unproject(values, (float) along, shrinks[row], start, start + width);
    }

    private static void addNoise(float[] values, float[] variances, float[] draws) {
        for (int i = 0; i < values.length; i++) {
            float deviation = (float) Math.sqrt(variances[i]);
            values[i] += deviation * draws[i];
            draws[i] /= 2 * deviation;
        }
    }

    /** Written without a branch, so that it is vectorised. */
    private static void leak(float[] values, float[] units, float[] slopes) {
        for (int i = 0; i < values.length; i++) {
            slopes[i] = Math.max(Model.LEAK, Math.min(1, values[i] * 1e30f));
            units[i] = slopes[i] * values[i];
        }
    }

    private void unproject(float[] values, float along, float shrink, int from, int to) {
        for (int i = from; i < to; i++) {
            values[i] = (values[i] - along * units[i]) * shrink * slopes[i];
        }
    }

    private static void scale(float[] values, float factor, int from, int to) {
        for (int i = from; i < to; i++) {
            values[i] *= factor;
        }
    }

    private static void multiply(float[] left, float[] right, float[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = left[i] * right[i];
        }
    }
}
