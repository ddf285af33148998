package dev.ville.train;

import dev.ville.bounds.Claim;
import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.ExactMean;
import dev.ville.model.posterior.Lipschitz;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.train.net.LossHead;
import java.util.List;

/**
 * One piece of learning. Its bound is valid only if the model, the prior's samples and the prior's seed owe nothing to
 * the covered samples.
 *
 * @param recipe a {@link Recipe#completed completed} one
 * @param paper whether to choose the prior and pay for scoring as the Interpolation paper does
 * @param draws how often to draw the posterior for each sample, where it has no exact mean
 * @param forPrior empty for a data-free prior
 * @param heldOut samples that stand in for the population where a bound needs its gradient
 */
public record Task(
        Model model,
        LossSettings loss,
        double delta,
        Recipe recipe,
        boolean paper,
        int draws,
        List<Example> forPrior,
        List<Example> covered,
        List<Example> heldOut,
        long priorSeed,
        long posteriorSeed,
        Progress progress) {
    Task with(Recipe other) {
        return new Task(
                model,
                loss,
                delta,
                other,
                paper,
                draws,
                forPrior,
                covered,
                heldOut,
                priorSeed,
                posteriorSeed,
                progress);
    }

    VarianceGrid grid() {
        return paper ? VarianceGrid.PAPER : VarianceGrid.COARSE;
    }

    /** Exactly where that can be done, unless the recipe asks for draws. */
    Claim.Scoring scoring() {
        if (recipe.law() == Recipe.Law.DIRAC) {
            return Claim.Scoring.EXACT;
        }
        boolean exact =
                recipe.law() == Recipe.Law.GAUSSIAN && !recipe.has(RecipeKey.DRAWS) && ExactMean.exists(model, loss);
        return paper ? Claim.Scoring.PAPER : exact ? Claim.Scoring.EXACT : Claim.Scoring.DRAWS;
    }

    LossHead head() {
        return new LossHead(model.target(), new LimitedLoss(loss));
    }

    /** A change of the outputs that matters to the loss, and at most 1. */
    double outputScale() {
        return Lipschitz.exists(loss) ? Math.min(1, 1 / Lipschitz.inOutputs(loss, model.target())) : 1;
    }
}
