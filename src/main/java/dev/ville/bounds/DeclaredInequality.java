package dev.ville.bounds;

import java.util.List;
import java.util.stream.Stream;

/**
 * The bounds of Haddouche's slides on PAC-Bayes and flat minima that rest on constants of their own. Each is
 * {@link Guarantee#ANYTIME} if those constants are true and were fixed before the samples, which nothing here can check.
 * All are immutable.
 */
public sealed interface DeclaredInequality {
    /** The labels of these and of {@link Inequality}. */
    static List<String> allLabels() {
        return Stream.concat(
                        Inequality.labels().stream(),
                        Stream.of(Subgaussian.LABEL, PoincareData.LABEL, EmpiricalFlatMinima.LABEL))
                .toList();
    }

    /** The {@link #base} of the bound with this label, or the inequality itself that has it. */
    static Inequality baseOf(String label) {
        return switch (label) {
            case Subgaussian.LABEL -> Inequality.SECOND_MOMENT;
            case PoincareData.LABEL, EmpiricalFlatMinima.LABEL -> Inequality.FLAT_MINIMA;
            default -> Inequality.labelled(label);
        };
    }

    String label();

    /** The inequality that takes the same terms, and the same kind of posterior. */
    default Inequality base() {
        return baseOf(label());
    }

    /** As {@link Inequality#upper}. */
    double upper(double n, double risk, double squaredGradient, Complexity terms, double delta);

    /**
     * Catoni's bound, by {@link RiskBounds#subgaussianUpper}. The loss need not be bounded.
     *
     * @param deviation σ, in the units of the risk
     */
    record Subgaussian(double deviation) implements DeclaredInequality {
        public static final String LABEL = "subgaussian";

        public Subgaussian {
            RiskBounds.requirePositive("subgaussian", deviation);
        }

        @Override
        public String label() {
            return LABEL;
        }

        @Override
        public double upper(double n, double risk, double squaredGradient, Complexity terms, double delta) {
            return RiskBounds.subgaussianUpper(n, n * risk, deviation, delta, terms.divergence());
        }
    }

    /**
     * The flat-minima bound for independent samples from a law with a Poincaré inequality, where the posterior need not
     * be self-bounded. With Err a sample's loss averaged over the posterior, E Err² ≤ R² + c_D E‖∇_z Err‖². So if the
     * risk R is at most C, which is the terms' {@code qsb},
     *
     * <pre>R ≤ 2R̂ + 2C (KL + ln(2/δ)) / n + (c_P E‖∇ℓ‖² + c_D E‖∇_z Err‖²) / C</pre>
     *
     * <p>No law with several classes has a Poincaré constant. It is enough that the inputs of each class have c_D, and
     * that each class has a risk of at most C.
     *
     * @param dataPoincare c_D
     * @param inputGain an upper bound on E‖∇_z Err‖² / E‖∇ℓ‖², so that one certificate serves both gradients
     */
    record PoincareData(double dataPoincare, double inputGain) implements DeclaredInequality {
        public static final String LABEL = "poincare-data";

        public PoincareData {
            RiskBounds.requirePositive("data-poincare", dataPoincare);
            if (!(inputGain >= 0 && Double.isFinite(inputGain))) {
                throw new IllegalArgumentException("the input gain must be finite and at least 0, not " + inputGain);
            }
        }

        @Override
        public String label() {
            return LABEL;
        }

        @Override
        public double upper(double n, double risk, double squaredGradient, Complexity terms, double delta) {
            Complexity both = terms.withFlatness(terms.poincare() + dataPoincare * inputGain, terms.qsb());
            return base().upper(n, risk, squaredGradient, both, delta);
        }
    }

    /**
     * The fully empirical flat-minima bound, for a loss in [0, 1] whose gradient is β-Lipschitz in the weights. The slides
     * hide its constants, which follow from applying their first theorem to g = ‖∇ℓ‖² as a loss of its own.
     *
     * <p>Since ‖∇g‖² ≤ 4β² g, the posterior's Poincaré inequality and a second self-bounding constant C₂ give
     * E g² ≤ K · E g, with K = C₂ + 4β² c_P. The bound for nonnegative losses then says, for each λ < 2/K,
     *
     * <pre>E g ≤ (ĝ + (KL + ln(1/δ)) / λn) / (1 − λK/2)</pre>
     *
     * <p>K depends on the posterior, so λ runs over 2⁻ʲ/C₂, each with a {@link Shares#share share} of δ/4. Another
     * quarter bounds ĝ from its draws, which is possible because g ≤ 2βℓ ≤ 2β. The loss's own theorem takes half.
     *
     * @param smoothness β
     * @param gradientQsb C₂, in E (E_ρ g)² ≤ C₂ · E g; {@link #steepest} always holds
     */
    record EmpiricalFlatMinima(double smoothness, double gradientQsb) implements DeclaredInequality {
        public static final String LABEL = "empirical-flat-minima";

        /** Past λK = 2, this many halvings of λ hold the best one for any sample that is not astronomical. */
        private static final int HALVINGS = 40;

        private static final double HALF_OF_SHARES = 4;

        public EmpiricalFlatMinima {
            RiskBounds.requirePositive("smoothness", smoothness);
            RiskBounds.requirePositive("gradient-qsb", gradientQsb);
        }

        /** The most that ‖∇ℓ‖² can be, given the loss's Lipschitz constant, or 0 if none is known. */
        public static double steepest(double smoothness, double lipschitz) {
            return lipschitz > 0 ? Math.min(2 * smoothness, lipschitz * lipschitz) : 2 * smoothness;
        }

        @Override
        public String label() {
            return LABEL;
        }

        @Override
        public double upper(double n, double risk, double squaredGradient, Complexity terms, double delta) {
            double ofLoss = base().upper(n, risk, 0, terms.withFlatness(0, terms.qsb()), delta);
            return ofLoss + terms.poincare() * populationGradient(n, squaredGradient, terms, delta / 2) / terms.qsb();
        }

        /** An upper bound on E‖∇ℓ‖² over new samples, from its mean over one draw for each of n. */
        double populationGradient(double n, double squaredGradient, Complexity terms, double delta) {
            double limit = steepest(smoothness, terms.lipschitz());
            double scored = squaredGradient >= limit
                    ? squaredGradient
                    : limit * RiskBounds.bernoulliUpper(n, n * squaredGradient / limit, delta / 2, 0);
            double moment = gradientQsb + 4 * smoothness * smoothness * terms.poincare();
            int first = Math.getExponent(moment / gradientQsb);
            double least = Double.POSITIVE_INFINITY;
            for (int j = first; j < first + HALVINGS; j++) {
                double rate = Math.scalb(1 / gradientQsb, -j);
                double budget = RiskBounds.budget(delta / 2 * Shares.share(j, HALF_OF_SHARES), terms.divergence());
                if (rate * moment < 2) {
                    least = Math.min(least, (scored + budget / (rate * n)) / (1 - rate * moment / 2));
                }
            }
            return least;
        }
    }
}
