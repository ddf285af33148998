package dev.ville.train;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.GaussianPair;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.RiskClaim;
import dev.ville.engine.training.Trainer;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.Weights;
import dev.ville.train.net.Backend;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * The training core of both {@code certify} and the sidecar: a prior, then one posterior that minimises the task's
 * bound. It scores nothing. The caller does that, once, with draws that training never saw.
 */
public final class Learner {
    /** The posterior, what can be claimed for it once it is scored, and what made it. */
    public record Learned(Weights weights, RiskClaim claim, Provenance provenance) {
        public boolean isExact() {
            return claim.scoring() == Claim.Scoring.EXACT;
        }

        /**
         * One draw from a Gaussian posterior, with the certificate of those fixed weights: ln dQ/dP there takes the place of
         * KL. That holds for one draw whose seed training never used, and not for the better of two.
         */
        public Learned drawn(long seed) {
            GaussianWeights.Draw draw = ((GaussianWeights) weights).draw(Seeds.stream(seed, 0));
            Complexity terms = claim.terms().at(Math.max(0, draw.logDensityRatio()), 0);
            return new Learned(
                    draw.weights(),
                    claim.base().with(terms, claim.share()).scoredBy(Claim.Scoring.EXACT, 1),
                    provenance
                            .with("draw_seed", Long.toString(seed))
                            .with("posterior_kl", Double.toString(weights.kl())));
        }
    }

    /** How many of a learned prior's stages the covered samples may choose from, where a recipe lets them. */
    private static final int CHECKPOINTS = 20;

    private static final int GAP_DRAWS = 4;

    private final Task task;
    private final Recipe recipe;
    private final Model model;
    private final Matrices matrices;
    private final Batch batch;
    private final Map<String, String> notes = new LinkedHashMap<>();

    private Learner(Task task, Rows rows, Matrices matrices) {
        this.task = task;
        this.matrices = matrices;
        recipe = task.recipe();
        model = task.model();
        batch = new Batch(model.inputs(0), rows, Seeds.stream(task.posteriorSeed(), 0), matrices);
    }

    public static Learned learn(Task task) throws Trainer.Skipped {
        var rows = new Rows(task.model(), task.covered());
        if (rows.size() == 0) {
            throw new Trainer.Skipped("no label after the split is one that the prior's samples hold");
        }
        try (var matrices = new Matrices()) {
            return new Learner(task, rows, matrices).learn();
        } catch (IllegalArgumentException e) {
            throw new Trainer.Skipped(
                    "training diverged: " + e.getMessage() + ". Scale the features, or use the optimiser adam");
        }
    }

    private Learned learn() throws Trainer.Skipped {
        boolean finite = recipe.bound() == Inequality.RADEMACHER;
        List<float[][]> stages = PriorFit.checkpoints(task, finite || task.paper() ? CHECKPOINTS : 1);
        float[][] prior = stages.size() == 1 ? stages.get(0) : best(stages);
        Claim claim = Claims.before(task, batch.rows(), finite ? 1 : 1.0 / stages.size());
        var declared = new Declared(task, batch.rows(), prior);
        if (recipe.needsLearnedPrior()) {
            Complexity terms = Complexity.of(finite ? Math.log(stages.size()) : 0);
            return learned(new Weights.Dirac(Network.flat(prior)), claim.with(terms, claim.share()), declared);
        }
        if (recipe.searchesLipschitz()) {
            double searched = recipe.text(RecipeKey.LIPSCHITZ).equals("search")
                    ? new LipschitzSearch(task, prior, batch.rows(), matrices).largest()
                    : recipe.number(RecipeKey.LIPSCHITZ);
            claim = claim.with(claim.terms().withLipschitz(claim.terms().lipschitz(), searched), claim.share());
        }
        if (recipe.law() == Recipe.Law.GIBBS) {
            return gibbs(prior, claim, declared);
        }
        var objective = new Objective(task, claim, declared);
        Fitted fitted = new PosteriorFit(task, objective, prior, batch, matrices).minimise();
        claim = objective.claim(fitted.shape());
        notes.put("prior_variance", Double.toString(fitted.shape().priorVariance()));
        if (objective.learnsBlend()) {
            notes.put("blend", Double.toString(fitted.shape().blend()));
        }
        if (recipe.bound() == Inequality.GRADIENT_LIPSCHITZ) {
            double gap = recipe.number(RecipeKey.DIAMETER) * gradientGap(fitted.weights());
            claim = claim.with(claim.terms().withGradientGap(gap), claim.share());
        }
        return learned(fitted.weights(), claim, declared);
    }

