package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RiskSeriesTest {
    private static RiskSeries series(LossRange range, Double threshold, int window) {
        return new RiskSeries(new SeriesSettings(range, threshold, 0.05, window, false));
    }

    private static void add(RiskSeries series, int times, double loss) {
        for (int i = 0; i < times; i++) {
            series.add(loss);
        }
    }

    static Stream<LossRange> ranges() {
        return Stream.of(new LossRange.Binary(), new LossRange.Bounded(3), new LossRange.Unbounded(2.0));
    }

    @ParameterizedTest
    @MethodSource("ranges")
    void restartsAndReadsChangeNoResult(LossRange range) {
        RiskSeries unread = series(range, 0.2, 200);
        RiskSeries restarted = series(range, 0.2, 200);
        var random = new SplittableRandom(3);
        for (int t = 0; t < 3000; t++) {
            double loss = random.nextDouble() < (t / 500 % 2 == 0 ? 0.1 : 0.6) ? 1 : 0;
            unread.add(loss);
            restarted.add(loss);
            var bytes = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
            restarted.save(bytes);
            restarted = RiskSeries.load(restarted.settings(), bytes.flip());
            SeriesReport report = restarted.report();
            if (t % 97 == 0) {
                assertThat(report).isEqualTo(unread.report());
                assertThat(restarted.onset()).isEqualTo(unread.onset());
            }
        }
    }

    @Test
    void aLossWithAKnownRangeIsScaledDownAndBack() {
        RiskSeries unit = series(new LossRange.Bounded(1), 0.25, 100);
        RiskSeries wide = series(new LossRange.Bounded(8), 2.0, 100);
        new SplittableRandom(1).doubles(500).forEach(loss -> {
            unit.add(loss);
            wide.add(8 * loss);
        });
        SeriesReport small = unit.report();
        assertThat(wide.report())
                .isEqualTo(new SeriesReport(
                        500,
                        8 * small.mean(),
                        8 * small.lower(),
                        8 * small.upper(),
                        100,
                        8 * small.recentMean(),
                        8 * small.recentLower(),
                        8 * small.recentUpper(),
                        64 * small.quadraticVariation(),
                        64 * small.predictableVariation(),
                        8 * small.variationUpper(),
                        State.BREACHED,
                        true));
    }

    @ParameterizedTest
    @ValueSource(doubles = {-0.1, Double.NaN, Double.POSITIVE_INFINITY, 1e200})
    void aRefusedLossChangesNothing(double loss) {
        RiskSeries series = series(new LossRange.Unbounded(5.0), 1.0, 100);
        series.add(1);
        SeriesReport before = series.report();
        assertThatIllegalArgumentException().isThrownBy(() -> series.add(loss));
        assertThat(series.report()).isEqualTo(before);
    }

    @Test
    void sumsStayAccurateUpToTenBillionSamples() {
        var bound = new LifetimeBound(new LossRange.Bounded(1), 0.05);
        long n = 1000L * Simulation.size(10_000, 10_000_000);
        for (long t = 0; t < n; t += 2) {
            bound.add(0.1);
            bound.add(0.7);
        }

        assertThat(bound.n()).isEqualTo(n);
        assertThat(bound.mean()).isCloseTo(0.4, within(1e-15));
    }

    @Test
    void aSeriesGoesOnExactlyPastTenBillionSamples() {
        RiskSeries young = series(new LossRange.Binary(), 0.5, 1000);
        var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        young.save(saved);
        // The lifetime's n and S, after the header's 24 bytes, as ten billion samples of mean 0.1 leave them.
        saved.putLong(24, 10_000_000_000L).putDouble(48, 1e9);
        RiskSeries old = RiskSeries.load(young.settings(), saved.flip());
        for (int t = 0; t < 2000; t++) {
            old.add(t % 10 == 0 ? 1 : 0);
        }
        SeriesReport report = old.report();

        assertThat(List.of(report.n(), report.recentN())).containsExactly(10_000_002_000L, 1000L);
        assertThat(List.of(report.mean(), report.recentMean())).containsOnly(0.1);
        assertThat(report.upper())
                .isCloseTo(Bisection.bernoulli(10_000_002_000.0, 1_000_000_200, 0.025, 0), within(1e-6));
        assertThat(report.recentUpper())
                .isCloseTo(Bisection.bernoulli(1000, 100, 0.025 * Shares.share(50_000_005, 10), 0), within(1e-6));
    }

    @Test
    void anEmptySeriesHasNoBounds() {
        SeriesReport report = series(new LossRange.Binary(), 0.1, 100).report();
        assertThat(new double[] {report.mean(), report.lower(), report.upper(), report.recentUpper()})
                .containsOnly(Double.NaN);
        assertThat(report.state()).isEqualTo(State.WARMING_UP);
    }

    @Test
    void withoutAThresholdThereAreBoundsAndNoState() {
        RiskSeries series = series(new LossRange.Binary(), null, 100);
        add(series, 1000, 1);
        assertThat(series.report().lower()).isGreaterThan(0.99);
        assertThat(series.state()).isNull();
        assertThat(series.spike()).isFalse();
    }

    @Test
    void anUnboundedLossWithoutALimitCanBeBreachedButNeverCertified() {
        RiskSeries series = series(new LossRange.Unbounded(null), 1.0, 500);
        add(series, 500, 0);
        assertThat(series.report().upper()).isInfinite();
        assertThat(series.report().variationUpper()).isInfinite();
        assertThat(series.state()).isEqualTo(State.UNCERTIFIED);
        add(series, 500, 1e6);
        assertThat(series.state()).isEqualTo(State.BREACHED);
        assertThat(series.report().recentMean()).isEqualTo(1e6);
        // The lower bound is that of min(loss, 20 thresholds), as a series of its own.
        RiskSeries capped = series(new LossRange.Bounded(20), 1.0, 500);
        add(capped, 500, 0);
        add(capped, 500, 20);
        assertThat(series.recentLower()).isEqualTo(capped.recentLower());
    }

    @Test
    void anUnboundedLossStartsItsVariationsAtTheThreshold() {
        RiskSeries series = series(new LossRange.Unbounded(null), 3.0, 500);
        series.add(10);
        assertThat(series.report().quadraticVariation()).isCloseTo(49, within(1e-12));
        assertThat(series.report().predictableVariation()).isCloseTo(9, within(1e-12));
    }

    @Test
    void onlyTheRangeThatExceedsTheRmsLimitLosesItsUpperBound() {
        RiskSeries series = series(new LossRange.Unbounded(2.0), 1.0, 100);
        add(series, 10_000, 0.1);
        series.add(30);
        assertThat(series.exceedsRmsLimit()).isTrue();
        assertThat(series.report().recentUpper()).isInfinite();
        assertThat(series.report().upper()).isFinite();
        add(series, 120, 0.1);
        assertThat(series.exceedsRmsLimit()).isFalse();
        series.add(1000);
        add(series, 120, 0.1);
        assertThat(series.report().upper()).isInfinite();
        assertThat(series.report().variationUpper()).isInfinite();
        assertThat(series.report().recentUpper()).isFinite();
    }

    @Test
    void aSpikeNamesItsOnsetAndIsABreachOnlyWithTheFastAlarm() {
        RiskSeries usual = series(new LossRange.Binary(), 0.1, 5000);
        var fast = new RiskSeries(new SeriesSettings(new LossRange.Binary(), 0.1, 0.05, 5000, true));
        for (RiskSeries series : new RiskSeries[] {usual, fast}) {
            add(series, 6000, 0);
            add(series, 20, 1);
            assertThat(series.onset()).hasValue(6001);
        }
        assertThat(usual.state()).isEqualTo(State.CERTIFIED);
        assertThat(fast.state()).isEqualTo(State.BREACHED);
        add(fast, 1979, 0);
        assertThat(fast.spike()).isTrue();
        fast.add(0);
        assertThat(fast.state()).isEqualTo(State.CERTIFIED);
    }

    @Test
    void theWindowIsRoundedUpToWholeBlocks() {
        RiskSeries series = series(new LossRange.Binary(), 0.1, 11);
        add(series, 17, 0);
        assertThat(series.report().recentN()).isEqualTo(17);
        series.add(0);
        assertThat(series.report().recentN()).isEqualTo(15);
    }
}
