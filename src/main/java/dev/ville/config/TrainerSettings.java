package dev.ville.config;

import dev.ville.model.posterior.Recipe;

/**
 * When a monitor asks for a new posterior, from how much data, and of what kind.
 *
 * @param every the number of labelled samples between two jobs
 * @param history the most samples that a job may use
 */
public record TrainerSettings(int every, int history, Recipe recipe) {
    public static final TrainerSettings DEFAULTS = new TrainerSettings(5000, 50_000, Recipe.DEFAULTS);

    private static final int LEAST_EVERY = 100;
    private static final int LEAST_HISTORY = 400;
    private static final int MOST_HISTORY = 10_000_000;

    public TrainerSettings {
        if (every < LEAST_EVERY) {
            throw new IllegalArgumentException("every must be at least " + LEAST_EVERY + ", not " + every);
        }
        if (history < LEAST_HISTORY || history > MOST_HISTORY) {
            throw new IllegalArgumentException(
                    "history must lie between " + LEAST_HISTORY + " and " + MOST_HISTORY + ", not " + history);
        }
    }
}
