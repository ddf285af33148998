package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VariationLowerTest {
    @Test
    void itIsTheLeastRiskThatTheTheoremDoesNotRefute() {
        var bounded = new RiskSeries(SeriesSettings.of(new LossRange.Bounded(3), null));
        var limited = new RiskSeries(SeriesSettings.of(new LossRange.Unbounded(2.0), null));
        assertThat(bounded.variationLower()).isNaN();
        var random = new SplittableRandom(1);
        double total = 0;
        double squares = 0;
        for (int t = 1; t <= 1 << 17; t++) {
            double loss = 2 * random.nextDouble();
            bounded.add(loss);
            limited.add(loss);
            total += loss;
            squares += loss * loss;
            if (Integer.bitCount(t) == 1) {
                double n = t;
                double seen = squares;
                assertThat(bounded.variationLower())
                        .isCloseTo(3 * leastUnrefuted(n, total / 3, r -> seen / 9 + n * r, 3), within(1e-9));
                assertThat(limited.variationLower())
                        .isCloseTo(2 * leastUnrefuted(n, total / 2, r -> seen / 4 + n, 1), within(1e-9));
            }
        }
        assertThat(bounded.variationLower()).isBetween(0.95, bounded.lower());
        assertThat(limited.variationLower()).isBetween(0.95, 1.0);
    }

    @Test
    void anUnboundedLossHasNoneWithoutALimitThatItKeeps() {
        for (Double limit : new Double[] {null, 2.0}) {
            var series = new RiskSeries(SeriesSettings.of(new LossRange.Unbounded(limit), 1.0));
            IntStream.range(0, 1000).forEach(t -> series.add(3));
            assertThat(series.variationLower()).isZero();
        }
    }

    /** Bisects on |M| ≤ ln(32/δ)/λ + (λ/2)([M] + ⟨M⟩), for λ = 2^(3 − k). */
    private static double leastUnrefuted(double n, double total, DoubleUnaryOperator variations, int firstK) {
        double low = 0;
        double high = total / n;
        for (int i = 0; i < 100; i++) {
            double r = (low + high) / 2;
            if (IntStream.rangeClosed(firstK, 16)
                    .mapToDouble(k -> Math.pow(2, 3 - k))
                    .anyMatch(rate ->
                            total - n * r > Math.log(32 / 0.05) / rate + rate / 2 * variations.applyAsDouble(r))) {
                low = r;
            } else {
                high = r;
            }
        }
        return low;
    }
}