    /** The stage with the least empirical risk on the covered samples. The claim pays for the choice. */
    private float[][] best(List<float[][]> stages) {
        Network network = Network.plain(model, task.head(), matrices);
        double[] risks = new double[stages.size()];
        int best = 0;
        for (int stage = 0; stage < risks.length; stage++) {
            network.setMeans(stages.get(stage));
            risks[stage] = network.risk(batch);
            best = risks[stage] < risks[best] ? stage : best;
        }
        return stages.get(best);
    }

    /**
     * The chain starts from a Gaussian at a flat minimum, where its steps can be long. By default γ is the number of
     * nats that a unit of risk is worth there.
     */
    private Learned gibbs(float[][] prior, Claim claim, Declared declared) {
        Recipe plain = Recipe.DEFAULTS
                .orElse(RecipeKey.OPTIMISER, recipe.text(RecipeKey.OPTIMISER))
                .orElse(RecipeKey.STEPS, Integer.toString(PosteriorFit.steps(task)))
                .orElse(RecipeKey.BOUND, Inequality.FLAT_MINIMA.label())
                .completed(task.loss());
        Task first = task.with(plain);
        var objective = new Objective(
                first, Claims.before(first, batch.rows(), claim.share()), new Declared(first, batch.rows(), prior));
        var fit = new PosteriorFit(first, objective, prior, batch, matrices);
        Fitted start = fit.minimise();
        double gamma = recipe.has(RecipeKey.INVERSE_TEMPERATURE)
                ? recipe.number(RecipeKey.INVERSE_TEMPERATURE)
                : fit.natsPerRisk();
        notes.put("inverse_temperature", Double.toString(gamma));
        notes.put("prior_variance", Double.toString(start.shape().priorVariance()));

        var sampler = new GibbsFit(task, (GaussianWeights) start.weights(), prior, gamma, batch, matrices);
        List<float[][]> states = sampler.sample(2);
        double kl = sampler.logSobolevKl(states);
        double share = objective.claim(start.shape()).share();
        if (recipe.bound() == Inequality.LOG_SOBOLEV) {
            Weights weights = sampler.posterior(states, 2);
            Complexity terms = claim.terms().at(kl, 0);
            return learned(weights, claim.with(terms.withFlatness(weights.poincare(), terms.qsb()), share), declared);
        }
        double tail = recipe.number(RecipeKey.TAIL_INDEX);
        double distance = recipe.number(RecipeKey.TAIL_CONSTANT) * GaussianPair.stableDistance(tail, model.weights());
        return learned(
                sampler.posterior(tail == 2 ? states : sampler.sample(tail), tail),
                claim.with(claim.terms().at(kl, distance), share),
                declared);
    }

    /** E‖∇R − ∇R̂‖ over a few draws of the weights, with the held-out samples for the population. */
    private double gradientGap(Weights weights) throws Trainer.Skipped {
        var rows = new Rows(model, task.heldOut());
        if (rows.size() == 0) {
            throw new Trainer.Skipped("the bound gradient-lipschitz needs held-out samples, and there are none");
        }
        var random = Seeds.stream(task.posteriorSeed(), 5);
        var noise = ZigguratSampler.NormalizedGaussian.of(random);
        var heldOut = new Batch(model.inputs(0), rows, random, matrices);
        Network network = Network.plain(model, task.head(), matrices);
        float[][] drawn = Network.zeros(model);
        double mean = 0;
        for (int draw = 0; draw < GAP_DRAWS; draw++) {
            for (int l = 0, j = 0; l < drawn.length; l++) {
                for (int i = 0; i < drawn[l].length; i++, j++) {
                    drawn[l][i] = (float) (weights.mean(j) + Math.sqrt(weights.variance(j)) * noise.sample());
                }
            }
            network.setMeans(drawn);
            mean += Math.sqrt(Network.squaredDistance(network.fullGradient(batch), network.fullGradient(heldOut)));
        }
        return mean / GAP_DRAWS;
    }

    private Learned learned(Weights weights, Claim claim, Declared declared) {
        var run = new Provenance.Run(
                Objects.toString(Learner.class.getPackage().getImplementationVersion(), "unpackaged"),
                Backend.name(),
                recipe,
                Batch.SIZE,
                PriorFit.steps(task),
                task.priorSeed(),
                recipe.needsLearnedPrior() ? 0 : PosteriorFit.steps(task),
                task.posteriorSeed());
        return new Learned(
                weights,
                declared.of(Claims.labelled(task, claim), weights),
                new Provenance(DataDigest.of(task), run, notes));
    }
}
