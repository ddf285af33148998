package dev.ville.train.net;

import dev.ville.model.posterior.Model;
import dev.ville.train.net.Matrices.Matrix;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.jspecify.annotations.Nullable;

/**
 * A model's loss on a batch, and its gradients. Each sample gets its own draw of the weights, by local
 * reparameterisation. Weights are passed as one array for each layer.
 */
public final class Network {
    public final Layer[] layers;
    public final LossHead head;

    /** Each row's variance, under {@link Layer.Noise#SHARED}. */
    public final double[] rowVariances = new double[Batch.SIZE];

    private final Activation[] activations;
    private final boolean noisy;
    private final ContinuousSampler noise;
    private @Nullable Steepness steepness;

    public Network(Model model, Layer.Noise kind, LossHead head, ContinuousSampler noise, Matrices matrices) {
        this.head = head;
        this.noise = noise;
        noisy = kind != Layer.Noise.NONE;
        layers = new Layer[model.layers()];
        activations = new Activation[model.depth()];
        Arrays.setAll(layers, l -> new Layer(model.inputs(l), model.outputs(l), kind, matrices));
        Arrays.setAll(activations, l -> new Activation(layers[l], noisy, matrices));
    }

    /** With fixed weights. */
    public static Network plain(Model model, LossHead head, Matrices matrices) {
        return new Network(model, Layer.Noise.NONE, head, () -> 0, matrices);
    }

    /** From now on, each {@link #forward} keeps what the result needs. It is only for {@link Layer.Noise#SHARED}. */
    public Steepness watchSteepness(Matrices matrices) {
        steepness = new Steepness(layers, activations, rowVariances, noise, matrices);
        return steepness;
    }

    public static float[][] zeros(Model model) {
        float[][] weights = new float[model.layers()][];
        Arrays.setAll(weights, layer -> new float[model.inputs(layer) * model.outputs(layer)]);
        return weights;
    }

    public static float[][] copy(float[][] weights) {
        return Arrays.stream(weights).map(float[]::clone).toArray(float[][]::new);
    }

    /** In the order of a model's weights. */
    public static double[] flat(float[][] weights) {
        double[] flat =
                new double[Arrays.stream(weights).mapToInt(each -> each.length).sum()];
        int next = 0;
        for (float[] layer : weights) {
            for (float weight : layer) {
                flat[next++] = weight;
            }
        }
        return flat;
    }

    public static double squaredNorm(float[][] weights) {
        double sum = 0;
        for (float[] layer : weights) {
            sum += Matrices.dot(layer, layer);
        }
        return sum;
    }

    public static double squaredDistance(float[][] from, float[][] to) {
        double sum = 0;
        for (int l = 0; l < from.length; l++) {
            for (int j = 0; j < from[l].length; j++) {
                double step = (double) to[l][j] - from[l][j];
                sum += step * step;
            }
        }
        return sum;
    }

    public void setMeans(float[][] weights) {
        for (int l = 0; l < layers.length; l++) {
            System.arraycopy(weights[l], 0, layers[l].mean.values, 0, weights[l].length);
            layers[l].upload();
        }
    }

    public double forward(Batch batch) {
        for (int l = 0; l < activations.length; l++) {
            layers[l].forward(input(l, batch), rowVariances);
            activations[l].forward(noise);
        }
        Layer last = layers[activations.length];
        last.forward(input(activations.length, batch), rowVariances);
        return head.apply(last, batch, noisy, noise, steepness);
    }

    /** Sets each layer's gradients after {@link #forward}, and returns the one in the log of a shared variance. */
    public double backward(Batch batch) {
        return backward(batch, 0);
    }

    /** The same for the loss plus so much of the {@link Steepness}, which must have been measured since. */
    public double backward(Batch batch, double perSteepness) {
        Steepness added = perSteepness == 0 ? null : Objects.requireNonNull(steepness);
        if (added != null) {
            added.addToOutputs(batch, perSteepness);
        }
        double shared = 0;
        for (int l = activations.length; l >= 0; l--) {
            shared += layers[l].backward(input(l, batch), rowVariances);
            if (l > 0) {
                layers[l].inputGradient(input(l, batch), activations[l - 1].gradient);
                if (added == null) {
                    activations[l - 1].backward(row -> 0);
                } else {
                    shared += added.pass(l - 1).backward(perSteepness);
                }
            }
        }
        return shared;
    }

    /** The mean loss over all of the batch's rows. */
    public double risk(Batch batch) {
        return batch.sumOverAll(() -> forward(batch));
    }

    /** The mean of ‖∇ℓ‖² over all of the batch's rows, or 0 if it is not {@link #watchSteepness watched}. */
    public double squaredGradient(Batch batch) {
        Steepness watched = steepness;
        return watched == null
                ? 0
                : batch.sumOverAll(() -> {
                    forward(batch);
                    return watched.measure(batch, false);
                });
    }

    /** The gradient of the mean loss over all of the batch's rows, in the weights' means. */
    public float[][] fullGradient(Batch batch) {
        float[][] sums = new float[layers.length][];
        Arrays.setAll(sums, l -> new float[layers[l].mean.values.length]);
        batch.sumOverAll(() -> {
            double loss = forward(batch);
            backward(batch);
            for (int l = 0; l < sums.length; l++) {
                float[] gradient = layers[l].meanGradient.values;
                for (int j = 0; j < gradient.length; j++) {
                    sums[l][j] += gradient[j];
                }
            }
            return loss;
        });
        return sums;
    }

    private Matrix input(int layer, Batch batch) {
        return layer == 0 ? batch.inputs : activations[layer - 1].output;
    }
}
