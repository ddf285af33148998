package dev.ville.bounds;

import org.jspecify.annotations.Nullable;

/**
 * A series after n samples, in the loss's own unit. At n = 0 means and bounds are NaN. An upper bound that does not
 * exist is infinite.
 *
 * @param mean of the losses that are known
 * @param quadraticVariation V, the observable estimate of [M]
 * @param predictableVariation P, the observable estimate of ⟨M⟩
 * @param variationUpper the [M] + ⟨M⟩ bound on the lifetime risk
 * @param state null if the series has no threshold
 */
public record SeriesReport(
        long n,
        double mean,
        double lower,
        double upper,
        long recentN,
        double recentMean,
        double recentLower,
        double recentUpper,
        double quadraticVariation,
        double predictableVariation,
        double variationUpper,
        @Nullable State state,
        boolean spike) {}
