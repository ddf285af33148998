package dev.ville.train.net;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.StableSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Euler steps of du = −(u + ∇U(u)) dt + dL, where L is the rotationally symmetric α-stable process with
 * E exp(i⟨ω, Lₜ⟩) = exp(−t ‖ω‖^α). At α = 2 that is √2 times Brownian motion, and the chain aims at the law
 * ∝ exp(−U) · N(0, I). Nothing corrects for the step's size or for noise in ∇U, so the sampler is approximate.
 */
public final class Langevin {
    private static final double TAMING = 2;

    private final double tailIndex;
    private final double stepSize;
    private final ContinuousSampler gaussian;
    private final ContinuousSampler mixing;

    public Langevin(double tailIndex, double stepSize, UniformRandomProvider random) {
        this.tailIndex = tailIndex;
        this.stepSize = stepSize;
        gaussian = ZigguratSampler.NormalizedGaussian.of(random);
        // The positive A with E exp(−s A) = exp(−s^(α/2)), moved into the parameters that Commons RNG takes.
        double half = tailIndex / 2;
        double scale = Math.pow(Math.cos(Math.PI * half / 2), 1 / half);
        mixing = tailIndex == 2
                ? () -> 1
                : StableSampler.of(random, half, 1, scale, scale * Math.tan(Math.PI * half / 2));
    }

    /**
     * Runs the chain from {@code state}, which it changes, and keeps evenly spaced states of its second half.
     *
     * @param slope from a state to ∇U there
     */
    public List<float[][]> sample(
            float[][] state, Function<float[][], float[][]> slope, int steps, int count, IntConsumer done) {
        List<float[][]> kept = new ArrayList<>();
        for (int step = 1; step <= steps; step++) {
            move(state, slope.apply(state));
            long slot = 2L * step * count / steps;
            if (slot > count && slot > 2 * (step - 1L) * count / steps) {
                kept.add(Network.copy(state));
            }
            done.accept(step);
        }
        return kept;
    }

    private void move(float[][] state, float[][] slope) {
        double jump = Math.pow(stepSize, 1 / tailIndex) * Math.sqrt(2 * Math.max(0, mixing.sample()));
        // A rare, steep batch must not throw the chain away, so its pull is held to a few typical Gaussian steps.
        double size = Arrays.stream(state).mapToInt(layer -> layer.length).sum();
        double pull = Math.min(stepSize, TAMING * Math.sqrt(2 * stepSize * size / Network.squaredNorm(slope)));
        for (int l = 0; l < state.length; l++) {
            float[] values = state[l];
            for (int j = 0; j < values.length; j++) {
                values[j] += (float) (jump * gaussian.sample() - stepSize * values[j] - pull * slope[l][j]);
            }
        }
    }
}
