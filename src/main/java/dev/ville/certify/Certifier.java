package dev.ville.certify;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.LossRange;
import dev.ville.engine.training.Trainer.Skipped;
import dev.ville.model.Example;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Weights;
import dev.ville.report.Certified;
import dev.ville.report.Figures;
import dev.ville.train.Hypotheses;
import dev.ville.train.Learner;
import dev.ville.train.Progress;
import dev.ville.train.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.rng.sampling.ListSampler;

/**
 * Trains on a data set and bounds the result's risk. The split depends on the seed and the number of rows alone, so it
 * costs no part of δ.
 *
 * @param recipe a {@link Recipe#completed completed} one
 * @param paper whether to follow the Interpolation paper's model, choice of prior and Monte Carlo term
 * @param priorFraction the part of the training rows that the prior learns from, and the bound leaves out
 * @param testFraction the part of all rows that is set aside for testing
 * @param shuffled whether the parts are drawn at random; if not, the prior's rows are the first and the test's the last
 */
public record Certifier(
        LossSettings loss,
        double delta,
        Recipe recipe,
        Scale scale,
        boolean paper,
        double priorFraction,
        double testFraction,
        boolean shuffled,
        long seed) {
    private static final int FEWEST_ROWS = 10;
    private static final int LEAST_DRAWS = 16;

    /** About this many scores in all keep the scoring step's part of a bound near 0.002. */
    private static final int SCORES = 2_000_000;

    /** A network's draws cost hundreds of times as much. */
    private static final int NETWORK_SCORES = 250_000;

    /**
     * Trains and scores one candidate.
     *
     * @param given test rows besides those that {@link #testFraction} takes
     * @param remarks hears of columns that are left out
     */
    public Certified certify(List<Example> rows, List<Example> given, Progress progress, Consumer<String> remarks)
            throws Skipped {
        List<Example> order = new ArrayList<>(rows);
        if (shuffled) {
            ListSampler.shuffle(Seeds.stream(Seeds.of(Seeds.Purpose.SPLIT, "", seed), 0), order);
        }
        int training = order.size() - (int) Math.round(testFraction * order.size());
        int split = (int) Math.round(priorFraction * training);
        if (training - split < FEWEST_ROWS || (priorFraction > 0 && split < FEWEST_ROWS)) {
            throw new Skipped("too few rows: " + Figures.count(rows.size(), "row") + " leave " + (training - split)
                    + " for the bound" + (priorFraction > 0 ? " and " + split + " for the prior, and each" : ", and it")
                    + " needs at least " + FEWEST_ROWS);
        }
        List<Example> forPrior = order.subList(0, split);
        List<Example> covered = order.subList(split, training);
        List<Example> test =
                Stream.concat(order.stream().skip(training), given.stream()).toList();
        Model model = model(covered, forPrior, remarks);
        int draws = draws(covered.size());
        Learner.Learned learned = Learner.learn(new Task(
                model,
                loss,
                delta,
                recipe,
                paper,
                draws,
                forPrior,
                covered,
                test,
                Seeds.of(Seeds.Purpose.PRIOR, "", seed),
                Seeds.of(Seeds.Purpose.POSTERIOR, "", seed),
                progress));
        Map<String, String> notes = new HashMap<>(learned.notes());
        notes.put("seed", Long.toString(seed));
        notes.put("scale", scale.label());
        notes.put("split", shuffled ? "random" : "in order");
        Evidence evidence = score(model, learned, covered, progress);
        return new Certified(
                model,
                learned.weights(),
                loss,
                delta,
                learned.claim(),
                evidence,
                forPrior.size(),
                test(model, learned.weights(), Math.min(draws, LEAST_DRAWS), test, progress),
                notes);
    }

    private Model model(List<Example> covered, List<Example> forPrior, Consumer<String> remarks) throws Skipped {
        Model model = forPrior.isEmpty()
                ? Hypotheses.given(covered, loss, recipe, scale, remarks)
                : Hypotheses.learned(forPrior, loss, recipe, scale);
        if (paper && model.target() instanceof Target.Classes classes) {
            var each = new Target.Classes(classes.names(), classes.names().size());
            return new Model(model.encoder(), each, model.width(), model.depth());
        }
        return model;
    }

    private int draws(int covered) {
        int scores = recipe.depth() == 0 && !paper ? SCORES : NETWORK_SCORES;
        int usual = Math.max(paper ? 2 : LEAST_DRAWS, Math.min(Posterior.MOST_DRAWS, scores / covered));
        return recipe.law() == Recipe.Law.DIRAC ? 1 : recipe.count(RecipeKey.DRAWS, usual);
    }

    private Evidence score(Model model, Learner.Learned learned, List<Example> covered, Progress progress)
            throws Skipped {
        Claim claim = learned.claim();
        var scorer =
                new Scorer(model, learned.weights(), loss, claim.draws(), Seeds.of(Seeds.Purpose.SCORING, "", seed));
        var evidence = new Evidence(claim.range(), 1);
        var certificate = new Certificate(claim.range(), claim.draws(), 0, delta);
        boolean unbounded = claim.range() instanceof LossRange.Unbounded;
        for (Example example : covered) {
            Scorer.Scores scores = scorer.score(new Example(evidence.n() + 1, example.features(), example.label()));
            evidence.add(scores);
            if (unbounded) {
                certificate.add(scores.losses());
            }
            progress.at("Scoring", evidence.n(), covered.size());
        }
        if (unbounded && Double.isInfinite(certificate.upper())) {
            throw new Skipped("the posterior's losses have a root mean square above rms-limit, "
                    + Figures.exact(Claim.unit(claim.range())) + ", so no bound follows from that limit; raise it, or"
                    + " set clip instead");
        }
        return evidence;
    }

    private Certified.Test test(Model model, Weights weights, int draws, List<Example> test, Progress progress) {
        var limits = new LimitedLoss(loss);
        var scorer = new Scorer(model, weights, loss, draws, Seeds.of(Seeds.Purpose.SCORING, "test", seed));
        var evidence = new Evidence(limits.range(), 1);
        double deployed = 0;
        for (Example example : test) {
            Scorer.Scores scores = scorer.score(new Example(evidence.n() + 1, example.features(), example.label()));
            evidence.add(scores);
            deployed += limits.capped(scores.deployed());
            progress.at("Testing", evidence.n(), test.size());
        }
        return new Certified.Test(test.size(), evidence.mean(), deployed / test.size());
    }
}
