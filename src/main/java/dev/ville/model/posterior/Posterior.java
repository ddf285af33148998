package dev.ville.model.posterior;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskClaim;
import dev.ville.bounds.Shares;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.RegressionLoss;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's distribution over models, with all that its certificate depends on.
 *
 * <p>Only a posterior with a known KL can be certified on the samples that it was trained on. The certificate of any
 * other starts when the monitor activates it: for the samples that follow it is fixed beforehand, and pays no KL.
 *
 * @param version j, which the monitor gave to the job
 * @param delta the monitor's δ, of which this posterior takes a share
 * @param draws D, how often the posterior is drawn for each sample
 * @param exact whether each sample is scored by its exact mean instead, which counts as one draw
 * @param claim the bound that training minimised, if that is not the certificate
 * @param block how many samples lie between two looks at a claim that is not anytime
 * @param trivial the best constant on the prior's samples; null in a posterior of the first release
 */
public record Posterior(
        String monitor,
        long version,
        LossSettings loss,
        double delta,
        Split split,
        Model model,
        Weights weights,
        int draws,
        boolean exact,
        @Nullable RiskClaim claim,
        int block,
        @Nullable Trivial trivial) {
    public static final int MOST_DRAWS = 1024;

    public Posterior {
        if (weights.size() != model.weights()) {
            throw new IllegalArgumentException(
                    "the model takes " + model.weights() + " weights, not " + weights.size());
        }
        if (version < 0 || draws < 1 || draws > MOST_DRAWS || block < 1) {
            throw new IllegalArgumentException(
                    "no posterior has version " + version + ", " + draws + " draws and blocks of " + block);
        }
        boolean regression = new LimitedLoss(loss).trainable() instanceof RegressionLoss;
        if (regression != (model.target() instanceof Target.Quantity)) {
            throw new IllegalArgumentException("the model's target does not suit the loss " + loss.name());
        }
        if (trivial != null && trivial.scores().size() != model.target().scores()) {
            throw new IllegalArgumentException("the trivial predictor does not suit the model's target");
        }
        // A scorer is made only when the posterior is active, and must not be the first to find a fault.
        var unused = model.target().loss(new LimitedLoss(loss));
        boolean hasExactMean = weights instanceof Weights.Dirac
                || (weights instanceof GaussianWeights && ExactMean.exists(model, loss));
        if (exact && !(hasExactMean && draws == 1)) {
            throw new IllegalArgumentException("the posterior has no exact mean");
        }
    }

    /** δ · share(j, 10) · share(s/100, 10) · (1/8): what a job has before it chooses the prior's variance. */
    public static double jobDelta(double delta, long version, Split split) {
        return delta * Shares.share(version, 10) * split.share();
    }

    public double jobDelta() {
        return jobDelta(delta, version, split);
    }

    /** Whether the certificate also covers the samples s + 1 … e, which the trainer scores. */
    public boolean certifiesTrainingSamples() {
        return weights instanceof GaussianWeights;
    }

    /** δⱼ, which also pays for the prior's variance; or δ · share(j, 10) if nothing was chosen. */
    public double certificateDelta() {
        return weights instanceof GaussianWeights gaussian ? jobDelta() * gaussian.gridShare() : versionDelta();
    }

    /** δ · share(j, 10), for each claim about samples that came after the posterior was fixed. */
    public double versionDelta() {
        return delta * Shares.share(version, 10);
    }

    /** The KL that the certificate pays. */
    public double kl() {
        return certifiesTrainingSamples() ? weights.kl() : 0;
    }

    /** A certificate that covers no sample yet. */
    public Certificate newCertificate() {
        LossRange range = new LimitedLoss(loss).range();
        return exact
                ? Certificate.exact(range, kl(), certificateDelta())
                : new Certificate(range, draws, kl(), certificateDelta());
    }

    public Evidence newEvidence() {
        return new Evidence(new LimitedLoss(loss).range(), block);
    }

    /** The bound for the mean weights, which must see only samples that came after the posterior was fixed. */
    public LifetimeBound newDeployedBound() {
        return new LifetimeBound(new LimitedLoss(loss).range(), versionDelta());
    }
}
