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

/** The error rate goes from 0.10 to 0.20 after 20,000 samples, against a threshold of 0.12. */
class DetectionDelayTest {
    private static final int STREAMS = Simulation.size(201, 10_001);
    private static final int CHANGE = 20_000;
    private static final long MODULUS = 2_147_483_647;

    private record Delays(long spike, long breach, long onsetError) {}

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
