package dev.ville.model.loss;

import org.jspecify.annotations.Nullable;

/**
 * What only some losses need to know.
 *
 * @param focus the class that is set against the rest; null for the positive class
 * @param tolerance the largest error that is none
 * @param falseNegative the price of one
 * @param falsePositive the price of one
 */
public record Terms(@Nullable String focus, double tolerance, double falseNegative, double falsePositive) {
    public static final Terms NONE = new Terms(null, 0, 1, 1);
}
