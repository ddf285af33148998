package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Closed forms against numerical integration, in two dimensions so that the dimension's place in each is checked. */
class GaussianPairTest {
    private static final double STEP = 0.05;

    @ParameterizedTest
    @CsvSource({"0.3, 0.4, 0.5, 1.2", "0, 0, 1, 0.3", "2, -1.5, 0.7, 0.7"})
    void divergencesAndDistancesMatchTheirIntegrals(double a, double b, double variance, double other) {
        var pair = new GaussianPair(2, a * a + b * b, variance, other);
        DoubleBinaryOperator q = (x, y) -> density(x - a, y - b, variance);
        DoubleBinaryOperator p = (x, y) -> density(x, y, other);
        assertThat(pair.kl()).isCloseTo(integral(q, p, (u, v) -> u * Math.log(u / v)), within(1e-9));
        assertThat(pair.reverseKl()).isCloseTo(integral(q, p, (u, v) -> v * Math.log(v / u)), within(1e-9));
        assertThat(pair.squaredHellinger())
                .isCloseTo(integral(q, p, (u, v) -> Math.pow(Math.sqrt(u) - Math.sqrt(v), 2)), within(1e-9));

        double affinity = integral(q, p, (u, v) -> Math.sqrt(u * v));
        assertThat(pair.totalVariation())
                .isGreaterThan(integral(q, p, (u, v) -> Math.abs(u - v) / 2))
                .isCloseTo(Math.sqrt(Math.min(pair.kl() / 2, 1 - affinity * affinity)), within(1e-9));

        // The best transport from P to Q stretches and shifts.
        double stretch = Math.sqrt(variance / other) - 1;
        DoubleBinaryOperator cost = (x, y) -> Math.pow(a + stretch * x, 2) + Math.pow(b + stretch * y, 2);
        assertThat(pair.wasserstein()).isCloseTo(Math.sqrt(integral(cost, p, (u, v) -> u * v)), within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"2, 1.5", "7, 4", "113, 30", "477010, 3"})
    void theMeanNormAndTheStudentDistanceMatchTheirIntegrals(int dimension, double degrees) {
        assertThat(GaussianPair.meanNorm(dimension))
                .isCloseTo(overChiSquared(dimension, Math::sqrt), withinPercentage(1e-4));
        assertThat(GaussianPair.studentDistance(degrees, dimension))
                .isCloseTo(
                        Math.sqrt(dimension) * overChiSquared(degrees, u -> Math.abs(Math.sqrt(degrees / u) - 1)),
                        withinPercentage(1e-3));
    }

    @Test
    void theStableDistanceIsPositiveAndVanishesForGaussianNoise() {
        assertThat(GaussianPair.stableDistance(1.5, 10)).isCloseTo(7.98015, within(1e-5));
        assertThat(GaussianPair.stableDistance(2, 10)).isZero();
    }

    private static double density(double x, double y, double variance) {
        var normal = NormalDistribution.of(0, Math.sqrt(variance));
        return normal.density(x) * normal.density(y);
    }

    private static double integral(DoubleBinaryOperator first, DoubleBinaryOperator second, DoubleBinaryOperator of) {
        double sum = 0;
        for (int i = -180; i <= 180; i++) {
            for (int j = -180; j <= 180; j++) {
                sum += of.applyAsDouble(
                        first.applyAsDouble(i * STEP, j * STEP), second.applyAsDouble(i * STEP, j * STEP));
            }
        }
        return sum * STEP * STEP;
    }

    /** Integrates over ln u, which tames the density at 0. */
    private static double overChiSquared(double degrees, DoubleUnaryOperator of) {
        var law = ChiSquaredDistribution.of(degrees);
        double step = 5e-4;
        return IntStream.range(-160_000, 30_000)
                .mapToDouble(i -> Math.exp(i * step))
                .map(u -> of.applyAsDouble(u) * law.density(u) * u * step)
                .sum();
    }
}
