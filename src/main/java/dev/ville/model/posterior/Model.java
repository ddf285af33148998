package dev.ville.model.posterior;

/**
 * A hypothesis class: a linear model, or a network whose hidden layers are Proj(Leaky(W x + b)), where Proj is the
 * projection onto the unit ball (Viallard, Haddouche, Şimşekli and Guedj).
 *
 * <p>Every layer's input 0 is the constant 1. The weights lie layer after layer, and within a layer the weight from
 * input i to output k is at i · outputs + k.
 *
 * @param width the units of each hidden layer
 * @param depth the number of hidden layers; 0 for a linear model
 */
public record Model(FeatureEncoder encoder, Target target, int width, int depth) {
    /** The slope of the leaky ReLU below zero. */
    public static final float LEAK = 0.01f;

    public static final int MOST_WEIGHTS = 3_000_000;

    public Model {
        if (depth < 0 || (depth == 0 ? width != 0 : width < 1)) {
            throw new IllegalArgumentException("no model has " + depth + " hidden layers of width " + width);
        }
        double weights = count(encoder.width(), target.outputs(), width, depth);
        if (weights > MOST_WEIGHTS) {
            throw new IllegalArgumentException("the model would have " + (long) weights + " weights, and the limit is "
                    + MOST_WEIGHTS + "; use fewer features, or a narrower network");
        }
    }

    public static Model linear(FeatureEncoder encoder, Target target) {
        return new Model(encoder, target, 0, 0);
    }

    /** The number of weights of a model of this shape, as a number that cannot overflow. */
    public static double count(double inputs, double outputs, double width, double depth) {
        return depth == 0 ? inputs * outputs : inputs * width + (width + 1) * (width * (depth - 1) + outputs);
    }

    public int layers() {
        return depth + 1;
    }

    /** A layer's inputs, the constant included. */
    public int inputs(int layer) {
        return layer == 0 ? encoder.width() : width + 1;
    }

    public int outputs(int layer) {
        return layer == depth ? target.outputs() : width;
    }

    /** Where a layer's weights start. */
    public int offset(int layer) {
        return layer == 0 ? 0 : offset(layer - 1) + inputs(layer - 1) * outputs(layer - 1);
    }

    public int weights() {
        return offset(layers());
    }
}
