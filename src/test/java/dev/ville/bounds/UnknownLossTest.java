package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples of whose loss only something is known. */
class UnknownLossTest {
    private static final double DELTA = 0.05;
    private static final double MISS_RATE = 0.2;
    private static final int STREAMS = Simulation.size(100, 1000);
    private static final int SAMPLES = Simulation.size(6000, 60_000);
    private static final SeriesSettings BOUNDED = new SeriesSettings(new LossRange.Bounded(4), 1.0, DELTA, 100, false);

    @Test
    void theMostFillsInAboveAndZeroBelowAndTheMeansAreOfTheKnownLosses() {
        var series = new RiskSeries(BOUNDED);
        var above = new RiskSeries(BOUNDED);
        var below = new RiskSeries(BOUNDED);
        for (int t = 0; t < 1010; t++) {
            if (t % 5 == 4) {
                series.addMissing(0.5, RiskSeries.NO_TIME);
            } else {
                series.add(3);
            }
            above.add(t % 5 == 4 ? 0.5 : 3);
            below.add(t % 5 == 4 ? 0 : 3);
        }

        assertThat(series.missing()).isEqualTo(202);
        assertThat(series.report().mean()).isEqualTo(3);
        assertThat(series.recentMean()).isEqualTo(3).isEqualTo(series.report().recentMean());
        assertThat(series.recentN()).isEqualTo(110);
        assertThat(uppers(series)).isEqualTo(uppers(above));
        assertThat(lowers(series)).isEqualTo(lowers(below));
        assertThat(series.recentLower()).isEqualTo(below.recentLower());
    }

    @Test
    void aMissingLossKeepsASpikeStandingOnlyIfItMayExceedTheThreshold() {
        for (double most : new double[] {1, 1.5}) {
            var series = new RiskSeries(BOUNDED);
            IntStream.range(0, 100).forEach(t -> series.add(4));
            IntStream.range(0, 100).forEach(t -> series.addMissing(most, t));
            assertThat(series.burn()).isEqualTo(most > 1);
        }
    }

    @Test
    void aMostOutsideTheRangeIsRefusedAndChangesNothing() {
        var series = new RiskSeries(BOUNDED);
        byte[] before = SavedSeries.bytes(series, ByteOrder.BIG_ENDIAN);
        for (double most : new double[] {-1, 4.5, Double.NaN}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> series.addMissing(most, 1))
                    .withMessageContaining("lies outside");
        }
        assertThat(SavedSeries.bytes(series, ByteOrder.BIG_ENDIAN)).isEqualTo(before);
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> new RiskSeries(SeriesSettings.of(new LossRange.Unbounded(2.0), 1.0)).addMissing(1, 1));
    }

    @Test
    void aZeroOrNothingIsNothingAboveAndZeroBelow() {
        var series = new RiskSeries(BOUNDED);
        var without = new RiskSeries(BOUNDED);
        var withZeros = new RiskSeries(BOUNDED);
        series.addZeroOrNothing();
        withZeros.add(0);
        assertThat(series.report()).isEqualTo(without.report());
        for (int t = 0; t < 1010; t++) {
            series.add(3);
            without.add(3);
            withZeros.add(3);
            series.addZeroOrNothing();
            withZeros.add(0);
        }

        assertThat(series.n()).isEqualTo(1010);
        assertThat(series.missing()).isZero();
        assertThat(series.recentN()).isEqualTo(110);
        assertThat(series.report().mean()).isEqualTo(3);
        assertThat(series.recentMean()).isEqualTo(3);
        assertThat(uppers(series)).isEqualTo(uppers(without));
        assertThat(lowers(series)).isEqualTo(lowers(withZeros));
        // The recent range has 110 losses of 3 and the 111 zeros around them, each about 1.5 from the centre.
        double complement =
                RiskBounds.bernsteinUpper(221, 221 - 82.5, 221 * 9 / 64.0, DELTA / 2 * Shares.share(45, 10), 0);
        assertThat(series.recentLower()).isCloseTo(4 * (1 - complement), within(1e-3));
    }

    /**
     * Of the positive predictions, the given shares of the right and of the wrong ones get no label. Leaving those out
     * breaks the lower side when right ones are among them, and a loss of 0 breaks the upper side when wrong ones are.
     */
    @ParameterizedTest
    @CsvSource({"0.5, 0, true, false", "0, 0.9, false, true", "0.5, 0.9, true, true"})
    void bothBoundsOnAMissRateHoldWhicheverPositivePredictionsLackALabel(
            double ofRight, double ofWrong, boolean leavingOutFails, boolean zeroFails) {
        long wrong = wrongStreams(ofRight, ofWrong, RiskSeries::addZeroOrNothing);
        long leftOut = wrongStreams(ofRight, ofWrong, series -> {});
        long asZero = wrongStreams(ofRight, ofWrong, series -> series.add(0));
        Simulation.report(
                "unlabelled %s of right and %s of wrong: of %d streams, ever wrong %d; left out %d; as 0 %d",
                ofRight, ofWrong, STREAMS, wrong, leftOut, asZero);

        assertThat((double) wrong).isLessThanOrEqualTo(DELTA * STREAMS);
        assertThat(leftOut > STREAMS / 2).isEqualTo(leavingOutFails);
        assertThat(asZero > STREAMS / 2).isEqualTo(zeroFails);
    }

    private static long wrongStreams(double ofRight, double ofWrong, Consumer<RiskSeries> unlabelled) {
        return IntStream.range(0, STREAMS)
                .parallel()
                .filter(seed -> everWrong(new SplittableRandom(seed), ofRight, ofWrong, unlabelled))
                .count();
    }

    /** Half of the samples are positive, and half of the others are predicted to be. The threshold is the truth. */
    private static boolean everWrong(
            SplittableRandom random, double ofRight, double ofWrong, Consumer<RiskSeries> unlabelled) {
        var series = new RiskSeries(new SeriesSettings(new LossRange.Binary(), MISS_RATE, DELTA, 500, false));
        for (int t = 0; t < SAMPLES; t++) {
            boolean positive = random.nextBoolean();
            boolean predicted = random.nextDouble() < (positive ? 1 - MISS_RATE : 0.5);
            if (predicted && random.nextDouble() < (positive ? ofRight : ofWrong)) {
                unlabelled.accept(series);
            } else if (positive) {
                series.add(predicted ? 0 : 1);
            }
            if (series.spike()
                    || Math.max(series.lower(), series.recentLower()) > MISS_RATE
                    || Math.min(series.upper(), series.recentUpper()) < MISS_RATE) {
                return true;
            }
        }
        return false;
    }

    private static double[] uppers(RiskSeries series) {
        return new double[] {series.upper(), series.recentUpper(), series.variationUpper()};
    }

    private static double[] lowers(RiskSeries series) {
        return new double[] {series.lower(), series.variationLower(), series.overspend()};
    }
}
