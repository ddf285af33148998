package dev.ville.model;

/**
 * What a prediction is expected to cost, before its label.
 *
 * @param loss f, the expected loss, counting 0 where the sample turns out not to meet the loss's condition
 * @param condition g, the chance that it meets the condition; 1 for a loss that every sample has
 */
public record Forecast(double loss, double condition) {}
