package dev.ville.certify;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskClaim;
import dev.ville.engine.training.Trainer.Skipped;
import dev.ville.model.Example;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Trivial;
import dev.ville.model.posterior.Weights;
import dev.ville.report.Figures;
import dev.ville.report.result.Audit;
import dev.ville.report.result.Certified;
import dev.ville.train.Hypotheses;
import dev.ville.train.Learner;
import dev.ville.train.Progress;
import dev.ville.train.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;

/**
 * Trains on a data set and bounds the result's risk. The split depends on the seed and the number of groups alone, so it
 * costs no part of δ.
 *
 * <p>Each group lies in one part. The bound sees one row of each covered group, drawn by the seed. For independent groups
 * these rows are independent too, and their risk is the expected mean loss of a group, so every inequality applies as it
 * stands. Without a field of groups, each row is a group of its own.
 *
 * @param recipe a {@link Recipe#completed completed} one
 * @param paper whether to follow the Interpolation paper's model, choice of prior and Monte Carlo term
 * @param priorFraction the part of the training rows that the prior learns from, and the bound leaves out
 * @param testFraction the part of all rows that is set aside for testing
 * @param shuffled whether the parts are drawn at random; if not, the prior's rows are the first and the test's the last
 * @param drawn whether to certify one draw from the posterior, which needs a Gaussian one and the bound {@code certificate}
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
        long seed,
        boolean drawn) {
    private static final int FEWEST_GROUPS = 10;
    private static final int LEAST_DRAWS = 16;

    /** About this many scores in all keep the scoring step's part of a bound near 0.002. */
    private static final int SCORES = 2_000_000;

    /** A network's draws cost hundreds of times as much. */
    private static final int NETWORK_SCORES = 250_000;

    /** How rows are scored outside the bound. */
    private record Check(Model model, Weights weights, int draws, boolean exact, Progress progress) {}

    /**
     * Trains and scores one candidate.
     *
     * @param given test rows besides those that {@link #testFraction} takes
     * @param remarks hears of columns that are left out
     */
    public Certified certify(Labelled data, Labelled given, Progress progress, Consumer<String> remarks)
            throws Skipped {
        List<List<Example>> order = new ArrayList<>(data.groups());
        long splitSeed = Seeds.of(Seeds.Purpose.SPLIT, "", seed);
        if (shuffled) {
            ListSampler.shuffle(Seeds.stream(splitSeed, 0), order);
        }
        int training = order.size() - (int) Math.round(testFraction * order.size());
        int split = (int) Math.round(priorFraction * training);
        requireEnough(data, split, training - split);
        List<List<Example>> test = Stream.concat(order.stream().skip(training), given.groups().stream())
                .toList();
        UniformRandomProvider picks = Seeds.stream(splitSeed, 1);
        List<Example> picked = pick(order.subList(0, training), picks);
        List<Example> forPrior =
                order.subList(0, split).stream().flatMap(List::stream).toList();
        List<Example> covered = picked.subList(split, training);
        Model model = model(covered, forPrior, remarks);
        int draws = draws(covered.size());
        Learner.Learned trained = Learner.learn(new Task(
                model,
                loss,
                delta,
                recipe,
                paper,
                draws,
                forPrior,
                covered,
                pick(test, picks),
                Seeds.of(Seeds.Purpose.PRIOR, "", seed),
                Seeds.of(Seeds.Purpose.POSTERIOR, "", seed),
                progress));
        Learner.Learned learned = drawn ? trained.drawn(Seeds.of(Seeds.Purpose.DRAW, "", seed)) : trained;
        Provenance provenance = learned.provenance()
                .with("seed", Long.toString(seed))
                .with("scale", scale.label())
                .with("split", shuffled ? "random" : "in order");
        var tally = new LossTally(new LimitedLoss(loss), delta);
        Evidence evidence = score(model, learned, covered, tally, progress);
        var check = new Check(
                model, learned.weights(), Math.min(learned.claim().draws(), LEAST_DRAWS), learned.isExact(), progress);
        boolean promised = loss.maxLoss() != null || loss.rmsLimit() != null;
        var audit = new Audit(
                data.field(),
                !shuffled && data.isInterleaved(),
                losses(check, promised ? order.subList(0, split) : List.of(), "prior", "Checking"),
                data.field() == null
                        ? tally.losses()
                        : losses(check, order.subList(split, training), "covered", "Checking"),
                losses(check, test, "test", "Testing"),
                Repeats.among(picked, model),
                data.intake(),
                given.intake(),
                trivial(model.target(), forPrior.isEmpty() ? covered : forPrior, covered, test));
        return new Certified(
                model, learned.weights(), loss, delta, learned.claim(), evidence, split, audit, provenance, drawn);
    }

    private void requireEnough(Labelled data, int forPrior, int covered) throws Skipped {
        if (covered >= FEWEST_GROUPS && (priorFraction == 0 || forPrior >= FEWEST_GROUPS)) {
            return;
        }
        int all = data.groups().size();
        String counted = data.field() == null
                ? "rows: " + Figures.count(all, "row")
                : "groups: " + Figures.count(all, "value") + " of " + UnusableRecord.quote(data.field());
        throw new Skipped("too few " + counted + (all == 1 ? " leaves " : " leave ") + covered + " for the bound"
                + (priorFraction > 0 ? " and " + forPrior + " for the prior, and each" : ", and it")
                + " needs at least " + FEWEST_GROUPS);
    }

    private static List<Example> pick(List<List<Example>> groups, UniformRandomProvider random) {
        return groups.stream()
                .map(rows -> rows.get(random.nextInt(rows.size())))
                .toList();
    }

    private Audit.Baseline trivial(
            Target target, List<Example> chosenOn, List<Example> covered, List<List<Example>> test) {
        Trivial trivial = Trivial.best(target, loss, chosenOn);
        ToDoubleFunction<String> losses = trivial.losses(target, new LimitedLoss(loss));
        ToDoubleFunction<List<Example>> risk = rows ->
                rows.stream().map(Example::label).mapToDouble(losses).average().orElseThrow();
        return new Audit.Baseline(
                trivial.prediction(target),
                risk.applyAsDouble(covered),
                test.stream().mapToDouble(risk).average().orElse(Double.NaN));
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
        return recipe.count(RecipeKey.DRAWS, usual);
    }

    private Evidence score(
            Model model, Learner.Learned learned, List<Example> covered, LossTally tally, Progress progress)
            throws Skipped {
        RiskClaim claim = learned.claim();
        var scorer = new Scorer(
                model,
                learned.weights(),
                loss,
                claim.draws(),
                learned.isExact(),
                Seeds.of(Seeds.Purpose.SCORING, "", seed));
        var evidence = new Evidence(claim.range(), 1);
        var certificate = new Certificate(claim.range(), claim.draws(), 0, delta);
        boolean unbounded = claim.range() instanceof LossRange.Unbounded;
        for (Example example : covered) {
            Scorer.Scores scores = scorer.score(new Example(evidence.n() + 1, example.features(), example.label()));
            evidence.add(scores);
            tally.add(scores, isPredictable(model, example), 1);
            tally.endGroup();
            if (unbounded) {
                certificate.add(scores.losses());
            }
            progress.at("Scoring", evidence.n(), covered.size());
        }
        if (unbounded && Double.isInfinite(certificate.upper())) {
            throw new Skipped("the posterior's losses have a root mean square of "
                    + Figures.plain(tally.losses().rms()) + ", above rms-limit, "
                    + Figures.exact(Claim.unit(claim.range())) + ", so no bound follows from that limit; raise it, or"
                    + " set clip instead");
        }
        return evidence;
    }

    /** Scores every row, with draws that depend on the part's name. */
    private Audit.Losses losses(Check check, List<List<Example>> groups, String part, String stage) {
        var scorer = new Scorer(
                check.model(),
                check.weights(),
                loss,
                check.draws(),
                check.exact(),
                Seeds.of(Seeds.Purpose.SCORING, part, seed));
        var tally = new LossTally(new LimitedLoss(loss), delta);
        int rows = groups.stream().mapToInt(List::size).sum();
        for (List<Example> group : groups) {
            for (Example row : group) {
                Scorer.Scores scores = scorer.score(new Example(tally.rows() + 1, row.features(), row.label()));
                tally.add(scores, isPredictable(check.model(), row), group.size());
                check.progress().at(stage, tally.rows(), rows);
            }
            tally.endGroup();
        }
        return tally.losses();
    }

    private static boolean isPredictable(Model model, Example row) {
        return !Double.isNaN(model.target().encode(row.label()));
    }
}
