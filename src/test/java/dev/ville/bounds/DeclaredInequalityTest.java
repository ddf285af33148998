package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.bounds.DeclaredInequality.EmpiricalFlatMinima;
import dev.ville.bounds.DeclaredInequality.PoincareData;
import dev.ville.bounds.DeclaredInequality.Subgaussian;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DeclaredInequalityTest {
    private static final double DELTA = 0.05;

    /** The expected values are SciPy's, which solved each theorem's inequality for the risk by Brent's method. */
    @Test
    void eachBoundMatchesSciPy() {
        assertMatches(new Subgaussian(0.2).upper(4000, 0.1, 0, Complexity.of(60), DELTA), 0.13815366419915875);
        assertMatches(new Subgaussian(7).upper(50, 0.1, 0, Complexity.of(0), DELTA), 3.4651298788222564);
        assertMatches(flat(new PoincareData(0.002, 9), 1.5), 0.12441022557132611);
        assertMatches(flat(new PoincareData(0.002, 9), 0), 0.1181622198635285);
        assertMatches(flat(new EmpiricalFlatMinima(2, 0.1), 1.5), 0.1176784232850157);
        assertMatches(flat(new EmpiricalFlatMinima(30, 0.001), 0), 0.15016778007174914);
        assertMatches(flat(new EmpiricalFlatMinima(0.3, 0.6), 1.5), 0.1177749166431916);
    }

    private static double flat(DeclaredInequality bound, double lipschitz) {
        return bound.upper(4000, 0.05, 0.04, new Complexity(60, 0, lipschitz, Double.NaN, 0.01, 0.5, 0), DELTA);
    }

    /** A mixture's solver stops up to about 1e-8 on the safe side. */
    private static void assertMatches(double bound, double expected) {
        assertThat(bound).isBetween(expected - 1e-11, expected + 1e-7);
    }

    /** Gaussian losses of mean −1 and deviation 3, which are subgaussian with no room to spare. */
    @Test
    void catonisBoundHoldsHoweverOftenOneLooksUnlessTheDeviationIsUnderstated() {
        int runs = Simulation.size(200, 5000);
        int[] wrong = new int[2];
        var random = new SplittableRandom(1);
        for (int run = 0; run < runs; run++) {
            double total = 0;
            boolean[] ever = new boolean[2];
            for (int n = 1; n <= 500; n++) {
                total += 3 * random.nextGaussian() - 1;
                ever[0] |= RiskBounds.subgaussianUpper(n, total, 3, DELTA, 0) < -1;
                ever[1] |= RiskBounds.subgaussianUpper(n, total, 1.5, DELTA, 0) < -1;
            }
            wrong[0] += ever[0] ? 1 : 0;
            wrong[1] += ever[1] ? 1 : 0;
        }
        assertThat((double) wrong[0]).isLessThanOrEqualTo(DELTA * runs);
        assertThat((double) wrong[1]).isGreaterThan(DELTA * runs);
    }

    /**
     * The loss is exp(−(z − w)²/2s²), with z ~ N(0, 1), so c_D = 1, and w ~ N(3, c_P). Its risk and both gradient terms
     * are Gaussian integrals. It is rare and large, so a sample often misses it, and then 2R̂ lies far under the risk.
     */
    @Test
    void aRareLossIsCoveredOnlyThanksToTheDatasGradient() {
        double width = 0.01;
        double poincare = 1e-6;
        double risk = bump(width, poincare, 1, false);
        double inWeights = bump(width, poincare, 2, true);
        double inData = width / (width + poincare) * bump(width + poincare, 0, 2, true);
        var terms = Complexity.of(0).withFlatness(poincare, 1.01 * risk);
        var bound = new PoincareData(1, inData / inWeights);
        int n = 200;
        int runs = 200;
        int[] wrong = new int[2];
        var random = new SplittableRandom(2);
        for (int run = 0; run < runs; run++) {
            double mean = 0;
            for (int i = 0; i < n; i++) {
                double gap = random.nextGaussian() - 3;
                mean += Math.sqrt(width / (width + poincare)) * Math.exp(-gap * gap / (2 * (width + poincare))) / n;
            }
            double upper = bound.upper(n, mean, inWeights, terms, DELTA);
            double without = Inequality.FLAT_MINIMA.upper(n, mean, 0, terms, DELTA);
            assertThat(upper - without).isCloseTo((poincare * inWeights + inData) / terms.qsb(), within(1e-9));
            wrong[0] += upper < risk ? 1 : 0;
            wrong[1] += without < risk ? 1 : 0;
        }
        assertThat((double) wrong[0]).isLessThanOrEqualTo(DELTA * runs);
        assertThat((double) wrong[1]).isGreaterThan(DELTA * runs);
    }

    /** E exp(−power · u²/2s²) for u ~ N(3, 1 + noise) and s² = width; as a squared slope, times u²/s⁴. */
    private static double bump(double width, double noise, int power, boolean slope) {
        double own = width / power;
        double sum = own + 1 + noise;
        double mass = Math.sqrt(own / sum) * Math.exp(-9 / (2 * sum));
        double centre = 3 * own / sum;
        return slope ? mass * (centre * centre + own * (1 + noise) / sum) / (width * width) : mass;
    }

    /**
     * A sample is one of d cells, with the loss sin²(w)/2 of that cell's weight, so β = 1 and ‖∇ℓ‖² = sin²(2w)/4 ≤ ¼.
     * The posterior is flat on the cells that it has seen, and stays at the steep prior on the others.
     */
    @Test
    void aPosteriorThatIsFlatOnItsOwnSamplesAloneIsCoveredOnlyThanksToItsKl() {
        int cells = 5000;
        int n = 1000;
        double variance = 0.002;
        double flat = (1 - Math.exp(-8 * variance)) / 8;
        var bound = new EmpiricalFlatMinima(1, 0.25);
        var random = new SplittableRandom(3);
        for (int run = 0; run < 20; run++) {
            double seen = (double) random.ints(n, 0, cells).distinct().count();
            double population = (seen * flat + (cells - seen) * (0.25 - flat)) / cells;
            double measured = 0;
            for (int i = 0; i < n; i++) {
                measured += Math.pow(Math.sin(2 * Math.sqrt(variance) * random.nextGaussian()), 2) / 4 / n;
            }
            var terms = Complexity.of(seen * Math.pow(Math.PI / 4, 2) / (2 * variance))
                    .withFlatness(variance, 1);
            assertThat(bound.populationGradient(n, measured, terms, DELTA)).isGreaterThan(population);
            assertThat(bound.populationGradient(n, measured, terms.at(0, 0), DELTA))
                    .isBetween(flat, population);
        }
    }

    @Test
    void aConstantThatIsNotPositiveIsRefusedByName() {
        assertThatThrownBy(() -> new Subgaussian(0)).hasMessageContaining("subgaussian must be positive");
        assertThatThrownBy(() -> new PoincareData(Double.NaN, 1)).hasMessageContaining("data-poincare");
        assertThatThrownBy(() -> new PoincareData(1, -1)).hasMessageContaining("input gain");
        assertThatThrownBy(() -> new EmpiricalFlatMinima(1, 0)).hasMessageContaining("gradient-qsb");
    }
}
