package dev.ville.engine;

import dev.ville.engine.training.PosteriorStore;
import dev.ville.state.Store;

/**
 * All that monitors touch outside themselves. The two stores may be the same one.
 *
 * @param ids for ids and waiting predictions, each of which is written a few times in its life
 * @param segments for segments, which are rewritten by every sample of theirs
 */
public record Surroundings(Store ids, Store segments, PosteriorStore posteriors, Output output) {}
