package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BurnAlarmTest {
    private static final SeriesSettings ERRORS = SeriesSettings.of(new LossRange.Binary(), 0.1);

    /** The formula as it reads, in logarithms and by bisection. It never clears. */
    private static final class Slow {
        private final double threshold;
        private final double delta;
        private final double[] logWealth = new double[16];
        private long t;

        Slow(double threshold, double delta, long t) {
            this.threshold = threshold;
            this.delta = delta;
            this.t = t;
            Arrays.fill(logWealth, Double.NEGATIVE_INFINITY);
        }

        void add(double loss) {
            double stake = Math.log(Shares.share(t++, 100_000) / 16);
            Arrays.setAll(logWealth, k -> logSum(logWealth[k], stake) + Math.log1p(bet(k) * (loss / threshold - 1)));
        }

        double overspend() {
            double low = 0;
            double high = 1e15;
            for (int i = 0; i < 100; i++) {
                double middle = (low + high) / 2;
                double sum = Double.NEGATIVE_INFINITY;
                for (int k = 0; k < 16; k++) {
                    sum = logSum(sum, logWealth[k] - bet(k) * middle);
                }
                if (sum >= -Math.log(delta)) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            return low * threshold;
        }

        private static double bet(int k) {
            return 1 / (1 + Math.pow(2, k - 2));
        }

        private static double logSum(double a, double b) {
            return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
        }
    }

    /** The wealth climbs through many scales, and where the threshold is near the loss falls back through them. */
    @ParameterizedTest
    @CsvSource({
        "0.1, 1, 0.05, 0",
        "0.1, 1, 0.999, 0",
        "0.1, 1, 1e-200, 0",
        "0.1, 1, 1e-200, 9000000000000000000",
        "1e-50, 1e140, 0.05, 0",
        "1e50, 1e140, 1e-200, 0"
    })
    void theOverspendAndTheBurnFollowTheFormulaAtAnyScale(double threshold, double loss, double delta, long n) {
        var settings = new SeriesSettings(
                new LossRange.Unbounded(null), threshold, delta, 1_000_000_000, false, 5000 * threshold);
        var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        new RiskSeries(settings).save(saved);
        // n follows a header of 24 bytes.
        RiskSeries series = RiskSeries.load(settings, saved.putLong(24, n).flip());
        var slow = new Slow(threshold, delta, n);
        for (int t = 1; t <= 15_000; t++) {
            double next = t <= 2000 || t > 14_000 ? loss : 0;
            boolean before = series.burn();
            double spent = series.overspend();
            series.add(next);
            slow.add(next);
            if (series.burn() != before) {
                assertThat(settings.effectiveAllowance()).isBetween(spent, slow.overspend());
            }
            if (t % 100 == 0) {
                assertThat(series.overspend()).as("at %d", t).isCloseTo(slow.overspend(), withinPercentage(1e-7));
            }
        }
        assertThat(series.burn()).isTrue();
    }

    @Test
    void withNoAllowanceABurnIsASpike() {
        var series = new RiskSeries(ERRORS.toBuilder().allowance(0).window(500).build());
        var random = new SplittableRandom(1);
        int standing = 0;
        for (int t = 0; t < 10_000; t++) {
            series.add(random.nextDouble() < (t / 1000 % 2 == 0 ? 0.02 : 0.3) ? 1 : 0);
            assertThat(series.burn()).isEqualTo(series.spike());
            standing += series.burn() ? 1 : 0;
        }
        assertThat(standing).isBetween(3000, 6000);
    }

    @Test
    void aBurnOutlastsItsOverspendEndsWithTheSpikeAndLeavesTheStateAlone() {
        var series = new RiskSeries(ERRORS);
        while (series.n() < 1999) {
            series.add(series.n() < 50 ? 1 : 0);
        }
        assertThat(series.overspend()).isZero();
        assertThat(series.burn()).isTrue();
        assertThat(series.state()).isEqualTo(State.CERTIFIED);

        series.add(0);
        assertThat(series.spike()).isFalse();
        assertThat(series.burn()).isFalse();
    }

    @Test
    void withoutAThresholdThereIsNoOverspend() {
        var series = new RiskSeries(SeriesSettings.of(new LossRange.Binary(), null));
        series.add(1);

        assertThat(series.overspend()).isNaN();
        assertThat(series.burn()).isFalse();
    }

    @Test
    void aStandingBurnAllocatesNothing() {
        var series = new RiskSeries(ERRORS);
        while (!series.burn()) {
            series.add(1, series.n());
        }
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int samples = 10_000;
        double sum = series.overspend() + series.recentLower();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int t = 0; t < samples; t++) {
            series.add(1, t);
            sum += series.overspend();
        }
        // The smallest object has 16 bytes.
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(samples);
        assertThat(sum).isPositive();
    }
}
