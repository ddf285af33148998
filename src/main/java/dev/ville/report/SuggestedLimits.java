package dev.ville.report;

/**
 * Limits under which a monitor's unbounded loss would have had an upper bound.
 *
 * @param largest the largest loss that was seen
 * @param rms the root mean square of those losses
 */
public record SuggestedLimits(String monitor, double largest, double rms, double clip, double rmsLimit) {}
