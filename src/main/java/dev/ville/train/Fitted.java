package dev.ville.train;

import dev.ville.model.posterior.Weights;

/** A posterior as training leaves it, with the shape of these very weights and the objective's value there. */
record Fitted(Weights weights, Shape shape, double value) {}
