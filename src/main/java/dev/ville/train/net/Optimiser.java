package dev.ville.train.net;

import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;

/** Moves one array of parameters downhill. */
public sealed interface Optimiser permits Adam, Cocob {
    void descend(float[] gradient);

    /** The recipe's optimiser. COCOB has no use for Adam's settings. */
    static Optimiser of(Recipe recipe, float[] parameters, double rate, double floor, int steps) {
        return isAdam(recipe) ? new Adam(parameters, rate, floor, steps) : new Cocob(parameters);
    }

    static boolean isAdam(Recipe recipe) {
        return recipe.text(RecipeKey.OPTIMISER).equals("adam");
    }
}
