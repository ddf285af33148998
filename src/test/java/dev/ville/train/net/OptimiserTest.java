package dev.ville.train.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.AdamUpdater;

class OptimiserTest {
    /** Worked by hand: L, G, θ, R are (2, 2, 2, 0), then (2, 3, 3, 0.1), then (4, 7, −1, 0). */
    @Test
    void cocobTakesTheStepsOfItsDefinition() {
        float[] weight = {5};
        var cocob = new Cocob(weight);
        float[] gradients = {-2, -1, 4};
        float[] expected = {5.1f, 5.1575f, 4.975f};
        for (int step = 0; step < 3; step++) {
            cocob.descend(new float[] {gradients[step]});
            assertThat(weight[0]).isCloseTo(expected[step], within(1e-6f));
        }
    }

    @Test
    void cocobFindsMinimaOfAnyScaleWithNoRate() {
        float[] weights = new float[3];
        var cocob = new Cocob(weights);
        for (int step = 0; step < 3000; step++) {
            cocob.descend(new float[] {1e-6f * (weights[0] - 300), 1e5f * (weights[1] + 0.5f), 0});
        }
        assertThat(weights).containsExactly(new float[] {300, -0.5f, 0}, within(0.01f));
    }

    @Test
    void adamTakesTheStepsOfNd4jsOwn() {
        float[] weights = new float[4];
        var adam = new Adam(weights, 0.1, 1e-8, 50);
        INDArray expected = Nd4j.zeros(4);
        var reference = new AdamUpdater(new org.nd4j.linalg.learning.config.Adam());
        reference.setState(Map.of(AdamUpdater.M_STATE, Nd4j.zeros(4), AdamUpdater.V_STATE, Nd4j.zeros(4)), false);
        var random = new Random(1);
        for (int step = 0; step < 50; step++) {
            float[] gradient = {random.nextFloat(), -100 * random.nextFloat(), (float) random.nextGaussian(), 0};
            INDArray update = Nd4j.create(gradient.clone());
            reference.getConfig().setLearningRate(0.1 * (50 - step) / 50);
            reference.applyUpdater(update, step, 0);
            expected.subi(update);
            adam.descend(gradient);
        }
        assertThat(weights).containsExactly(expected.toFloatVector(), within(1e-4f));
    }
}
