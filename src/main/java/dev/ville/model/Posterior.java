package dev.ville.model;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.Shares;

/**
 * A distribution over linear models, with all that its certificate depends on.
 *
 * @param version j, which the monitor gave to the job
 * @param delta the monitor's δ, of which this posterior takes a share
 * @param draws D, how often the posterior is drawn for each sample
 */
public record Posterior(
        String monitor,
        long version,
        LossSettings loss,
        double delta,
        Split split,
        LinearModel model,
        GaussianWeights weights,
        int draws) {
    private static final int MOST_DRAWS = 1024;

    public Posterior {
        if (weights.size() != model.weights()) {
            throw new IllegalArgumentException(
                    "the model takes " + model.weights() + " weights, not " + weights.size());
        }
        if (version < 0 || draws < 1 || draws > MOST_DRAWS) {
            throw new IllegalArgumentException("no posterior has version " + version + " and " + draws + " draws");
        }
        boolean regression = new LimitedLoss(loss).trainable() instanceof RegressionLoss;
        if (regression != (model.target() instanceof Target.Quantity)) {
            throw new IllegalArgumentException("the model's target does not suit the loss " + loss.name());
        }
    }

    /** δⱼ = δ · share(j, 10) · share(s/100, 10) · (1/8) · 6/(π² i²). */
    public static double certificateDelta(double delta, long version, Split split, double gridPoint) {
        return delta * Shares.share(version, 10) * split.share() * GaussianWeights.gridShare(gridPoint);
    }

    public double certificateDelta() {
        return certificateDelta(delta, version, split, weights.gridPoint());
    }

    /** A certificate that covers no sample yet. */
    public Certificate newCertificate() {
        return new Certificate(new LimitedLoss(loss).range(), draws, weights.kl(), certificateDelta());
    }

    /** The bound for the mean weights, which must see only samples that came after the posterior was fixed. */
    public LifetimeBound newDeployedBound() {
        return new LifetimeBound(new LimitedLoss(loss).range(), delta * Shares.share(version, 10));
    }
}
