package dev.ville.model.posterior;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;

/**
 * Runs a model on one sample at a time, under weights with independent Gaussian noise.
 *
 * <p>Given its input, each output of a layer is Gaussian and independent of the others, so a draw of the outputs is
 * exactly a draw of the weights (local reparameterisation). The first layer's moments serve all draws of a sample.
 * Arrays that are returned are overwritten by the next call.
 */
final class Forward {
    private final int depth;
    private final boolean noisy;

    /** By layer, input and output. */
    private final double[][][] means;

    private final double[][][] variances;

    /** By layer and output. */
    private final double[][] centres;

    private final double[][] spreads;
    private final double[][] values;
    private final double[] lengths;
    private double[][][] drawn = {};
    private double squaredInput;

    Forward(Model model, Weights weights, boolean noisy) {
        this.depth = model.depth();
        this.noisy = noisy;
        means = layered(model, weights::mean);
        variances = noisy ? layered(model, weights::variance) : means;
        centres = byOutput(model);
        spreads = byOutput(model);
        values = byOutput(model);
        lengths = new double[depth];
    }

    private static double[][] byOutput(Model model) {
        double[][] rows = new double[model.layers()][];
        Arrays.setAll(rows, layer -> new double[model.outputs(layer)]);
        return rows;
    }

    private static double[][][] layered(Model model, IntToDoubleFunction weight) {
        double[][][] layers = new double[model.layers()][][];
        int next = 0;
        for (int layer = 0; layer < layers.length; layer++) {
            layers[layer] = new double[model.inputs(layer)][model.outputs(layer)];
            for (double[] row : layers[layer]) {
                for (int k = 0; k < row.length; k++) {
                    row[k] = weight.applyAsDouble(next++);
                }
            }
        }
        return layers;
    }

    void load(FeatureEncoder.Inputs inputs) {
        Arrays.fill(centres[0], 0);
        Arrays.fill(spreads[0], 0);
        squaredInput = 0;
        for (int i = 0; i < inputs.size; i++) {
            double value = inputs.values[i];
            squaredInput += value * value;
            add(centres[0], value, means[0][inputs.places[i]]);
            if (noisy) {
                add(spreads[0], value * value, variances[0][inputs.places[i]]);
            }
        }
        root(spreads[0]);
    }

    /** The standard deviation of a linear model's first output. */
    double deviation() {
        return spreads[0][0];
    }

    /** The outputs under the mean weights. */
    double[] centre() {
        System.arraycopy(centres[0], 0, values[0], 0, centres[0].length);
        return above(means);
    }

    /** The outputs under one draw of the weights, whose noise is multiplied by {@code scale}. */
    double[] draw(ContinuousSampler noise, double scale) {
        if (!noisy) {
            return centre();
        }
        sample(0, noise, scale);
        for (int layer = 1; layer <= depth; layer++) {
            double[] input = activate(layer - 1);
            System.arraycopy(means[layer][0], 0, centres[layer], 0, centres[layer].length);
            System.arraycopy(variances[layer][0], 0, spreads[layer], 0, spreads[layer].length);
            for (int i = 0; i < input.length; i++) {
                add(centres[layer], input[i], means[layer][i + 1]);
                add(spreads[layer], input[i] * input[i], variances[layer][i + 1]);
            }
            root(spreads[layer]);
            sample(layer, noise, scale);
        }
        return values[depth];
    }

    /**
     * ‖∇ℓ‖² in all the weights, at one draw of them. The way back needs the upper layers' weights themselves, so those
     * are drawn whole.
     *
     * @param slope from the outputs to the loss's gradient in them
     */
    double squaredGradient(ContinuousSampler noise, double scale, UnaryOperator<double[]> slope) {
        sample(0, noise, scale);
        double[][][] weights = noisy ? drawUpperLayers(noise, scale) : means;
        double[] gradient = slope.apply(above(weights));
        double sum = 0;
        for (int layer = depth; layer > 0; layer--) {
            double[] input = values[layer - 1];
            sum += dot(gradient, gradient) * (1 + dot(input, input));
            double[] below = new double[input.length];
            for (int i = 0; i < below.length; i++) {
                below[i] = dot(weights[layer][i + 1], gradient);
            }
            double along = lengths[layer - 1] > 1 ? dot(below, input) : 0;
            for (int i = 0; i < below.length; i++) {
                below[i] = (below[i] - along * input[i]) / lengths[layer - 1] * (input[i] > 0 ? 1 : Model.LEAK);
            }
            gradient = below;
        }
        return sum + dot(gradient, gradient) * squaredInput;
    }

    private double[][][] drawUpperLayers(ContinuousSampler noise, double scale) {
        if (drawn.length == 0) {
            drawn = new double[depth + 1][][];
            Arrays.setAll(drawn, layer -> new double[layer == 0 ? 0 : means[layer].length][values[layer].length]);
        }
        for (int layer = 1; layer <= depth; layer++) {
            for (int i = 0; i < drawn[layer].length; i++) {
                for (int k = 0; k < drawn[layer][i].length; k++) {
                    drawn[layer][i][k] =
                            means[layer][i][k] + scale * Math.sqrt(variances[layer][i][k]) * noise.sample();
                }
            }
        }
        return drawn;
    }

    /** Carries the first layer's values up through fixed weights. */
    private double[] above(double[][][] weights) {
        for (int layer = 1; layer <= depth; layer++) {
            double[] input = activate(layer - 1);
            System.arraycopy(weights[layer][0], 0, values[layer], 0, values[layer].length);
            for (int i = 0; i < input.length; i++) {
                add(values[layer], input[i], weights[layer][i + 1]);
            }
        }
        return values[depth];
    }

    private void sample(int layer, ContinuousSampler noise, double scale) {
        for (int k = 0; k < values[layer].length; k++) {
            values[layer][k] = centres[layer][k] + (noisy ? scale * spreads[layer][k] * noise.sample() : 0);
        }
    }

    private double[] activate(int layer) {
        double[] units = values[layer];
        for (int i = 0; i < units.length; i++) {
            units[i] = Math.max(units[i], Model.LEAK * units[i]);
        }
        lengths[layer] = Math.max(1, Math.sqrt(dot(units, units)));
        double shrink = 1 / lengths[layer];
        for (int i = 0; i < units.length; i++) {
            units[i] *= shrink;
        }
        return units;
    }

    private static void add(double[] sums, double factor, double[] row) {
        for (int k = 0; k < sums.length; k++) {
            sums[k] += factor * row[k];
        }
    }

    private static void root(double[] squares) {
        for (int k = 0; k < squares.length; k++) {
            squares[k] = Math.sqrt(squares[k]);
        }
    }

    private static double dot(double[] left, double[] right) {
        double sum = 0;
        for (int k = 0; k < left.length; k++) {
            sum += left[k] * right[k];
        }
        return sum;
    }
}
