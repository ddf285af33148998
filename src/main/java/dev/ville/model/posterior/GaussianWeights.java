package dev.ville.model.posterior;

import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/** A posterior N(mean, diag(variance)) and its prior N(priorMean, λ I), with λ from a {@link VarianceGrid}. */
public final class GaussianWeights implements Weights {

    private final double[] mean;
    private final double[] variance;
    private final double[] priorMean;
    private final VarianceGrid grid;
    private final int gridPoint;
    private final double kl;
    private final double largestVariance;

    public GaussianWeights(double[] mean, double[] variance, double[] priorMean, VarianceGrid grid, int gridPoint) {
        if (mean.length != variance.length || mean.length != priorMean.length) {
            throw new IllegalArgumentException("the mean, the variance and the prior's mean differ in length");
        }
        if (!grid.has(gridPoint)) {
            throw new IllegalArgumentException("the grid of prior variances has no point " + gridPoint);
        }
        this.mean = mean.clone();
        this.variance = variance.clone();
        this.priorMean = priorMean.clone();
        this.grid = grid;
        this.gridPoint = gridPoint;
        double priorVariance = priorVariance();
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

    /** One set of weights, with ln dQ/dP there. */
    public record Draw(Weights.Dirac weights, double logDensityRatio) {}

    /** Draws from the posterior. The ratio is that of the very numbers that are returned. */
    public Draw draw(UniformRandomProvider random) {
        var noise = ZigguratSampler.NormalizedGaussian.of(random);
        double prior = priorVariance();
        double[] drawn = new double[mean.length];
        double sum = 0;
        for (int j = 0; j < drawn.length; j++) {
            drawn[j] = mean[j] + Math.sqrt(variance[j]) * noise.sample();
            double own = drawn[j] - mean[j];
            double fromPrior = drawn[j] - priorMean[j];
            sum += StrictMath.log(prior / variance[j]) - own * own / variance[j] + fromPrior * fromPrior / prior;
        }
        return new Draw(new Weights.Dirac(drawn), sum / 2);
    }

    /** λ. */
    public double priorVariance() {
        return VarianceGrid.variance(gridPoint);
    }

    /** The part of δ that the choice of λ takes. */
    public double gridShare() {
        return grid.share(gridPoint);
    }

    public VarianceGrid grid() {
        return grid;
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
