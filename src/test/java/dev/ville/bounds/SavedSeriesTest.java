package dev.ville.bounds;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link SavedSeries} says how the stored bytes and figures were made. */
class SavedSeriesTest {
    private static final LossRange BOUNDED = new LossRange.Bounded(3);

    @ParameterizedTest(name = "{0}, little-endian {1}")
    @CsvFileSource(
            resources = {"/bounds/series-1.csv", "/bounds/series-2.csv"},
            numLinesToSkip = 1)
    void storedBytesOfEachFormatGoOnAsTheirSeriesDid(
            SavedSeries which, boolean littleEndian, String figures, String laterFigures, String stored) {
        byte[] bytes = Base64.getDecoder().decode(stored);
        ByteOrder order = littleEndian ? LITTLE_ENDIAN : BIG_ENDIAN;
        ByteBuffer amongOthers = ByteBuffer.allocate(bytes.length + 11).order(order);
        amongOthers.put(new byte[] {-1, -1, -1}).put(bytes).putLong(42).position(3);

        RiskSeries series = RiskSeries.load(which.settings(), amongOthers);

        assertThat(amongOthers.getLong()).isEqualTo(42);
        assertFigures(series, figures);
        which.goOn(series);
        assertFigures(series, laterFigures);
        RiskSeries neverSaved = which.whenSaved();
        which.goOn(neverSaved);
        assertThat(SavedSeries.bytes(series, order)).isEqualTo(SavedSeries.bytes(neverSaved, order));
    }

    @ParameterizedTest
    @EnumSource
    void aChangeToTheBytesNeedsANewFormat(SavedSeries which) throws IOException {
        RiskSeries series = which.whenSaved();
        ByteBuffer littleEndian = ByteBuffer.allocate(RiskSeries.MOST_BYTES).order(LITTLE_ENDIAN);
        series.save(littleEndian);

        assertThat(SavedSeries.bytes(series, BIG_ENDIAN))
                .isEqualTo(stored(2, which).array());
        assertThat(littleEndian.flip()).isEqualTo(stored(2, which));
        assertThat(littleEndian.order()).isEqualTo(LITTLE_ENDIAN);
    }

    @ParameterizedTest
    @EnumSource
    void aSeriesThatIsLoadedAfterEverySampleSaysTheSame(SavedSeries which) {
        RiskSeries series = which.whenSaved();
        RiskSeries copy = reloaded(series);
        for (int t = 0; t < 3000; t++) {
            double next = t % (t < 2500 ? 31 : 2) == 0 ? 1 : 0;
            series.add(next);
            copy.add(next);
            copy = reloaded(copy);
            assertThat(copy.report()).isEqualTo(series.report());
            assertThat(copy.onset()).isEqualTo(series.onset());
        }
    }

    @ParameterizedTest
    @MethodSource("dev.ville.bounds.RiskSeriesTest#ranges")
    void soDoesOneWithTimesUnknownLossesAndBurns(LossRange range) {
        var series = new RiskSeries(
                SeriesSettings.builder(range).threshold(0.2).window(500).build());
        RiskSeries copy = reloaded(series);
        var random = new SplittableRandom(1);
        int burns = 0;
        for (int t = 0; t < 6000; t++) {
            double loss = random.nextDouble() < (t / 1000 % 2 == 0 ? 0.05 : 0.9) ? 1 : 0;
            long time = t % 7 == 0 ? RiskSeries.NO_TIME : random.nextLong();
            int kind = random.nextInt(20);
            boolean burned = series.burn();
            for (RiskSeries each : List.of(series, copy)) {
                if (kind == 0) {
                    each.addZeroOrNothing();
                } else if (kind == 1 && !(range instanceof LossRange.Unbounded)) {
                    each.addMissing(0.3, time);
                } else {
                    each.add(loss, time);
                }
            }
            copy = reloaded(copy);
            assertThat(everything(copy)).isEqualTo(everything(series));
            burns += series.burn() && !burned ? 1 : 0;
        }
        assertThat(burns).isEqualTo(3);
    }

    @Test
    void aSpikeFromFormat1StandsWithNoOverspendAndNoTimes() throws IOException {
        RiskSeries series = RiskSeries.load(SavedSeries.SPIKE.settings(), stored(1, SavedSeries.SPIKE));

        assertThat(series.spike()).isTrue();
        assertThat(series.burn()).isFalse();
        assertThat(series.overspend()).isZero();
        assertThat(series.onsetTime()).isEmpty();
        assertThat(series.recentFrom()).isEmpty();

        for (int t = 0; t < 100; t++) {
            series.add(1);
        }
        assertThat(series.burn()).isTrue();
        assertThat(series.overspend()).isBetween(10.0, 100 * (1 - 0.1));
    }

    @Test
    void theTimesOfADayOfSamplesTakeUnderAHundredBytes() {
        var timed = new RiskSeries(SavedSeries.BINARY.settings());
        var plain = new RiskSeries(SavedSeries.BINARY.settings());
        var random = new SplittableRandom(1);
        for (int t = 0; t < 8640; t++) {
            double loss = random.nextDouble() < 0.08 ? 1 : 0;
            timed.add(loss, 1_800_000_000_000L + 10_000L * t);
            plain.add(loss);
            assertThat(SavedSeries.bytes(timed, BIG_ENDIAN).length - SavedSeries.bytes(plain, BIG_ENDIAN).length)
                    .isBetween(1, 99);
        }
    }

