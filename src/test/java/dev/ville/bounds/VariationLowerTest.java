package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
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
                        .isCloseTo(3 * leastUnrefuted(n, total / 3, r -> seen / 9 + n * r, 3, 0), within(1e-9));
                assertThat(limited.variationLower())
                        .isCloseTo(2 * leastUnrefuted(n, total / 2, r -> seen / 4 + n, 1, 0), within(1e-9));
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

    @Test
    void aPosteriorPaysItsKlAsTheTheoremSays() {
        for (double kl : new double[] {0.5, 30, 700}) {
            assertThat(RiskBounds.variationLower(20_000, 6000, 2500, 0.05, kl))
                    .isPositive()
                    .isCloseTo(leastUnrefuted(20_000, 6000, r -> 2500 + 20_000 * r, 3, kl), within(1e-9));
            assertThat(RiskBounds.variationLower(20_000, 30_000, 70_000, 2, 0.05, kl))
                    .isPositive()
                    .isCloseTo(2 * leastUnrefuted(20_000, 15_000, r -> 17_500 + 20_000, 1, kl), within(1e-9));
        }
        assertThatThrownBy(() -> RiskBounds.variationLower(0, 0, 0, 0.05, 0)).hasMessageContaining("n > 0");
        assertThatThrownBy(() -> RiskBounds.variationLower(9, 1, 1, 0.05, -1)).hasMessageContaining("kl must be");
    }

    /** Each of 2^cells models guesses a fair coin for each cell, so each has the risk ½. The worst is picked. */
    @Test
    void theWorstOfManyModelsIsCoveredOnlyThanksToItsKl() {
        var random = new SplittableRandom(2);
        int cells = 200;
        int n = 2000;
        int[] wrong = new int[2];
        for (int run = 0; run < 200; run++) {
            int[] sums = new int[cells];
            random.ints(n, 0, cells).forEach(cell -> sums[cell] += random.nextBoolean() ? 1 : -1);
            double errors = (n + IntStream.of(sums).map(Math::abs).sum()) / 2.0;
            wrong[0] += RiskBounds.variationLower(n, errors, errors, 0.05, cells * Math.log(2)) > 0.5 ? 1 : 0;
            wrong[1] += RiskBounds.variationLower(n, errors, errors, 0.05, 0) > 0.5 ? 1 : 0;
        }
        assertThat(wrong[0]).isLessThanOrEqualTo(5);
        assertThat(wrong[1]).isGreaterThan(100);
    }

    /** Bisects on |M| ≤ (KL + ln(32/δ))/λ + (λ/2)([M] + ⟨M⟩), for λ = 2^(3 − k). */
    private static double leastUnrefuted(
            double n, double total, DoubleUnaryOperator variations, int firstK, double kl) {
        double low = 0;
        double high = total / n;
        for (int i = 0; i < 100; i++) {
            double r = (low + high) / 2;
            if (IntStream.rangeClosed(firstK, 16)
                    .mapToDouble(k -> Math.pow(2, 3 - k))
                    .anyMatch(rate -> total - n * r
                            > (kl + Math.log(32 / 0.05)) / rate + rate / 2 * variations.applyAsDouble(r))) {
                low = r;
            } else {
                high = r;
            }
        }
        return low;
    }
}
