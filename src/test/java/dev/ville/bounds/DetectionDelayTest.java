package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ville.Simulation;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** Unless a test says otherwise, the error rate goes from 0.10 to 0.20 after 20,000 samples, against a threshold of 0.12. */
class DetectionDelayTest {
    private static final int STREAMS = Simulation.size(201, 10_001);
    private static final int CHANGE = 20_000;
    private static final long MODULUS = 2_147_483_647;

    private record Delays(long spike, long breach, long onsetError) {}

    private record Pages(long burn, long breach) {}

    /**
     * The file holds what the Python reference gave on streams from Park and Miller's generator. In src/test/resources,
     * it is made by {@code python3 bounds.py --delays > reference-delays.csv}.
     */
    @ParameterizedTest
    @CsvFileSource(resources = "/reference-delays.csv", numLinesToSkip = 1)
    void bothAlarmsComeOnTheVerySampleOfTheReferences(long seed, long spike, long breach) {
        PrimitiveIterator.OfLong states =
                LongStream.iterate(seed, x -> x * 48_271 % MODULUS).skip(1).iterator();
        assertThat(delays(() -> (double) states.nextLong() / MODULUS))
                .extracting(Delays::spike, Delays::breach)
                .containsExactly(spike, breach);
    }

    @Test
    void theMedianDelaysAreAbout450And2250AndTheOnsetIsFound() {
        List<Delays> delays = IntStream.range(0, STREAMS)
                .parallel()
                .mapToObj(seed -> delays(new SplittableRandom(seed)::nextDouble))
                .toList();
        assertThat(median("spike delay", delays, Delays::spike)).isCloseTo(450, withinPercentage(10));
        assertThat(median("breach delay", delays, Delays::breach)).isCloseTo(2250, withinPercentage(10));
        assertThat(median("onset error", delays, each -> Math.abs(each.onsetError())))
                .isLessThan(450 / 4);
    }

    /**
     * The stated medians are of 100 streams. The share of other streams that come under such a median is ½, with a
     * variance of ¼ (1/100 + 1/streams), and three standard errors are allowed.
     */
    @ParameterizedTest
    @CsvSource({"0.10, 0.20, 0.12, 758, 2089", "0.10, 0.40, 0.12, 137, 756", "0.05, 0.35, 0.15, 290, 2100"})
    void aBurnComesAsSoonAsStatedAndBeforeTheBreach(
            double before, double after, double threshold, long burn, long breach) {
        List<Pages> pages = IntStream.range(0, STREAMS)
                .parallel()
                .mapToObj(seed -> pages(new SplittableRandom(seed), CHANGE, before, after, threshold))
                .toList();
        long[] burns = pages.stream().mapToLong(Pages::burn).sorted().toArray();
        long[] breaches = pages.stream().mapToLong(Pages::breach).sorted().toArray();
        int middle = STREAMS / 2;
        int margin = (int) (STREAMS * 3 * Math.sqrt((1.0 / 100 + 1.0 / STREAMS) / 4));
        Simulation.report(
                "from %s to %s, median delays over %d streams: burn %d, breach %d",
                before, after, STREAMS, burns[middle], breaches[middle]);

        assertThat(burn).isBetween(burns[middle - margin], burns[middle + margin]);
        assertThat(breach).isBetween(breaches[middle - margin], breaches[middle + margin]);
        assertThat(burns[middle + margin]).isLessThan(breaches[middle - margin]);
    }

    @Test
    void aModelThatIsAlwaysWrongBurnsAfter47SamplesAndIsBreachedAfterABlock() {
        assertThat(pages(new SplittableRandom(1), 0, 1, 1, 0.15)).isEqualTo(new Pages(47, 1000));
    }

    private static Pages pages(SplittableRandom random, int change, double before, double after, double threshold) {
        var series = new RiskSeries(SeriesSettings.of(new LossRange.Binary(), threshold));
        long burn = 0;
        long breach = 0;
        while (burn == 0 || breach == 0) {
            series.add(random.nextDouble() < (series.n() < change ? before : after) ? 1 : 0);
            burn = burn == 0 && series.burn() ? series.n() : burn;
            breach = breach == 0 && series.state() == State.BREACHED ? series.n() : breach;
        }
        return new Pages(burn - change, breach - change);
    }

    private static long median(String what, List<Delays> all, ToLongFunction<Delays> which) {
        long median = all.stream().mapToLong(which).sorted().toArray()[STREAMS / 2];
        Simulation.report("median %s over %d streams: %d", what, STREAMS, median);
        return median;
    }

    private static Delays delays(DoubleSupplier uniform) {
        var series = new RiskSeries(SeriesSettings.of(new LossRange.Binary(), 0.12));
        long spike = 0;
        long onset = 0;
        while (series.n() <= CHANGE || series.state() != State.BREACHED) {
            series.add(uniform.getAsDouble() < (series.n() < CHANGE ? 0.10 : 0.20) ? 1 : 0);
            if (spike == 0 && series.spike()) {
                spike = series.n();
                onset = series.onset().orElseThrow();
            }
        }
        return new Delays(spike - CHANGE, series.n() - CHANGE, onset - (CHANGE + 1));
    }
}
