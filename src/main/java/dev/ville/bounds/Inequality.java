package dev.ville.bounds;

import static dev.ville.bounds.Guarantee.ANYTIME;
import static dev.ville.bounds.Guarantee.ESTIMATE;
import static dev.ville.bounds.Guarantee.FIXED_N;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/**
 * Upper bounds on a posterior's risk, for a loss in [0, 1], from its exact empirical risk. Theorems are numbered as in
 * Viallard, Haddouche, Şimşekli and Guedj, "Tighter Generalisation Bounds via Interpolation". The last three come from
 * Haddouche's slides on PAC-Bayes and flat minima.
 *
 * <p>Where a formula has a free λ, the best of 16 fixed values is taken, at the price of ln 16.
 */
public enum Inequality {
    /** The {@code bernoulli} mixture. */
    CERTIFICATE(ANYTIME, Form.KL),
    /** [M] + ⟨M⟩. */
    VARIATION(ANYTIME, Form.KL),
    /** Chugg, Wang and Ramdas, for nonnegative losses. */
    SECOND_MOMENT(ANYTIME, Form.KL),
    /** With Maurer's constant; Theorem 4.1 at η = ρ. */
    MCALLESTER(FIXED_N, Form.KL),
    /** kl(R̂‖R) ≤ (KL + ln(2√n/δ)) / n. */
    KL(FIXED_N, Form.KL),
    CATONI(FIXED_N, Form.KL),
    /** Theorem 4.1. */
    KL_WASSERSTEIN(FIXED_N, Form.GAP),
    /** Theorem 4.1 at η = π. */
    AMIT(FIXED_N, Form.GAP),
    /** Theorem B.2: Theorem 4.1 for a Student ρ, with η the Gaussian of its centre and the prior's scale. */
    STUDENT(FIXED_N, Form.GAP),
    /** Theorem 4.2, equation 5. */
    REVERSE_KL(FIXED_N, Form.GAP),
    /** Theorem 4.2, equation 6. */
    HELLINGER(FIXED_N, Form.GAP),
    /** Theorem 4.2, equation 7. */
    TOTAL_VARIATION(FIXED_N, Form.GAP),
    /** Theorem B.1 (i). */
    CATONI_WASSERSTEIN(FIXED_N, Form.LOSS),
    /** Theorem B.1 (ii), with E ℓ² ≤ 1. */
    SUPERMARTINGALE_WASSERSTEIN(ANYTIME, Form.LOSS),
    /** Theorem B.1 (iii). */
    FAST_RATE_WASSERSTEIN(ANYTIME, Form.LOSS),
    /** Corollary 5.2, for one of K models under a uniform prior. */
    RADEMACHER(FIXED_N, Form.FINITE),
    /** Corollary 5.3: Theorem 4.1 between the stationary laws under α-stable and Gaussian noise. */
    HEAVY_TAIL(ESTIMATE, Form.GAP),
    /** For a Poincaré posterior that is quadratically self-bounded. */
    FLAT_MINIMA(ANYTIME, Form.FLAT),
    /** The same for a Gibbs posterior, whose KL the prior's log-Sobolev inequality bounds. */
    LOG_SOBOLEV(ESTIMATE, Form.FLAT),
    /** By W₂, for a gap whose gradient is Lipschitz. */
    GRADIENT_LIPSCHITZ(ESTIMATE, Form.SMOOTH);

    /** What an inequality needs besides the empirical risk. */
    public enum Form {
        /** KL(ρ‖π) alone. */
        KL,
        /** A divergence, and a distance at the Lipschitz constant of the gap. */
        GAP,
        /** KL(η‖π), and a distance at the loss's own Lipschitz constant. */
        LOSS,
        /** The number of models. */
        FINITE,
        /** KL(ρ‖π) and the loss's gradients. */
        FLAT,
        /** W₂(ρ, π) and the gap's gradients. */
        SMOOTH
    }

    private static final int BISECTIONS = 60;

    private final Guarantee guarantee;
    private final Form form;

    Inequality(Guarantee guarantee, Form form) {
        this.guarantee = guarantee;
        this.form = form;
    }

    public static List<String> labels() {
        return Arrays.stream(values()).map(Inequality::label).toList();
    }

    public static Inequality labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The guarantee when every term is a proven one. */
    public Guarantee guarantee() {
        return guarantee;
    }

    public Form form() {
        return form;
    }

