package dev.ville.train;

import dev.ville.model.GaussianWeights;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Fits a Gaussian posterior, and the prior's variance λ, by stochastic descent on the certificate.
 *
 * <p>The posterior is written relative to the prior, as mean = prior + √λ u and variance = λ e^ρ. Then
 * KL = ½ Σ (u² + e^ρ − 1 − ρ) does not depend on λ, and one learning rate suits every λ.
 */
final class PosteriorFit {
    static final int STEPS = 800;

    private static final double RATE = 0.05;
    private static final int STEPS_PER_PRICE = 10;
    private static final double FIRST_GRID_POINT = 500;

    private final INDArray prior;
    private final Batches batches;
    private final LossHead head;
    private final ContinuousSampler noise;

    /** u, ρ and ln λ, then the gradients in them. */
    final INDArray shift;

    final INDArray logRatio;
    final INDArray logPriorVariance;
    final INDArray shiftGradient;
    final INDArray logRatioGradient;
    final INDArray logPriorVarianceGradient;

    private final INDArray mean;
    private final INDArray ratio;
    private final INDArray scratch;
    private final INDArray squaredInputs;
    private final INDArray outputs;
    private final double[] values;
    private final double[] deviations;
    private final double[] draws;

    PosteriorFit(INDArray prior, Batches batches, LossHead head, UniformRandomProvider random, Matrices matrices) {
        this.prior = prior;
        this.batches = batches;
        this.head = head;
        noise = ZigguratSampler.NormalizedGaussian.of(random);
        shift = matrices.zerosLike(prior);
        logRatio = matrices.zerosLike(prior);
        logPriorVariance = matrices.zeros(1, 1).assign(logVariance(FIRST_GRID_POINT));
        shiftGradient = matrices.zerosLike(prior);
        logRatioGradient = matrices.zerosLike(prior);
        logPriorVarianceGradient = matrices.zeros(1, 1);
        mean = matrices.zerosLike(prior);
        ratio = matrices.zerosLike(prior);
        scratch = matrices.zerosLike(prior);
        squaredInputs = matrices.zeros(Batches.SIZE, prior.rows());
        outputs = matrices.zeros(Batches.SIZE, prior.columns());
        values = new double[Batches.SIZE * prior.columns()];
        deviations = new double[values.length];
        draws = new double[values.length];
    }

    GaussianWeights minimise(BoundObjective bound, Matrices matrices) {
        var shiftOptimiser = new Adam(shift, RATE, STEPS, matrices);
        var ratioOptimiser = new Adam(logRatio, RATE, STEPS, matrices);
        var varianceOptimiser = new Adam(logPriorVariance, RATE, STEPS, matrices);
        double risk = lossGradients();
        double price = 0;
        for (int step = 0; step < STEPS; step++) {
            risk += (lossGradients() - risk) / Math.min(step + 2, 2 * STEPS_PER_PRICE);
            if (step % STEPS_PER_PRICE == 0) {
                price = bound.priceOfKl(risk, kl(), gridPoint());
            }
            addKlGradients(price);
            // In units of the price, the gradients have the same size whatever the loss's scale.
            shiftOptimiser.descend(shiftGradient.divi(price));
            ratioOptimiser.descend(logRatioGradient.divi(price));
            varianceOptimiser.descend(logPriorVarianceGradient.divi(price));
            logPriorVariance.putScalar(0, logVariance(gridPoint()));
        }
        int point = (int) Math.round(gridPoint());
        double variance = GaussianWeights.gridVariance(point);
        prepare(variance);
        return new GaussianWeights(
                Matrices.rowMajor(mean), Matrices.rowMajor(ratio.muli(variance)), Matrices.rowMajor(prior), point);
    }

    /** Draws the next batch's outputs once, sets the gradients to those of its mean loss, and returns that mean. */
    double lossGradients() {
        double variance = Math.exp(logPriorVariance.getDouble(0));
        prepare(variance);
        INDArray inputs = batches.next();
        Matrices.multiply(inputs.muli(inputs, squaredInputs), ratio, outputs);
        Matrices.read(outputs, deviations);
        Matrices.multiply(inputs, mean, outputs);
        Matrices.read(outputs, values);
        for (int i = 0; i < values.length; i++) {
            deviations[i] = Math.sqrt(variance * deviations[i]);
            draws[i] = noise.sample();
            values[i] += deviations[i] * draws[i];
        }
        double loss = head.backward(values, batches);

        Matrices.write(values, outputs);
        Matrices.multiplyTransposed(inputs, outputs, shiftGradient);
        shiftGradient.muli(Math.sqrt(variance));
        for (int i = 0; i < values.length; i++) {
            values[i] *= draws[i] * variance / (2 * deviations[i]);
        }
        Matrices.write(values, outputs);
        Matrices.multiplyTransposed(squaredInputs, outputs, logRatioGradient);
        logRatioGradient.muli(ratio);
        logPriorVarianceGradient.putScalar(0, sum(shiftGradient.muli(shift, scratch)) / 2 + sum(logRatioGradient));
        return loss;
    }

    /** Adds the gradients of price · (KL + 2 ln i); the second term is what the grid point i costs in δ. */
    void addKlGradients(double price) {
        shiftGradient.addi(shift.muli(price, scratch));
        logRatioGradient.addi(ratio.subi(1, scratch).muli(price / 2));
        logPriorVarianceGradient.subi(price * 2 * GaussianWeights.GRID_STEPS_PER_NAT / gridPoint());
    }

    /** At the point of the last {@link #lossGradients}. */
    double kl() {
        return Math.max(
                0, sum(shift.muli(shift, scratch).addi(ratio).subi(logRatio).subi(1)) / 2);
    }

    double gridPoint() {
        double point = (Math.log(GaussianWeights.LARGEST_PRIOR_VARIANCE) - logPriorVariance.getDouble(0))
                * GaussianWeights.GRID_STEPS_PER_NAT;
        return Math.max(1, Math.min(GaussianWeights.LAST_GRID_POINT, point));
    }

    private void prepare(double variance) {
        shift.muli(Math.sqrt(variance), mean).addi(prior);
        Transforms.exp(ratio.assign(logRatio), false);
    }

    private static double logVariance(double gridPoint) {
        return Math.log(GaussianWeights.LARGEST_PRIOR_VARIANCE) - gridPoint / GaussianWeights.GRID_STEPS_PER_NAT;
    }

    private static double sum(INDArray matrix) {
        return matrix.sumNumber().doubleValue();
    }
}
