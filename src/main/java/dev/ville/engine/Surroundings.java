package dev.ville.engine;

/** All that monitors touch outside themselves. */
public record Surroundings(Store store, PosteriorStore posteriors, Output output) {}
