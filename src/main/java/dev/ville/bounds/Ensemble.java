package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * K models, fixed before the first sample, on the same samples. Under a uniform prior the Gibbs posterior
 * Qᵢ ∝ exp(−γ Sᵢ) has an exact KL, and the bound holds for all posteriors at once, so γ may be chosen from the data.
 */
public final class Ensemble {
    /**
     * Upper bounds that hold together with probability 1 − δ.
     *
     * @param weights the Gibbs posterior with the least bound
     * @param gibbsUpper bounds the risk of drawing a model by those weights for each sample
     * @param best the model with the least loss so far; its bound pays KL = ln K for having been picked
     */
    public record Report(List<Double> weights, double kl, double gibbsUpper, int best, double bestUpper) {}

    private final LossRange range;
    private final double delta;
    private final List<Lifetime> models;

    /** The range must be bounded. */
    public Ensemble(LossRange range, int size, double delta) {
        RiskBounds.requireProbability(delta);
        var family = new Family(range, null);
        if (!family.bounded() || size < 1) {
            throw new IllegalArgumentException("an ensemble needs a bounded loss and at least one model");
        }
        this.range = range;
        this.delta = delta;
        models = Stream.generate(() -> new Lifetime(range, family)).limit(size).toList();
    }

    /** Takes each model's loss on one sample. */
    public void add(double[] losses) {
        if (losses.length != models.size() || !Arrays.stream(losses).allMatch(range::admits)) {
            throw new IllegalArgumentException(models.size() + " losses within " + range + " are needed");
        }
        for (int i = 0; i < losses.length; i++) {
            models.get(i).add(losses[i]);
        }
    }

    public long n() {
        return models.get(0).n();
    }

    /** There must have been a sample. */
    public Report report() {
        int best = 0;
        for (int i = 1; i < models.size(); i++) {
            best = models.get(i).total() < models.get(best).total() ? i : best;
        }
        double[] weights = new double[models.size()];
        weights[best] = 1;
        double bestUpper = upper(weights);
        double least = bestUpper;
        // Each term of the mixture is best served by a γ near its own rate.
        for (double rate : Bets.RATES) {
            double[] candidate = gibbs(rate, models.get(best).total());
            double upper = upper(candidate);
            if (upper < least) {
                least = upper;
                weights = candidate;
            }
        }
        return new Report(Arrays.stream(weights).boxed().toList(), kl(weights), least, best, bestUpper);
    }

    private double[] gibbs(double gamma, double leastTotal) {
        double[] weights = new double[models.size()];
        Arrays.setAll(weights, i -> Math.exp(-gamma * (models.get(i).total() - leastTotal)));
        double sum = Arrays.stream(weights).sum();
        Arrays.setAll(weights, i -> weights[i] / sum);
        return weights;
    }

    /** V is the weighted mean of the models' own. That of their averaged loss would be too small. */
    private double upper(double[] weights) {
        double total = 0;
        double variation = 0;
        for (int i = 0; i < weights.length; i++) {
            total += weights[i] * models.get(i).total();
            variation += weights[i] * models.get(i).cappedVariation();
        }
        return range instanceof LossRange.Binary
                ? RiskBounds.bernoulliUpper((double) n(), total, delta, kl(weights))
                : range.max() * RiskBounds.bernsteinUpper((double) n(), total, variation, delta, kl(weights));
    }

    private static double kl(double[] weights) {
        double sum = 0;
        for (double weight : weights) {
            sum += weight > 0 ? weight * Math.log(weight * weights.length) : 0;
        }
        return Math.max(0, sum);
    }

    public void save(ByteBuffer out) {
        models.forEach(model -> model.save(out));
    }

    /** Replaces the sums by those that an ensemble of the same range and size saved. */
    public void load(ByteBuffer in) {
        models.forEach(model -> model.load(in));
    }
}
