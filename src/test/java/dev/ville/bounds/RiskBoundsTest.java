package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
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

    @Test
    void aTangentIsNeverUnderTheRootAndHardlyAboveIt() {
        var random = new SplittableRandom(2);
        double[] worst = new double[2];
        for (int i = 0; i < Simulation.size(30_000, 1_000_000); i++) {
            double n = Math.floor(Math.pow(10, random.nextDouble(0, random.nextBoolean() ? 5 : 11)));
            double share = Math.pow(random.nextDouble(), random.nextInt(1, 12));
            double total = n * (random.nextBoolean() ? share : 1 - share);
            total = random.nextBoolean() ? total : Math.rint(total);
            double variation = n * Math.pow(random.nextDouble(), 6);
            double delta = Math.pow(10, -random.nextDouble(0.01, random.nextBoolean() ? 3 : 60));
            double kl = random.nextBoolean() ? 0 : Math.pow(10, random.nextDouble(-2, 6));
            double[] tangents = {
                new Tangent().bernoulliUpper(n, total, delta, kl),
                Math.min(1, (total + new Tangent().bernsteinGap(n, variation, delta)) / n)
            };
            double[] solved = {
                RiskBounds.bernoulliUpper(n, total, delta, kl), RiskBounds.bernsteinUpper(n, total, variation, delta, 0)
            };
            for (int family = 0; family < 2; family++) {
                worst[family] = Math.max(worst[family], tangents[family] - solved[family]);
                // The solver is itself a little above the root, so only what lies under it needs the slow oracle.
                if (!(tangents[family] >= solved[family])) {
                    double root = family == 0
                            ? Bisection.bernoulli(n, total, delta, kl)
                            : Bisection.bernstein(n, total, variation, delta, 0);
                    assertThat(tangents[family])
                            .as("%s %s %s %s %s", n, total, variation, delta, kl)
                            .isGreaterThanOrEqualTo(root * (1 - 1e-14));
                }
            }
        }
        Simulation.report(
                "a tangent lay at most %.1e above the bernoulli root, and %.1e above the bernstein one",
                worst[0], worst[1]);

        assertThat(worst[0]).isLessThan(3e-7);
        assertThat(worst[1]).isLessThan(3e-9);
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