    /**
     * The bound, which may exceed 1.
     *
     * @param risk E_ρ R̂ over n samples, or an upper bound on it
     * @param squaredGradient the mean of ‖∇ℓ‖² over one independent draw from ρ for each sample
     */
    public double upper(double n, double risk, double squaredGradient, Complexity terms, double delta) {
        RiskBounds.requireProbability(delta);
        double divergence = terms.divergence();
        double moved = terms.lipschitz() * terms.distance();
        double budget = divergence + Bets.LOG_COUNT - Math.log(delta);
        double halvedBudget = budget + Math.log(2);
        return switch (this) {
            case CERTIFICATE -> RiskBounds.bernoulliUpper(n, n * risk, delta, divergence);
            case VARIATION -> RiskBounds.variationUpper(n, n * risk, n * risk, Math.min(2 * delta, 0.999), divergence);
            case SECOND_MOMENT -> RiskBounds.secondMomentUpper(n, n * risk, 1, delta, divergence);
            case MCALLESTER -> risk + Math.sqrt(maurer(n, divergence, delta) / 2);
            case KL -> invertKl(risk, maurer(n, divergence, delta));
            case CATONI -> risk + least(rate -> budget / (rate * n) + rate / 8);
            case KL_WASSERSTEIN, AMIT, STUDENT, HEAVY_TAIL ->
                risk
                        + Math.sqrt(2 * terms.gapLipschitz(n, delta / 2) * terms.distance()
                                + maurer(n, divergence, delta / 2) / 2);
            case REVERSE_KL, HELLINGER, TOTAL_VARIATION -> risk + boundedDifferences(n, terms, delta);
            case CATONI_WASSERSTEIN -> risk + 2 * moved + least(rate -> halvedBudget / (rate * n) + rate / 2);
            case SUPERMARTINGALE_WASSERSTEIN ->
                risk + least(rate -> (2 + rate) * moved + halvedBudget / (rate * n) + rate / 2);
            case FAST_RATE_WASSERSTEIN ->
                least(rate -> rate < 2
                        ? (risk + (2 + rate) * moved + halvedBudget / (rate * n)) / (1 - rate / 2)
                        : Double.POSITIVE_INFINITY);
            case RADEMACHER -> risk + rademacher(n, divergence, delta);
            case FLAT_MINIMA, LOG_SOBOLEV -> flatMinima(n, risk, squaredGradient, terms, delta);
            case GRADIENT_LIPSCHITZ ->
                risk + moved * terms.distance() / 2 + Math.sqrt(-2 * Math.log(delta) / n) + terms.gradientGap();
        };
    }

    private static double maurer(double n, double kl, double delta) {
        return (kl + Math.log(2 * Math.sqrt(n) / delta)) / n;
    }

    /** The largest r with kl(risk‖r) ≤ level, from above. */
    private static double invertKl(double risk, double level) {
        double low = Math.min(1, risk);
        double high = 1;
        for (int i = 0; i < BISECTIONS && low < high; i++) {
            double r = (low + high) / 2;
            double kl = (risk > 0 ? risk * Math.log(risk / r) : 0) + (1 - risk) * Math.log((1 - risk) / (1 - r));
            if (kl > level) {
                high = r;
            } else {
                low = r;
            }
        }
        return high;
    }

    /** Theorem 4.2. A Lipschitz constant from Theorem 6.1 takes half of δ. */
    private double boundedDifferences(double n, Complexity terms, double delta) {
        double each = terms.isSearched() ? delta / 2 : delta;
        double complexity = terms.gapLipschitz(n, each) * terms.distance() + terms.divergence();
        double deviation = Math.sqrt(-2 * n * Math.log(each));
        if (this == TOTAL_VARIATION) {
            return complexity + Math.sqrt(1 / (4 * n)) + deviation / (2 * n);
        }
        return 2 * complexity + Math.sqrt(1 / n) + deviation * (this == HELLINGER ? 2 / (n + 1) : Math.log1p(1 / n));
    }

    /** Equation 8 with Massart's √(2 ln K / n), at the better of η = ρ and η = π. Their total variation is 1 − 1/K. */
    private static double rademacher(double n, double logModels, double delta) {
        double lipschitz = 4 * Math.sqrt(2 * logModels / n) + Math.sqrt(2 * Math.log(4 / delta) / n);
        return -Math.expm1(-logModels) * Math.min(1, lipschitz)
                + Math.sqrt(1 / (4 * n))
                + Math.sqrt(Math.log(2 / delta) / (2 * n));
    }

    /**
     * Half of δ goes to the theorem. Its gradient term is the population's, so where ‖∇ℓ‖ has a known limit the other
     * half buys a certificate on ‖∇ℓ‖². Without a limit, the measured mean stands in for it.
     */
    private static double flatMinima(double n, double risk, double squaredGradient, Complexity terms, double delta) {
        double limit = terms.lipschitz() * terms.lipschitz();
        double population = limit == 0
                ? squaredGradient
                : Certificate.forecast(
                        new LossRange.Bounded(limit), (long) n, 1, squaredGradient, terms.divergence(), delta / 2);
        return 2 * risk
                + 2 * terms.qsb() * (terms.divergence() + Math.log(2 / delta)) / n
                + terms.poincare() * population / terms.qsb();
    }

    private static double least(DoubleUnaryOperator ofRate) {
        double least = Double.POSITIVE_INFINITY;
        for (double rate : Bets.RATES) {
            least = Math.min(least, ofRate.applyAsDouble(rate));
        }
        return least;
    }
}
