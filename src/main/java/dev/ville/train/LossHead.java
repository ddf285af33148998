package dev.ville.train;

import dev.ville.model.Target;
import dev.ville.model.TrainableLoss;
import java.util.Arrays;

/** Applies a loss to a batch of outputs. It is the same code that scores, so training and the certificate agree. */
final class LossHead {
    private final Target target;
    private final TrainableLoss loss;
    private final double top;
    private final double[] outputs;
    private final double[] scores;
    private final double[] scoreGradient;

    /** A loss above {@code top} counts as {@code top}, and has no slope. */
    LossHead(Target target, TrainableLoss loss, double top) {
        this.target = target;
        this.loss = loss;
        this.top = top;
        outputs = new double[target.outputs()];
        scores = new double[target.scores()];
        scoreGradient = new double[target.scores()];
    }

    /** Returns the batch's mean loss, and replaces each output, column-major, by that mean's gradient in it. */
    double backward(double[] batchOutputs, Batches batches) {
        double sum = 0;
        for (int row = 0; row < Batches.SIZE; row++) {
            for (int k = 0; k < outputs.length; k++) {
                outputs[k] = batchOutputs[k * Batches.SIZE + row];
            }
            target.toScores(outputs, scores);
            double value = loss.of(scores, batches.target(row));
            if (value <= top) {
                loss.gradient(scores, batches.target(row), scoreGradient);
            } else {
                Arrays.fill(scoreGradient, 0);
            }
            sum += value <= top ? value : top;
            target.toOutputGradient(scoreGradient, outputs);
            for (int k = 0; k < outputs.length; k++) {
                batchOutputs[k * Batches.SIZE + row] = outputs[k] / Batches.SIZE;
            }
        }
        return sum / Batches.SIZE;
    }
}
