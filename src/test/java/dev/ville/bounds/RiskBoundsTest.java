package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RiskBoundsTest {
    @Test
    void theSolverStopsJustAboveTheRootAtEveryScale() {
        var random = new SplittableRandom(1);
        for (int i = 0; i < 5000; i++) {
            double n = Math.floor(Math.pow(10, random.nextDouble(0, 11)));
            double share = Math.pow(random.nextDouble(), random.nextInt(1, 12));
            double total = Math.floor((n + 1) * (random.nextBoolean() ? share : 1 - share));
            total = Math.min(n, total);
            double variation = n * Math.pow(random.nextDouble(), 6);
            double delta = Math.pow(10, -random.nextDouble(0.01, random.nextBoolean() ? 3 : 60));
            double kl = random.nextBoolean() ? 0 : Math.pow(10, random.nextDouble(-2, 6));
            String at = n + " " + total + " " + variation + " " + delta + " " + kl;
            assertJustAbove(
                    RiskBounds.bernoulliUpper(n, total, delta, kl), Bisection.bernoulli(n, total, delta, kl), at);
            assertJustAbove(
                    RiskBounds.bernsteinUpper(n, total, variation, delta, kl),
                    Bisection.bernstein(n, total, variation, delta, kl),
                    at);
            assertJustAbove(
                    RiskBounds.secondMomentUpper(n, total, 2, delta, kl),
                    Bisection.secondMoment(n, total, 2, delta, kl),
                    at);
        }
    }

    private static void assertJustAbove(double fast, double root, String at) {
        assertThat(fast).as(at).isBetween(root * (1 - 1e-14), root * (1 + 1e-6));
    }

    @Test
    void sharesSumToOneAndDoNotOverflow() {
        double first =
                LongStream.range(0, 990).mapToDouble(j -> Shares.share(j, 10)).sum();
        assertThat(first).isCloseTo(0.99, within(1e-12));
        assertThat(Shares.share(10_000_000_000L, 10)).isCloseTo(1e-19, within(1e-27));
    }

    @Test
    void argumentsThatAdmitNoBoundAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> RiskBounds.bernoulliUpper(0, 0, 0.05, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> RiskBounds.bernoulliUpper(9, Double.NaN, 0.05, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> RiskBounds.bernoulliUpper(9, 1, 1, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> RiskBounds.bernoulliUpper(9, 1, 0.05, -1));
    }

    @Test
    void aRunningSumKeepsTermsThatAPlainSumWouldLose() {
        var sum = new RunningSum();
        sum.add(1e10);
        for (int i = 0; i < 10_000_000; i++) {
            sum.add(1e-7);
        }
        assertThat(sum.value()).isCloseTo(1e10 + 1, within(1e-5));
    }
}
