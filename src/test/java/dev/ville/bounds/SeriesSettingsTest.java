package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SeriesSettingsTest {
    private static final LossRange RANGE = new LossRange.Bounded(4);

    @Test
    void theBuilderStartsAtTheDefaultsAndSetsEachSetting() {
        var all = new SeriesSettings(RANGE, 2.0, 0.01, 100, true);

        assertThat(SeriesSettings.builder(RANGE).build()).isEqualTo(new SeriesSettings(RANGE, null, 0.05, 5000, false));
        assertThat(SeriesSettings.builder(RANGE)
                        .threshold(2)
                        .delta(0.01)
                        .window(98)
                        .fastAlarm(true)
                        .build())
                .isEqualTo(all);
        assertThat(all.toBuilder().build()).isEqualTo(all);
        assertThat(all.toBuilder().threshold(null).build()).isEqualTo(new SeriesSettings(RANGE, null, 0.01, 100, true));
        assertThat(all.withShare(0.5)).isEqualTo(new SeriesSettings(RANGE, 2.0, 0.005, 100, true));
    }

    @Test
    void theAllowanceIsAHundredThresholdsUnlessItIsSet() {
        SeriesSettings usual = SeriesSettings.of(RANGE, 2.0);
        SeriesSettings strict = usual.toBuilder().allowance(0).build();

        assertThat(usual.effectiveAllowance()).isEqualTo(200);
        assertThat(strict.withShare(0.5).effectiveAllowance()).isZero();
        assertThat(strict.toBuilder().allowance(null).build()).isEqualTo(usual);
        assertThat(strict.toBuilder().threshold(null).build().effectiveAllowance())
                .isNaN();
        for (double wrong : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(usual.toBuilder().allowance(wrong)::build)
                    .withMessage("allowance must be finite and at least 0, not " + wrong);
        }
    }

    @Test
    void theBuilderRefusesWhatTheConstructorDoes() {
        assertThatIllegalArgumentException()
                .isThrownBy(SeriesSettings.builder(RANGE).threshold(4)::build)
                .withMessageContaining("threshold must lie below");
        assertThatIllegalArgumentException()
                .isThrownBy(SeriesSettings.builder(RANGE).delta(1e-201)::build)
                .withMessageContaining("delta must be at least");
    }

    @ParameterizedTest
    @MethodSource("dev.ville.bounds.RiskSeriesTest#ranges")
    void theLastShareOfATinyDeltaStillGivesBoundsAndAlarms(LossRange range) {
        double last = Shares.share(Long.MAX_VALUE, 10);
        var series = new RiskSeries(SeriesSettings.builder(range)
                .threshold(0.2)
                .delta(1e-100)
                .window(100_000)
                .build()
                .withShare(last)
                .withShare(last));
        for (int t = 0; t < 200_000; t++) {
            series.add(t % 100 == 0 ? 1 : 0);
        }
        SeriesReport calm = series.report();
        assertThat(new double[] {0, calm.lower(), 0.01, calm.upper(), calm.recentUpper(), 0.3})
                .isSorted();
        assertThat(calm.variationUpper()).isBetween(0.01, 0.3);
        assertThat(calm.spike()).isFalse();

        for (int t = 0; t < 100_000; t++) {
            series.add(1);
        }
        assertThat(series.state()).isEqualTo(State.BREACHED);
        assertThat(series.onset()).hasValue(200_001);
    }

    @Test
    void theSmallestDeltaIsStillExactAtTheLastStartOfTheRecentRange() {
        SeriesSettings settings = SeriesSettings.builder(new LossRange.Binary())
                .delta(1e-200)
                .window(5000)
                .build();
        long n = 9_000_000_000_000_000_000L;
        var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        new RiskSeries(settings).save(saved);
        // n follows a header of 16 bytes.
        RiskSeries old = RiskSeries.load(settings, saved.putLong(16, n).flip());

        assertThat(old.recentUpper())
                .isCloseTo(Bisection.bernoulli(5000, 0, 1e-200 / 2 * Shares.share(n / 1000 - 5, 10), 0), within(1e-6));
    }

    @Test
    void aLossThatOverflowsTheAlarmsWealthRaisesItAndLeavesASeriesThatLoads() {
        SeriesSettings settings = SeriesSettings.builder(new LossRange.Unbounded(null))
                .threshold(1e-50)
                .delta(1e-200)
                .build();
        var series = new RiskSeries(settings);
        series.add(0);
        series.add(LossRange.LARGEST_LOSS);
        assertThat(series.spike()).isFalse();
        series.add(LossRange.LARGEST_LOSS);
        var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        series.save(saved);

        assertThat(series.onset()).hasValue(2);
        assertThat(series.overspend()).isPositive().isFinite();
        assertThat(RiskSeries.load(settings, saved.flip()).report()).isEqualTo(series.report());
    }
}
