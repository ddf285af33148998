package dev.ville.model.posterior;

import java.util.List;

/** A distribution over a model's weights. */
public sealed interface Weights permits GaussianWeights, Weights.Dirac, Weights.Student, Weights.Sampled {
    /** Scores of weights under this size cannot overflow. */
    double LARGEST = 1e9;

    int size();

    /** The weight that people deploy. */
    double mean(int j);

    /** The variance of a weight's Gaussian noise, before any common factor. */
    default double variance(int j) {
        return 0;
    }

    /** KL from the prior; infinite where it is so, or is not known. */
    default double kl() {
        return Double.POSITIVE_INFINITY;
    }

    /** c_P, with Var f ≤ c_P E‖∇f‖² for all f; NaN if there is none. */
    double poincare();

    private static double[] checked(double[] weights) {
        for (int j = 0; j < weights.length; j++) {
            if (!(Math.abs(weights[j]) < LARGEST)) {
                throw new IllegalArgumentException("weight " + j + " is not finite, or is far too large");
            }
        }
        return weights.clone();
    }

    /** One set of weights. */
    final class Dirac implements Weights {
        private final double[] weights;

        public Dirac(double[] weights) {
            this.weights = checked(weights);
        }

        @Override
        public int size() {
            return weights.length;
        }

        @Override
        public double mean(int j) {
            return weights[j];
        }

        @Override
        public double poincare() {
            return 0;
        }
    }

    /** centre + √(squaredScale · p/u) z, with z a standard Gaussian and u ~ χ²(p), for p degrees of freedom. */
    record Student(Dirac centre, double squaredScale, double degrees) implements Weights {
        public Student {
            if (!(squaredScale > 0 && squaredScale < LARGEST && degrees > 1 && degrees < LARGEST)) {
                throw new IllegalArgumentException(
                        "no Student law has the squared scale " + squaredScale + " and " + degrees + " degrees");
            }
        }

        @Override
        public int size() {
            return centre.size();
        }

        @Override
        public double mean(int j) {
            return centre.mean(j);
        }

        @Override
        public double variance(int j) {
            return squaredScale;
        }

        @Override
        public double poincare() {
            return Double.NaN;
        }
    }

    /**
     * States of a Langevin chain, each as likely as any other.
     *
     * @param poincare that of the law which the chain aims at
     */
    record Sampled(List<Dirac> states, double poincare) implements Weights {
        public Sampled {
            states = List.copyOf(states);
            if (states.stream().mapToInt(Dirac::size).distinct().count() != 1) {
                throw new IllegalArgumentException("the chain's states are missing, or differ in length");
            }
        }

        @Override
        public int size() {
            return states.get(0).size();
        }

        @Override
        public double mean(int j) {
            double sum = 0;
            for (Dirac state : states) {
                sum += state.mean(j);
            }
            return sum / states.size();
        }
    }
}
