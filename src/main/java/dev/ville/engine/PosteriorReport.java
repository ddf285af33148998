package dev.ville.engine;

/**
 * An active posterior's figures. All but the deployed ones are about the randomised predictor, on the covered samples.
 *
 * @param n the number of covered samples
 * @param deployedN the number of samples since activation, on which the mean weights are measured
 */
public record PosteriorReport(
        long version,
        long n,
        double kl,
        double mean,
        double quadraticVariation,
        double predictableVariation,
        double variationUpper,
        double certificate,
        long deployedN,
        double deployedMean,
        double deployedUpper) {}