    static Stream<Arguments> otherSettings() {
        return Stream.of(
                Arguments.of(new SeriesSettings(BOUNDED, 0.5, 0.05, 5000, false), "window 500, not 5000"),
                Arguments.of(new SeriesSettings(BOUNDED, 0.5, 0.01, 500, false), "delta 0.05, not 0.01"),
                Arguments.of(new SeriesSettings(BOUNDED, 0.6, 0.05, 500, false), "threshold 0.5, not 0.6"),
                Arguments.of(new SeriesSettings(BOUNDED, null, 0.05, 500, false), "threshold 0.5, not none"),
                Arguments.of(
                        new SeriesSettings(new LossRange.Bounded(4), 0.5, 0.05, 500, false),
                        "range Bounded[max=3.0], not Bounded[max=4.0]"),
                Arguments.of(
                        new SeriesSettings(new LossRange.Unbounded(3.0), 0.5, 0.05, 50, false),
                        "range Bounded[max=3.0], not Unbounded[rmsLimit=3.0]; window 500, not 50"));
    }

    @ParameterizedTest
    @MethodSource("otherSettings")
    void otherSettingsAreRefusedByName(SeriesSettings other, String difference) throws IOException {
        assertRefused(other, stored(2, SavedSeries.BOUNDED), "the series was saved with " + difference);
    }

    @Test
    void theFastAlarmAndTheAllowanceMayChange() throws IOException {
        var fast = new SeriesSettings(BOUNDED, 0.5, 0.05, 500, true, 7.0);
        RiskSeries series = RiskSeries.load(fast, stored(2, SavedSeries.BOUNDED));

        assertThat(series.settings()).isEqualTo(fast);
        assertThat(series.report()).isEqualTo(SavedSeries.BOUNDED.whenSaved().report());
    }

    @Test
    void aNewerFormatAndForeignBytesAreRefused() throws IOException {
        SeriesSettings settings = SavedSeries.BOUNDED.settings();
        assertRefused(
                settings,
                stored(2, SavedSeries.BOUNDED).put(1, (byte) 3),
                "the series was saved in format 3, and this version of Ville reads formats up to 2");
        assertRefused(settings, stored(2, SavedSeries.BOUNDED).put(0, (byte) -1), "these bytes are not a saved series");
    }

    @Test
    void bytesWithoutAHeaderAreRefusedWhereTheyContradictTheSettings() throws IOException {
        var binary = new LossRange.Binary();
        String sums = "the saved sums cannot be those of a series with range ";
        assertRefused(
                new SeriesSettings(binary, 0.1, 0.05, 50_000, false),
                stored(1, SavedSeries.SPIKE),
                sums + "Binary[] and window 50000");
        assertRefused(
                new SeriesSettings(binary, 0.1, 0.05, 500, false),
                stored(1, SavedSeries.SPIKE),
                sums + "Binary[] and window 500");
        assertRefused(
                SavedSeries.BOUNDED.settings(),
                stored(1, SavedSeries.UNBOUNDED),
                sums + "Bounded[max=3.0] and window 500");
        assertRefused(
                SavedSeries.UNBOUNDED.settings(),
                stored(1, SavedSeries.BOUNDED),
                sums + "Unbounded[rmsLimit=null] and window 500");
        assertRefused(
                SeriesSettings.of(binary, null),
                stored(1, SavedSeries.BINARY),
                "the series was saved with a threshold");
        assertRefused(
                SeriesSettings.of(new LossRange.Bounded(1), 0.5),
                stored(1, SavedSeries.NO_THRESHOLD),
                "the series was saved without a threshold");
    }

    @ParameterizedTest
    @EnumSource
    void savingAllocatesNothing(SavedSeries which) {
        RiskSeries series = which.whenSaved();
        ByteBuffer out = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        series.save(out);
        int saves = 10_000;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < saves; i++) {
            series.save(out.clear());
        }
        // The smallest object has 16 bytes.
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(saves);
    }

    private static List<Object> everything(RiskSeries series) {
        return List.of(
                series.report(),
                series.missing(),
                series.variationLower(),
                series.burn(),
                series.overspend(),
                series.onset(),
                series.onsetTime(),
                series.recentFrom());
    }

    private static RiskSeries reloaded(RiskSeries series) {
        return RiskSeries.load(series.settings(), ByteBuffer.wrap(SavedSeries.bytes(series, BIG_ENDIAN)));
    }

    private static void assertRefused(SeriesSettings settings, ByteBuffer bytes, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RiskSeries.load(settings, bytes))
                .withMessage(message);
        assertThat(bytes.position()).isZero();
    }

    /** A logarithm's last bit may differ between processors. */
    private static void assertFigures(RiskSeries series, String stored) {
        String[] actual = SavedSeries.figures(series).split(" ", -1);
        String[] expected = stored.split(" ", -1);
        assertThat(actual).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            if (expected[i].contains(".")) {
                assertThat(Double.parseDouble(actual[i]))
                        .isCloseTo(Double.parseDouble(expected[i]), withinPercentage(1e-10));
            } else {
                assertThat(actual[i]).isEqualTo(expected[i]);
            }
        }
    }

    private static ByteBuffer stored(int format, SavedSeries which) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(
                SavedSeriesTest.class.getResourceAsStream("/bounds/series-" + format + ".csv"),
                StandardCharsets.UTF_8))) {
            String line = lines.lines()
                    .filter(each -> each.startsWith(which + ",false,"))
                    .findFirst()
                    .orElseThrow();
            return ByteBuffer.wrap(Base64.getDecoder().decode(line.substring(line.lastIndexOf(',') + 1)));
        }
    }
}
