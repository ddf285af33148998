package dev.ville.model;

import java.util.Map;

/**
 * A labelled sample as training and scoring see it.
 *
 * @param index its place among all labelled samples of its monitor, from 1; it is never reset
 */
public record Example(long index, Map<String, Feature> features, String label) {}
