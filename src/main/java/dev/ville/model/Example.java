package dev.ville.model;

import java.util.Map;

/**
 * A labelled sample as training and scoring see it.
 *
 * @param index its place among all labelled samples of its monitor, from 1; it is never reset
 * @param width the length of the features, if they came as an array; else 0
 */
public record Example(long index, Map<String, Feature> features, String label, int width) {
    public Example(long index, Map<String, Feature> features, String label) {
        this(index, features, label, 0);
    }

    public Example with(Map<String, Feature> other) {
        return new Example(index, other, label, width);
    }
}
