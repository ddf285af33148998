package dev.ville.bounds;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ContinuedSeriesTest {
    private static final SeriesSettings FIRST = SeriesSettings.of(new LossRange.Binary(), 0.1);

    @ParameterizedTest
    @EnumSource
    void theSameSettingsGiveAnEqualSeriesOfItsOwn(SavedSeries which) {
        RiskSeries series = which.whenSaved();
        byte[] before = SavedSeries.bytes(series, BIG_ENDIAN);
        RiskSeries next = series.continuedAs(which.settings());

        assertThat(SavedSeries.bytes(next, BIG_ENDIAN)).isEqualTo(before);
        which.goOn(next);
        assertThat(SavedSeries.bytes(series, BIG_ENDIAN)).isEqualTo(before);
    }

    @Test
    void settingsThatTheSumsDependOnAreRefused() {
        for (SeriesSettings other : List.of(
                FIRST.toBuilder().delta(0.01).build(),
                FIRST.toBuilder().window(100).build(),
                SeriesSettings.of(new LossRange.Bounded(1), 0.1))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new RiskSeries(FIRST).continuedAs(other))
                    .withMessageContaining("cannot continue");
        }
        SeriesSettings unbounded = SeriesSettings.of(new LossRange.Unbounded(3.0), 1.0);
        assertThat(unbounded.canContinueAs(unbounded.toBuilder().threshold(2).build()))
                .isFalse();
        assertThat(unbounded.canContinueAs(
                        unbounded.toBuilder().allowance(2).fastAlarm(true).build()))
                .isTrue();
    }

    /** One loss in five is 1, and the recent lower bound is about 0.18. */
    @ParameterizedTest
    @CsvSource({
        "0.1, 0.15, BREACHED",
        "0.1, 0.19, UNCERTIFIED",
        "0.1, 0.3, CERTIFIED",
        "0.3, 0.15, BREACHED",
        "0.3, 0.19, UNCERTIFIED",
        ", 0.15, BREACHED",
        ", 0.19, UNCERTIFIED",
        "0.1, ,"
    })
    void aNewThresholdKeepsTheSumsAndIsJudgedAtOnce(Double first, Double second, State state) {
        RiskSeries series = feed(new RiskSeries(at(first)), 6000, 5);
        RiskSeries next = series.continuedAs(at(second));

        assertThat(next.state()).isEqualTo(state);
        assertThat(next.report())
                .usingRecursiveComparison()
                .ignoringFields("state", "spike")
                .isEqualTo(series.report());
        assertThat(next.recentFrom()).hasValue(1000);
    }

    @Test
    void aBreachThatStandsOnItsMeanAloneOutlastsALowerThresholdButNoHigherOne() {
        RiskSeries series = feed(feed(new RiskSeries(FIRST), 5000, 5), 10_000, 9);
        assertThat(series.recentLower()).isLessThan(0.099);

        assertThat(series.continuedAs(at(0.099)).state()).isEqualTo(State.BREACHED);
        assertThat(series.continuedAs(at(0.101)).state()).isEqualTo(State.UNCERTIFIED);
    }

    @Test
    void alarmsStandWithNoEvidenceUntilTheyClearUnderTheNewThreshold() {
        RiskSeries series = feed(new RiskSeries(FIRST), 2500, 5);
        RiskSeries next = series.continuedAs(at(0.3));

        assertThat(next.overspend()).isZero();
        assertThat(next.onset()).isEqualTo(series.onset());
        assertThat(next.onsetTime()).hasValue(0);
        assertThat(feed(next, 499, 5).burn()).isTrue();
        assertThat(feed(next, 1, 5).spike()).isFalse();
        assertThat(next.burn()).isFalse();

        RiskSeries back = series.continuedAs(at(null)).continuedAs(FIRST);
        assertThat(back.spike()).isFalse();
        assertThat(back.burn()).isFalse();
    }

    @Test
    void theBetsRestartAndTheirStakesRunOn() {
        RiskSeries nearAlarm = feed(feed(new RiskSeries(at(0.11)), 100_000, 1000), 4, 1);
        RiskSeries restarted = feed(nearAlarm.continuedAs(FIRST), 20, 1);
        RiskSeries asOld = feed(feed(new RiskSeries(at(null)), 100_004, 2).continuedAs(FIRST), 20, 1);
        RiskSeries young = feed(new RiskSeries(FIRST), 20, 1);

        assertThat(restarted.onset()).hasValue(100_005);
        assertThat(restarted.overspend()).isEqualTo(asOld.overspend()).isLessThan(young.overspend());
    }

    @Test
    void aNewAllowanceKeepsTheEvidenceAndIsJudgedFromTheNextSample() {
        RiskSeries series =
                feed(new RiskSeries(FIRST.toBuilder().allowance(1000).build()), 100, 1);
        RiskSeries next = series.continuedAs(FIRST);

        assertThat(next.overspend()).isEqualTo(series.overspend()).isGreaterThan(10);
        assertThat(next.burn()).isFalse();
        assertThat(feed(next, 1, 1).burn()).isTrue();
        assertThat(feed(series, 1, 1).burn()).isFalse();
    }

    private static SeriesSettings at(Double threshold) {
        return FIRST.toBuilder().threshold(threshold).build();
    }

    private static RiskSeries feed(RiskSeries series, int samples, int samplesPerError) {
        for (int t = 0; t < samples; t++) {
            series.add(series.n() % samplesPerError == 0 ? 1 : 0, series.n());
        }
        return series;
    }
}
