package dev.ville.train;

import dev.ville.bounds.Certificate;
import dev.ville.engine.Candidate;
import dev.ville.engine.Job;
import dev.ville.engine.Trainer;
import dev.ville.model.Example;
import dev.ville.model.GaussianWeights;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LinearModel;
import dev.ville.model.Posterior;
import dev.ville.model.RegressionLoss;
import dev.ville.model.Scorer;
import dev.ville.model.Seeds;
import dev.ville.model.Split;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Trains a Gaussian posterior over linear models, with a learned prior.
 *
 * <p>The certificate is valid because of what each step may see. The hypothesis class and the prior are functions of
 * their own window of samples and of s, k and j. The posterior sees the samples after s. One candidate is then scored,
 * with draws that training never saw, and is published whatever it scores.
 */
public final class LinearTrainer implements Trainer {
    /** D. The scoring step then adds at most a quarter to the certificate's distance from the mean. */
    private static final int DRAWS = 16;

    private final String backend;

    /** Loads ND4J's native libraries. */
    public LinearTrainer() {
        backend = Nd4j.getBackend().getClass().getSimpleName();
    }

    public String backend() {
        return backend;
    }

    @Override
    public Candidate train(Job job, List<Example> examples) throws Skipped {
        if (examples.isEmpty()) {
            throw new Skipped("its samples are gone");
        }
        long oldest = job.lastIndex() - examples.size() + 1;
        for (int i = 0; i < examples.size(); i++) {
            if (examples.get(i).index() != oldest + i) {
                throw new IllegalArgumentException("the samples are not the consecutive ones up to the job's last");
            }
        }
        Split split = Splits.choose(job, oldest);
        int afterSplit = (int) (split.index() + 1 - oldest);
        List<Example> forPrior = examples.subList((int) (split.firstIndex() - oldest), afterSplit);
        List<Example> covered = examples.subList(afterSplit, examples.size());

        long priorSeed = Seeds.of(Seeds.Purpose.PRIOR, "", split.index(), split.halvings(), job.version());
        long posteriorSeed = Seeds.of(Seeds.Purpose.POSTERIOR, "", job.version());
        var loss = new LimitedLoss(job.loss());
        LinearModel model = Hypotheses.from(forPrior, loss.trainable() instanceof RegressionLoss);
        GaussianWeights weights;
        try (var matrices = new Matrices()) {
            INDArray prior =
                    PriorFit.mean(model, new Batches(model, forPrior, Seeds.stream(priorSeed, 0), matrices), matrices);
            var batches = new Batches(model, covered, Seeds.stream(posteriorSeed, 0), matrices);
            if (batches.rows() == 0) {
                throw new Skipped("no label after the split is one that the prior's samples hold");
            }
            var head = new LossHead(model.target(), loss.trainable(), loss.capped(Double.POSITIVE_INFINITY));
            weights = new PosteriorFit(prior, batches, head, Seeds.stream(posteriorSeed, 1), matrices)
                    .minimise(new BoundObjective(job, split, DRAWS), matrices);
        } catch (IllegalArgumentException e) {
            throw new Skipped("training diverged: " + e.getMessage());
        }

        var posterior =
                new Posterior(job.monitor(), job.version(), job.loss(), job.delta(), split, model, weights, DRAWS);
        Certificate certificate = posterior.newCertificate();
        var scorer = new Scorer(posterior);
        covered.forEach(example -> scorer.score(example, certificate));
        return Candidate.of(posterior, certificate, provenance(job, priorSeed, posteriorSeed));
    }

    private Map<String, String> provenance(Job job, long priorSeed, long posteriorSeed) {
        return Map.of(
                "ville", Objects.toString(LinearTrainer.class.getPackage().getImplementationVersion(), "unpackaged"),
                "backend", backend,
                "cause", job.cause(),
                "optimiser", "Adam, batches of " + Batches.SIZE,
                "prior_steps", Integer.toString(PriorFit.STEPS),
                "prior_seed", Long.toString(priorSeed),
                "posterior_steps", Integer.toString(PosteriorFit.STEPS),
                "posterior_seed", Long.toString(posteriorSeed));
    }
}
