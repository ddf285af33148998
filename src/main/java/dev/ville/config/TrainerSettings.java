package dev.ville.config;

import dev.ville.model.posterior.Recipe;

/**
 * When a monitor asks for a new posterior, from how much data, and of what kind.
 *
 * @param every the number of labelled samples between two jobs
 * @param history the most samples that a job may use
 */
public record TrainerSettings(int every, int history, Recipe recipe) {}
