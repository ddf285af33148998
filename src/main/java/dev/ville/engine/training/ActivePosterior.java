package dev.ville.engine.training;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.RiskSeries;
import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Scorer;
import dev.ville.report.PosteriorReport;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;

/** A posterior that the monitor scores on every sample, going on from the trainer's sums. */
final class ActivePosterior implements Stored {
    private final Posterior posterior;
    private final LimitedLoss loss;
    private final Scorer scorer;
    private final Certificate certificate;
    private final Evidence evidence;
    private final LifetimeBound deployed;
    private final Sections stored;

    ActivePosterior(Candidate candidate) {
        posterior = candidate.posterior();
        loss = new LimitedLoss(posterior.loss());
        scorer = new Scorer(posterior);
        certificate = candidate.certificate();
        evidence = candidate.evidence();
        deployed = posterior.newDeployedBound();
        stored = new Sections()
                .with(Section.CERTIFICATE, Stored.embedded(Certificate.BYTES, certificate::save, certificate::load))
                .with(Section.EVIDENCE, Stored.embedded(Evidence.BYTES, evidence::save, evidence::load))
                .with(Section.DEPLOYED, Stored.embedded(RiskSeries.MOST_BYTES, deployed::save, deployed::load));
    }

    /** Returns the loss of the mean weights, before clipping. */
    double score(Example example) {
        Scorer.Scores scores = scorer.score(example);
        certificate.add(scores.losses());
        evidence.add(scores);
        deployed.add(loss.capped(scores.deployed()));
        return scores.deployed();
    }

    boolean usesServed() {
        return posterior.model().encoder().source().served();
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

    @Override
    public void save(StateWriter out) {
        stored.save(out);
    }

    @Override
    public void load(StateReader in) {
        stored.load(in);
    }
}
