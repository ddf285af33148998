package dev.ville.train;

import dev.ville.model.LinearModel;
import dev.ville.model.LossSettings;
import dev.ville.model.RegressionLoss;
import dev.ville.model.Target;
import dev.ville.model.TrainableLoss;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Learns the prior's mean, from zero, by a convex loss with a light ridge: log loss for classes and absolute error for
 * numbers. The monitor's own loss is often flat far from the answer, and outliers rule a squared error.
 */
final class PriorFit {
    static final int STEPS = 600;

    private static final double RATE = 0.1;

    /** The precision of a Gaussian on each standardised weight. */
    private static final double RIDGE = 0.25;

    private PriorFit() {}

    static INDArray mean(LinearModel model, Batches batches, Matrices matrices) {
        Target target = model.target();
        TrainableLoss loss = target instanceof Target.Quantity
                ? RegressionLoss.ABSOLUTE
                : (TrainableLoss) LossSettings.named("log").unlimited();
        double unit =
                target instanceof Target.Quantity quantity ? quantity.scaling().scale() : 1;
        var head = new LossHead(target, loss, Double.POSITIVE_INFINITY);
        INDArray weights = matrices.zeros(model.encoder().width(), target.outputs());
        INDArray gradient = matrices.zerosLike(weights);
        INDArray pull = matrices.zerosLike(weights);
        INDArray outputs = matrices.zeros(Batches.SIZE, target.outputs());
        double[] values = new double[Batches.SIZE * target.outputs()];
        var optimiser = new Adam(weights, RATE, STEPS, matrices);
        for (int step = 0; step < STEPS; step++) {
            INDArray inputs = batches.next();
            Matrices.multiply(inputs, weights, outputs);
            Matrices.read(outputs, values);
            head.backward(values, batches);
            Matrices.write(values, outputs);
            Matrices.multiplyTransposed(inputs, outputs, gradient);
            optimiser.descend(gradient.divi(unit).addi(weights.muli(RIDGE / batches.rows(), pull)));
        }
        return weights;
    }
}
