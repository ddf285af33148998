package dev.ville.bounds;

import java.util.Locale;

/** How far a result can be trusted. Only {@link #ANYTIME} results drive states and alerts. */
public enum Guarantee {
    /** Holds at all sample sizes at once. */
    ANYTIME,
    /** Needs independent, identically distributed samples, and a sample size chosen beforehand. */
    FIXED_N,
    /** A term comes from an optimiser or a sampler that guarantees nothing. */
    ESTIMATE;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
