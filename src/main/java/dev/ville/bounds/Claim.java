package dev.ville.bounds;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * An {@link Inequality} applied to one posterior: all that it needs but the scores.
 *
 * @param draws D, the independent draws that score each sample
 * @param share the part of δ that is left after the prior was chosen from several
 * @param assumes what must be true for the result to hold, for people
 */
public record Claim(
        Inequality inequality,
        Complexity terms,
        LossRange range,
        Scoring scoring,
        int draws,
        double share,
        Guarantee guarantee,
        List<String> assumes)
        implements RiskClaim {
    /** T, the number of draws in the Interpolation paper's Monte Carlo term. */
    public static final int PAPER_DRAWS = 1000;

    /** How the mean of the scores becomes an upper bound on the empirical risk. */
    public enum Scoring {
        /** Each score is E_Q ℓ itself, so they are the same. */
        EXACT,
        /** By the {@code bernoulli} bound on the n·D scores. */
        DRAWS,
        /**
         * By adding √(2 ln(1/δ) / T), which Hoeffding's inequality allows for any T or more independent scores. One
         * posterior is scored, once, so this step does not pay for the choice of the prior.
         */
        PAPER
    }

    public Claim {
        assumes = List.copyOf(assumes);
        if (!(share > 0 && share <= 1) || draws < 1) {
            throw new IllegalArgumentException("no claim takes " + share + " of delta and " + draws + " draws");
        }
        if (range instanceof LossRange.Unbounded && !allowsUnbounded(inequality)) {
            throw new IllegalArgumentException("the bound " + inequality.label() + " needs a bounded loss");
        }
    }

    /** For an unbounded loss both of these are the {@code second-moment} certificate. */
    public static boolean allowsUnbounded(Inequality inequality) {
        return inequality == Inequality.CERTIFICATE || inequality == Inequality.SECOND_MOMENT;
    }

    /** The loss that counts as 1 in the terms: its maximum, or else the declared root mean square. */
    public static double unit(LossRange range) {
        return range instanceof LossRange.Unbounded unbounded && unbounded.rmsLimit() != null
                ? unbounded.rmsLimit()
                : range.max();
    }

    @Override
    public String label() {
        return inequality.label();
    }

    @Override
    public Claim base() {
        return this;
    }

    public Claim with(Complexity newTerms, double newShare) {
        return new Claim(inequality, newTerms, range, scoring, draws, newShare, guarantee, assumes);
    }

    /** The same claim, with its samples scored in another way. */
    public Claim scoredBy(Scoring newScoring, int newDraws) {
        return new Claim(inequality, terms, range, newScoring, newDraws, share, guarantee, assumes);
    }

    /**
     * The bound, in the loss's own units.
     *
     * @param mean of the n·D scores, in the loss's own units
     * @param squaredGradient the mean of ‖∇ℓ‖², for the loss in units of {@link #unit}
     */
    @Override
    public double upper(long n, double mean, double squaredGradient, double delta) {
        if (range instanceof LossRange.Unbounded) {
            return scoring == Scoring.EXACT
                    ? RiskBounds.secondMomentUpper(
                            (double) n, (double) n * mean, unit(range), delta * share, terms.divergence())
                    : Certificate.forecast(range, n, draws, mean, terms.divergence(), delta * share);
        }
        double risk = empiricalUpper(n, mean, delta) / range.max();
        return range.max() * inequality.upper((double) n, risk, squaredGradient, terms, afterScoring(delta));
    }

    /**
     * The lower side of the [M] + ⟨M⟩ bound, in the loss's own units, for a bounded loss and a bound that uses KL alone.
     * It takes a δ of its own, so with {@link #upper} it makes an interval at 2δ. Since ℓ² ≤ ℓ, a lower bound on S may
     * stand in for both S and S₂.
     */
    public double variationLower(long n, double mean, double delta) {
        if (range instanceof LossRange.Unbounded || inequality.form() != Inequality.Form.KL) {
            throw new IllegalStateException("the lower side needs a bounded loss and the posterior's own KL");
        }
        double top = range.max();
        double total = (double) n * Math.max(0, 1 - empiricalUpper(n, Math.max(0, top - mean), delta) / top);
        double bothSides = Math.min(2 * afterScoring(delta), 0.999);
        return top * RiskBounds.variationLower((double) n, total, total, bothSides, terms.divergence());
    }

    /** What is left of δ for the inequality. */
    double afterScoring(double delta) {
        return delta * share * (1 - scoringPart());
    }

    /** Scoring takes a third of δ where the inequality itself splits its part in two, and else a half. */
    private double scoringPart() {
        if (scoring == Scoring.EXACT) {
            return 0;
        }
        return inequality.form() == Inequality.Form.KL || inequality.form() == Inequality.Form.SMOOTH ? 0.5 : 1.0 / 3;
    }

    double empiricalUpper(long n, double mean, double delta) {
        double scores = (double) n * draws;
        double part = delta * scoringPart();
        if (range instanceof LossRange.Unbounded && scoring != Scoring.EXACT) {
            return Math.max(mean, RiskBounds.secondMomentUpper(scores, scores * mean, unit(range), part * share, 0));
        }
        return switch (scoring) {
            case EXACT -> mean;
            case DRAWS -> range.max() * RiskBounds.bernoulliUpper(scores, scores * mean / range.max(), part * share, 0);
            case PAPER -> mean + range.max() * Math.sqrt(-2 * Math.log(part) / Math.min(scores, PAPER_DRAWS));
        };
    }

    /** How much each term adds when they are brought in one after another. The parts sum to {@link #upper}. */
    @Override
    public Map<String, Double> parts(long n, double mean, double squaredGradient, double delta) {
        return parts(
                mean,
                range instanceof LossRange.Unbounded ? mean : with(terms, 1).empiricalUpper(n, mean, delta),
                part -> part.upper(n, mean, squaredGradient, delta),
                upper(n, mean, squaredGradient, delta));
    }

    Map<String, Double> parts(double mean, double scored, ToDoubleFunction<Claim> upper, double whole) {
        Complexity flat = terms.withFlatness(0, terms.qsb()).withGradientGap(0);
        Map<String, Double> totals = new LinkedHashMap<>();
        totals.put("empirical_risk", mean);
        totals.put("scoring", scored);
        totals.put("sample_size", upper.applyAsDouble(with(flat.at(0, 0), 1)));
        totals.put("prior_choice", upper.applyAsDouble(with(flat.at(0, 0), share)));
        totals.put("divergence", upper.applyAsDouble(with(flat.at(terms.divergence(), 0), share)));
        totals.put("distance", upper.applyAsDouble(with(flat, share)));
        totals.put("gradients", whole);
        Map<String, Double> parts = new LinkedHashMap<>();
        double before = 0;
        for (Map.Entry<String, Double> total : totals.entrySet()) {
            if (parts.isEmpty() || total.getValue() != before) {
                parts.put(total.getKey(), total.getValue() - before);
            }
            before = total.getValue();
        }
        return parts;
    }
}
