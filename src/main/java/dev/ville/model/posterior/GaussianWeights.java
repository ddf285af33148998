package dev.ville.model.posterior;

import java.util.Arrays;

/**
 * A posterior N(mean, diag(variance)) and its prior N(priorMean, λ I), with λ = 1.1 · exp(−i/100) from a grid whose
 * i-th point costs a factor 6/(π² i²) on δ (Dziugaite and Roy).
 */
public final class GaussianWeights implements Weights {
    public static final double LARGEST_PRIOR_VARIANCE = 1.1;
    public static final double GRID_STEPS_PER_NAT = 100;
    public static final int LAST_GRID_POINT = 4000;

    private final double[] mean;
    private final double[] variance;
    private final double[] priorMean;
    private final int gridPoint;
    private final double kl;
    private final double largestVariance;

    public GaussianWeights(double[] mean, double[] variance, double[] priorMean, int gridPoint) {
        if (mean.length != variance.length || mean.length != priorMean.length) {
            throw new IllegalArgumentException("the mean, the variance and the prior's mean differ in length");
        }
        if (gridPoint < 1 || gridPoint > LAST_GRID_POINT) {
            throw new IllegalArgumentException("the grid of prior variances has no point " + gridPoint);
        }
        this.mean = mean.clone();
        this.variance = variance.clone();
        this.priorMean = priorMean.clone();
        this.gridPoint = gridPoint;
        double priorVariance = gridVariance(gridPoint);
        double sum = 0;
        for (int j = 0; j < mean.length; j++) {
            if (!(variance[j] > 0 && Math.abs(mean[j]) + Math.abs(priorMean[j]) + variance[j] < LARGEST)) {
                throw new IllegalArgumentException("weight " + j + " is not finite, or its variance is not positive");
            }
            double shift = mean[j] - priorMean[j];
            double logRatio = StrictMath.log(variance[j]) - StrictMath.log(priorVariance);
            sum += Math.max(0, StrictMath.expm1(logRatio) - logRatio) + shift * shift / priorVariance;
        }
        this.kl = sum / 2;
        this.largestVariance = Arrays.stream(variance).max().orElse(0);
    }

    public static double gridVariance(int point) {
        return LARGEST_PRIOR_VARIANCE * StrictMath.exp(-point / GRID_STEPS_PER_NAT);
    }

    /** The part of δ that a point of the grid takes. */
    public static double gridShare(double point) {
        return 6 / (Math.PI * Math.PI * point * point);
    }

    /** KL(Q‖P), from these very numbers. */
    @Override
    public double kl() {
        return kl;
    }

    @Override
    public double poincare() {
        return largestVariance;
    }

    public int gridPoint() {
        return gridPoint;
    }

    @Override
    public int size() {
        return mean.length;
    }

    @Override
    public double mean(int j) {
        return mean[j];
    }

    @Override
    public double variance(int j) {
        return variance[j];
    }

    public double priorMean(int j) {
        return priorMean[j];
    }
}
