package dev.ville.bounds;

import java.util.Map;

/**
 * A {@link DeclaredInequality} applied to one posterior. Its constants are for the loss in units of {@link Claim#unit}.
 *
 * <p>The draws of an unbounded loss are scored by {@code second-moment} with half of δ. That takes the rms-limit to hold
 * over the posterior on the covered samples themselves, since being subgaussian says nothing of how models differ.
 */
public record DeclaredClaim(Claim base, DeclaredInequality declared) implements RiskClaim {
    public DeclaredClaim {
        if (base.inequality() != declared.base()) {
            throw new IllegalArgumentException(
                    "the bound " + declared.label() + " does not take the terms of " + base.label());
        }
    }

    @Override
    public String label() {
        return declared.label();
    }

    @Override
    public double upper(long n, double mean, double squaredGradient, double delta) {
        double unit = Claim.unit(range());
        double risk = base.empiricalUpper(n, mean, delta) / unit;
        return unit * declared.upper((double) n, risk, squaredGradient, terms(), base.afterScoring(delta));
    }

    @Override
    public Map<String, Double> parts(long n, double mean, double squaredGradient, double delta) {
        DeclaredInequality flat = declared instanceof DeclaredInequality.PoincareData data
                ? new DeclaredInequality.PoincareData(data.dataPoincare(), 0)
                : declared;
        return base.parts(
                mean,
                base.with(terms(), 1).empiricalUpper(n, mean, delta),
                part -> new DeclaredClaim(part, flat).upper(n, mean, squaredGradient, delta),
                upper(n, mean, squaredGradient, delta));
    }
}
