package dev.ville.engine.training;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.LifetimeBound;
import dev.ville.model.Example;
import dev.ville.model.LimitedLoss;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Scorer;
import dev.ville.report.PosteriorReport;
import java.nio.ByteBuffer;

/** A posterior that the monitor scores on every sample, going on from the trainer's sums. */
final class ActivePosterior {
    private final Posterior posterior;
    private final LimitedLoss loss;
    private final Scorer scorer;
    private final Certificate certificate;
    private final Evidence evidence;
    private final LifetimeBound deployed;

    ActivePosterior(Candidate candidate) {
        posterior = candidate.posterior();
        loss = new LimitedLoss(posterior.loss());
        scorer = new Scorer(posterior);
        certificate = candidate.certificate();
        evidence = candidate.evidence();
        deployed = posterior.newDeployedBound();
    }

    /** Returns the loss of the mean weights, before clipping. */
    double score(Example example) {
        Scorer.Scores scores = scorer.score(example);
        certificate.add(scores.losses());
        evidence.add(scores);
        deployed.add(loss.capped(scores.deployed()));
        return scores.deployed();
    }

    long version() {
        return posterior.version();
    }

    double certificate() {
        return certificate.upper();
    }

    PosteriorReport report() {
        Claim claim = posterior.claim();
        return new PosteriorReport(
                version(),
                certificate.n(),
                posterior.kl(),
                certificate.mean(),
                certificate.quadraticVariation(),
                certificate.predictableVariation(),
                certificate.variationUpper(),
                certificate.upper(),
                deployed.n(),
                deployed.mean(),
                deployed.upper(),
                evidence.flatness(posterior.weights()),
                evidence.qsbRatio(),
                loss.clip() == null ? posterior.loss().maxLoss() : loss.clip(),
                claim == null
                        ? null
                        : new PosteriorReport.Objective(
                                claim, evidence.streamN(claim), evidence.streamUpper(claim, posterior.jobDelta())));
    }

    void save(ByteBuffer out) {
        certificate.save(out);
        evidence.save(out);
        deployed.save(out);
    }

    void load(ByteBuffer in) {
        certificate.load(in);
        evidence.load(in);
        deployed.load(in);
    }
}
