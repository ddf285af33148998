package dev.ville.train;

import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.AdamUpdater;

/** ND4J's Adam on one matrix, with a rate that falls in a straight line to zero. */
final class Adam {
    private final INDArray parameters;
    private final AdamUpdater updater;
    private final double firstRate;
    private final int steps;
    private int step;

    Adam(INDArray parameters, double firstRate, int steps, Matrices matrices) {
        this.parameters = parameters;
        this.firstRate = firstRate;
        this.steps = steps;
        updater = new AdamUpdater(new org.nd4j.linalg.learning.config.Adam(firstRate));
        updater.setState(
                Map.of(
                        AdamUpdater.M_STATE, matrices.zerosLike(parameters),
                        AdamUpdater.V_STATE, matrices.zerosLike(parameters)),
                false);
    }

    /** Takes one step downhill, and overwrites the gradient. */
    void descend(INDArray gradient) {
        updater.getConfig().setLearningRate(firstRate * (steps - step) / steps);
        updater.applyUpdater(gradient, step++, 0);
        parameters.subi(gradient);
    }
}
