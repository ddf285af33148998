package dev.ville.model.posterior;

import dev.ville.bounds.Certificate;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import java.util.List;
import java.util.Map;

/** Posteriors for tests that need no training. */
public final class Posteriors {
    private Posteriors() {}

    /** Answers a job with a model that says 1 where {@code weight} · x > 0, and claims a perfect score so far. */
    public static Candidate answering(Job job, double weight) {
        var model = Model.linear(
                new FeatureEncoder(List.of(new FeatureEncoder.Column("x", new Scaling(0, 1), List.of("none")))),
                new Target.Classes(List.of("0", "1")));
        double[] mean = {0, weight, 0};
        var weights = new GaussianWeights(mean, new double[] {0.01, 0.01, 0.01}, mean, VarianceGrid.PAPER, 470);
        var split = new Split(100, 1, job.history(), job.lastIndex());
        var posterior = new Posterior(
                job.monitor(),
                job.version(),
                job.loss(),
                job.delta(),
                split,
                model,
                weights,
                16,
                false,
                null,
                job.block(),
                new Trivial(List.of(1.0, 0.0)));
        Certificate certificate = posterior.newCertificate();
        Evidence evidence = posterior.newEvidence();
        for (long i = 0; i < split.covered(); i++) {
            certificate.add(new double[16]);
            evidence.add(new Scorer.Scores(16));
        }
        return Candidate.of(posterior, certificate, evidence, new Provenance(null, null, Map.of("cause", job.cause())));
    }
}
