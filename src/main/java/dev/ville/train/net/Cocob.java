package dev.ville.train.net;

import java.util.Arrays;

/**
 * COCOB-Backprop (Orabona and Tommasi), which needs no learning rate. For each parameter, with g the negative gradient:
 * L ← max(L, |g|); G += |g|; θ += g; R ← max(0, R + (w − w₁) g); w ← w₁ + θ (L + R) / (L · max(G + L, α L)).
 */
final class Cocob implements Optimiser {
    private static final float ALPHA = 10;

    /** L starts here, so that a parameter without a gradient stays where it is. */
    private static final float SMALLEST = 1e-12f;

    private final float[] parameters;
    private final float[] start;
    private final float[] largest;
    private final float[] sizes;
    private final float[] sums;
    private final float[] rewards;

    Cocob(float[] parameters) {
        this.parameters = parameters;
        start = parameters.clone();
        largest = new float[start.length];
        sizes = new float[start.length];
        sums = new float[start.length];
        rewards = new float[start.length];
        Arrays.fill(largest, SMALLEST);
    }

    /** Short loops, because the compiler vectorises no long one. */
    @Override
    public void descend(float[] gradient) {
        for (int j = 0; j < start.length; j++) {
            largest[j] = Math.max(largest[j], Math.abs(gradient[j]));
            sizes[j] += Math.abs(gradient[j]);
        }
        for (int j = 0; j < start.length; j++) {
            sums[j] -= gradient[j];
            rewards[j] = Math.max(0, rewards[j] - (parameters[j] - start[j]) * gradient[j]);
        }
        for (int j = 0; j < start.length; j++) {
            float bet = sums[j] / Math.max(sizes[j] + largest[j], ALPHA * largest[j]);
            parameters[j] = start[j] + bet * (1 + rewards[j] / largest[j]);
        }
    }
}
