package dev.ville.bounds;

import java.util.List;
import java.util.Map;

/** A bound on one posterior's risk, with all that it needs but the scores. {@link Claim} explains each part. */
public sealed interface RiskClaim permits Claim, DeclaredClaim {
    /** The bound's name. */
    String label();

    double upper(long n, double mean, double squaredGradient, double delta);

    Map<String, Double> parts(long n, double mean, double squaredGradient, double delta);

    /** What holds the terms and the scoring. Its own bound is this one only if it is this claim. */
    Claim base();

    default Inequality inequality() {
        return base().inequality();
    }

    default Complexity terms() {
        return base().terms();
    }

    default LossRange range() {
        return base().range();
    }

    default Claim.Scoring scoring() {
        return base().scoring();
    }

    default int draws() {
        return base().draws();
    }

    default double share() {
        return base().share();
    }

    default Guarantee guarantee() {
        return base().guarantee();
    }

    default List<String> assumes() {
        return base().assumes();
    }
}
