package dev.ville.train;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.Inequality;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.model.posterior.Split;
import dev.ville.model.posterior.Trivial;
import java.time.InstantSource;
import java.util.AbstractList;
import java.util.List;

/**
 * Answers a monitor's job by its recipe, with a learned prior.
 *
 * <p>The certificate is valid because of what each step may see. The hypothesis class and the prior are functions of
 * their own window of samples and of s, k and j. The posterior sees the samples after s. One candidate is then scored,
 * with draws that training never saw, and is published whatever it scores.
 */
public final class BoundTrainer implements Trainer {
    /** D. The scoring step then adds at most a quarter to the certificate's distance from the mean. */
    private static final int DRAWS = 16;

    /** A bound that needs held-out samples gets the first of this many parts of the prior's window. */
    private static final int HELD_OUT_PARTS = 4;

    private final InstantSource clock;

    public BoundTrainer() {
        this(InstantSource.system());
    }

    BoundTrainer(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Candidate train(Job job, List<Example> sent) throws Skipped {
        try {
            return train(job, sent, new Deadline(clock));
        } catch (Deadline.Missed e) {
            throw new Unfit(Limit.TIME, String.valueOf(e.getMessage()));
        }
    }

    private static Candidate train(Job job, List<Example> sent, Progress progress) throws Skipped {
        // Samples from before use-served was turned off still hold the served output.
        List<Example> examples = job.recipe().usesServed() ? sent : withoutServed(sent);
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
        List<Example> window = examples.subList((int) (split.firstIndex() - oldest), afterSplit);
        List<Example> covered = examples.subList(afterSplit, examples.size());

        Recipe recipe = job.recipe().completed(job.loss());
        int heldOut = recipe.bound() == Inequality.GRADIENT_LIPSCHITZ ? window.size() / HELD_OUT_PARTS : 0;
        List<Example> forPrior = window.subList(heldOut, window.size());
        Footprint.requireRoomToSurvey(forPrior);
        Model model = Hypotheses.learned(forPrior, job.loss(), recipe, FeatureEncoder.Scale.STANDARD);
        Footprint.requireRoomToFit(
                model, recipe, examples.subList((int) (split.firstIndex() - oldest), examples.size()));

        Learner.Learned learned = Learner.learn(new Task(
                model,
                job.loss(),
                Posterior.jobDelta(job.delta(), job.version(), split),
                recipe,
                false,
                recipe.count(RecipeKey.DRAWS, DRAWS),
                forPrior,
                covered,
                window.subList(0, heldOut),
                Seeds.of(Seeds.Purpose.PRIOR, "", split.index(), split.halvings(), job.version()),
                Seeds.of(Seeds.Purpose.POSTERIOR, "", job.version()),
                progress));

        boolean certificateAlone = recipe.bound() == Inequality.CERTIFICATE && recipe.law() == Recipe.Law.GAUSSIAN;
        var posterior = new Posterior(
                job.monitor(),
                job.version(),
                job.loss(),
                job.delta(),
                split,
                model,
                learned.weights(),
                learned.claim().draws(),
                learned.isExact(),
                certificateAlone ? null : learned.claim(),
                job.block(),
                Trivial.best(model.target(), job.loss(), forPrior));
        return scored(posterior, covered, learned.provenance().with("cause", job.cause()), progress);
    }

    /** A view, as a copy might not fit the heap. */
    private static List<Example> withoutServed(List<Example> examples) {
        return new AbstractList<>() {
            @Override
            public Example get(int place) {
                Example example = examples.get(place);
                return example.with(ServedInputs.removed(example.features()));
            }

            @Override
            public int size() {
                return examples.size();
            }
        };
    }

    private static Candidate scored(
            Posterior posterior, List<Example> covered, Provenance provenance, Progress progress) {
        Certificate certificate = posterior.newCertificate();
        Evidence evidence = posterior.newEvidence();
        var scorer = new Scorer(posterior);
        for (Example example : covered) {
            Scorer.Scores scores = scorer.score(example);
            evidence.add(scores);
            progress.at("Scoring", evidence.n(), covered.size());
            if (posterior.certifiesTrainingSamples()) {
                certificate.add(scores.losses());
            }
        }
        return Candidate.of(posterior, certificate, evidence, provenance);
    }
}
