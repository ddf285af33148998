package dev.ville.engine.training;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.RiskClaim;
import dev.ville.bounds.RiskSeries;
import dev.ville.engine.trial.Incumbent;
import dev.ville.engine.trial.Trial;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Served;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Scorer;
import dev.ville.report.PosteriorReport;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.Map;

/** A posterior that the monitor scores on every sample, going on from the trainer's sums. */
final class ActivePosterior implements Stored {
    private final Posterior posterior;
    private final LimitedLoss loss;
    private final Scorer scorer;
    private final Certificate certificate;
    private final Evidence evidence;
    private final LifetimeBound deployed;
    private final Sections stored;
    private final Incumbent incumbent;
    private final Entries entries;
    private Trial trial;

    /** Whether the trial has an entry, which it gets with its first sample. */
    private boolean tried;

    ActivePosterior(Candidate candidate, Incumbent incumbent, Entries entries) {
        this.incumbent = incumbent;
        this.entries = entries;
        posterior = candidate.posterior();
        trial = new Trial(posterior, incumbent);
        loss = new LimitedLoss(posterior.loss());
        scorer = new Scorer(posterior);
        certificate = candidate.certificate();
        evidence = candidate.evidence();
        deployed = posterior.newDeployedBound();
        stored = new Sections()
                .with(Section.CERTIFICATE, Stored.embedded(Certificate.BYTES, certificate::save, certificate::load))
                .with(Section.EVIDENCE, Stored.embedded(Evidence.BYTES, evidence::save, evidence::load))
                .with(Section.DEPLOYED, Stored.embedded(RiskSeries.MOST_BYTES, deployed::save, deployed::load))
                .with(Section.TRIAL, Stored.of(out -> {}, in -> loadTrial()), () -> tried);
    }

    /** Returns the loss of the mean weights, before clipping. */
    double score(Example example) {
        Scorer.Scores scores = scorer.score(example);
        certificate.add(scores.losses());
        evidence.add(scores);
        deployed.add(loss.capped(scores.deployed()));
        return scores.deployed();
    }

    private void loadTrial() {
        trial = entries.read(trialKey(), from -> from.into(trial));
        tried = true;
    }

    private String trialKey() {
        return Entries.TRIAL + version();
    }

    /** The trial, to be changed. */
    Trial trial() {
        tried = true;
        entries.changed(trialKey(), trial);
        return trial;
    }

    /** Forgets the trial so far, as when an epoch begins or the posterior retires. */
    void dropTrial() {
        if (tried) {
            entries.delete(trialKey());
        }
        tried = false;
        trial = new Trial(posterior, incumbent);
    }

    /** What its mean weights say. */
    Served output(Map<String, Feature> features) {
        return scorer.output(features);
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
        RiskClaim claim = posterior.claim();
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
                                claim, evidence.streamN(claim), evidence.streamUpper(claim, posterior.jobDelta())),
                trial.report());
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
