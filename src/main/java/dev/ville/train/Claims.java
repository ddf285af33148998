package dev.ville.train;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.Inequality.Form;
import dev.ville.bounds.LossRange;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.posterior.Lipschitz;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.report.Figures;
import dev.ville.train.net.Rows;
import java.util.ArrayList;
import java.util.List;

/** Decides which constants a task's bound rests on, and so its guarantee and what it assumes. */
final class Claims {
    private Claims() {}

    /** The claim before training. Its divergence and distance are still 0, and nothing has been searched. */
    static Claim before(Task task, Rows covered, double share) {
        Recipe recipe = task.recipe();
        Form form = recipe.bound().form();
        double lipschitz = 0;
        if (form == Form.SMOOTH) {
            lipschitz = recipe.number(RecipeKey.SMOOTHNESS);
        } else if (form == Form.GAP || form == Form.LOSS || (form == Form.FLAT && isLipschitzProven(task))) {
            lipschitz = Lipschitz.inWeights(task.loss(), task.model(), inputNorm(task, covered));
        }
        Claim.Scoring scoring = task.scoring();
        return new Claim(
                recipe.bound(),
                Complexity.of(0).withLipschitz(lipschitz, Double.NaN).withFlatness(0, recipe.number(RecipeKey.QSB)),
                new LimitedLoss(task.loss()).range(),
                scoring,
                scoring == Claim.Scoring.EXACT ? 1 : task.draws(),
                share,
                Guarantee.ESTIMATE,
                List.of());
    }

    /** The longest input that there can be, or else the longest one seen. */
    static double inputNorm(Task task, Rows covered) {
        double largest = task.model().encoder().largestNorm();
        return Double.isFinite(largest) ? largest : covered.largestNorm();
    }

    /** The claim with its final terms, and with the guarantee and the assumptions that follow from them. */
    static Claim labelled(Task task, Claim claim) {
        Inequality bound = claim.inequality();
        Complexity terms = claim.terms();
        List<String> assumes = new ArrayList<>();
        if (bound.guarantee() != Guarantee.ANYTIME) {
            assumes.add(
                    "the samples are independent and identically distributed, and their number was fixed beforehand");
        }
        boolean subgaussian = task.recipe().has(RecipeKey.SUBGAUSSIAN);
        if (claim.range() instanceof LossRange.Unbounded && !(subgaussian && claim.scoring() == Claim.Scoring.EXACT)) {
            assumes.add("the loss's root mean square" + (subgaussian ? " on the covered samples" : "")
                    + ", averaged over the posterior, is at most "
                    + Figures.exact(Claim.unit(claim.range())));
        }
        boolean refuted = false;
        if (task.forPrior().isEmpty()) {
            var lone = LoneNames.of(task);
            assumes.add(lone.assumption());
            refuted = lone.refuteTheAssumption();
        }
        if (terms.qsb() < 1 && !task.recipe().has(RecipeKey.DATA_POINCARE)) {
            assumes.add("the posterior is quadratically self-bounded with C = " + Figures.exact(terms.qsb()));
        }
        assumes.addAll(Declared.assumptions(task));
        List<String> guesses = guesses(task, bound, terms);
        assumes.addAll(guesses);
        Guarantee guarantee = guesses.isEmpty() && !refuted ? bound.guarantee() : Guarantee.ESTIMATE;
        return new Claim(
                bound, terms, claim.range(), claim.scoring(), claim.draws(), claim.share(), guarantee, assumes);
    }

    /** The assumptions that nothing can vouch for, each of which makes the result an estimate. */
    private static List<String> guesses(Task task, Inequality bound, Complexity terms) {
        List<String> guesses = new ArrayList<>(Declared.guesses(task));
        boolean smooth = task.recipe().text(RecipeKey.BOUND).equals(DeclaredInequality.EmpiricalFlatMinima.LABEL);
        boolean moves = terms.distance() > 0 && (bound.form() == Form.GAP || bound.form() == Form.LOSS);
        if (moves && terms.isSearched()) {
            guesses.add("gradient ascent found the supremum in the gap's Lipschitz constant");
        }
        if (moves && task.model().depth() > 0) {
            guesses.add("the network's loss is as Lipschitz as it is while its weight matrices stay in the unit ball");
        }
        if ((moves || smooth) && !Double.isFinite(task.model().encoder().largestNorm())) {
            guesses.add("no input is longer than the longest one seen");
        }
        if (bound.form() == Form.FLAT && !smooth && !isLipschitzProven(task)) {
            guesses.add("the loss's squared gradient is no larger on new samples than on the covered ones");
        }
        if (task.recipe().law() == Recipe.Law.GIBBS) {
            guesses.add("the Langevin chain's states are draws from its stationary law");
        }
        if (bound == Inequality.LOG_SOBOLEV) {
            guesses.add("the Gibbs posterior keeps the prior's Poincaré constant, as under a convex loss");
        }
        if (bound == Inequality.HEAVY_TAIL) {
            guesses.add("the regularised risk is quasi-smooth and regular, and the distance between the two stationary"
                    + " laws has the constant " + task.recipe().text(RecipeKey.TAIL_CONSTANT));
        }
        if (bound == Inequality.GRADIENT_LIPSCHITZ) {
            guesses.add("the gap's gradient is " + task.recipe().text(RecipeKey.SMOOTHNESS)
                    + "-Lipschitz, on weights of diameter " + task.recipe().text(RecipeKey.DIAMETER));
            guesses.add("the held-out samples' gradient is the population's");
        }
        return guesses;
    }

    private static boolean isLipschitzProven(Task task) {
        return task.model().depth() == 0
                && Double.isFinite(task.model().encoder().largestNorm());
    }
}
