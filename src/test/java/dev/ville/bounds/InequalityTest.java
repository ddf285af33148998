package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;

class InequalityTest {
    private static final double DELTA = 0.05;
    private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

    /** A mixture's solver stops up to about 1e-8 on the safe side. */
    @ParameterizedTest
    @CsvFileSource(resources = "/inequalities.csv", numLinesToSkip = 1)
    void eachBoundMatchesSciPy(ArgumentsAccessor row) {
        double[] x = IntStream.range(1, row.size()).mapToDouble(row::getDouble).toArray();
        var terms = new Complexity(x[3], x[4], x[5], x[6], x[7], x[8], x[9]);
        assertThat(Inequality.labelled(row.getString(0)).upper(x[0], x[1], x[2], terms, x[10]))
                .isBetween(x[11] - 1e-11, x[11] + 1e-7);
    }

    /**
     * A sample is a cell c and a fair sign y, and the loss ½ − y · clamp(w_c, ±½) is 1-Lipschitz. Every posterior's true
     * risk is ½, so all that one gains by moving each weight towards its cell's signs is overfitting. With one cell that
     * gain is as small as the term in δ. With many it is large, and only the complexity covers it.
     */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"HEAVY_TAIL", "LOG_SOBOLEV", "GRADIENT_LIPSCHITZ"})
    void aPosteriorThatFitsNoiseIsCoveredAndOnlyThanksToItsComplexity(Inequality bound) {
        int runs = Simulation.size(200, 5000);
        int[] wrong = new int[3];
        var random = new Random(bound.name().hashCode());
        for (int run = 0; run < runs; run++) {
            wrong[0] += overfit(bound, 1, true, random) < 0.5 ? 1 : 0;
            wrong[1] += overfit(bound, 2000, true, random) < 0.5 ? 1 : 0;
            wrong[2] += overfit(bound, 2000, false, random) < 0.5 ? 1 : 0;
        }
        assertThat((double) Math.max(wrong[0], wrong[1])).isLessThanOrEqualTo(DELTA * runs);
        assertThat((double) wrong[2]).isGreaterThan(DELTA * runs);
    }

    private static double overfit(Inequality bound, int cells, boolean pays, Random random) {
        int n = 500;
        double shift = 0.6;
        double deviation = 0.3;
        int[] sums = new int[cells];
        for (int i = 0; i < n; i++) {
            sums[random.nextInt(cells)] += random.nextBoolean() ? 1 : -1;
        }
        long moved = IntStream.of(sums).filter(sum -> sum != 0).count();
        double low = (-0.5 - shift) / deviation;
        double high = (0.5 - shift) / deviation;
        double clamped = shift * NORMAL.probability(low, high)
                + deviation * (NORMAL.density(low) - NORMAL.density(high))
                + 0.5 * (NORMAL.survivalProbability(high) - NORMAL.cumulativeProbability(low));
        double gain = IntStream.of(sums).map(Math::abs).sum() / (double) n;
        if (bound == Inequality.RADEMACHER) {
            // The best of the 2^cells models whose weights are ±½.
            return bound.upper(n, 0.5 - gain / 2, 0, Complexity.of(pays ? cells * Math.log(2) : 0), DELTA);
        }
        double blend = bound == Inequality.AMIT
                ? 0
                : bound.form() == Inequality.Form.KL || bound.form() == Inequality.Form.FLAT ? 1 : 0.9;
        double variance = deviation * deviation;
        var pair = new GaussianPair(cells, blend * blend * shift * shift * (double) moved, variance, variance);
        double divergence = switch (bound) {
            case REVERSE_KL -> pair.reverseKl();
            case HELLINGER -> pair.squaredHellinger();
            case TOTAL_VARIATION -> pair.totalVariation();
            default -> pair.kl();
        };
        var terms = new Complexity(
                divergence, (1 - blend) * shift * Math.sqrt((double) moved), 1, Double.NaN, variance, 1, 0);
        return bound.upper(
                n, 0.5 - gain * clamped, NORMAL.probability(low, high), pays ? terms : terms.at(0, 0), DELTA);
    }

    /** Fair coins, looked at after every toss. */
    @ParameterizedTest
    @EnumSource(
            names = {
                "CERTIFICATE",
                "VARIATION",
                "SECOND_MOMENT",
                "SUPERMARTINGALE_WASSERSTEIN",
                "FAST_RATE_WASSERSTEIN",
                "FLAT_MINIMA"
            })
    void anAnytimeBoundHoldsHoweverOftenOneLooks(Inequality bound) {
        assertThat(bound.guarantee()).isEqualTo(Guarantee.ANYTIME);
        int runs = Simulation.size(100, 2000);
        int wrong = 0;
        var random = new Random(1);
        for (int run = 0; run < runs; run++) {
            double total = 0;
            boolean ever = false;
            for (int n = 1; n <= 500; n++) {
                total += random.nextInt(2);
                ever |= bound.upper(n, total / n, 0, Complexity.of(0), DELTA) < 0.5;
            }
            wrong += ever ? 1 : 0;
        }
        assertThat((double) wrong).isLessThanOrEqualTo(DELTA * runs);
    }

    private static Claim claim(Inequality bound, LossRange range, Claim.Scoring scoring) {
        var terms = new Complexity(40, 0.001, 2, Double.NaN, 0.01, 1, 0.02);
        return new Claim(bound, terms, range, scoring, 8, 0.001, bound.guarantee(), List.of());
    }

    @Test
    void theDefaultClaimIsTheMonitorsCertificate() {
        for (LossRange range : List.of(new LossRange.Bounded(4), new LossRange.Unbounded(2.0))) {
            var certificate = new Certificate(range, 8, 40, DELTA * 0.001);
            IntStream.range(0, 3000).forEach(i -> certificate.add(new double[] {0, 0, 0, 0, 0, 1, 1, 2}));
            assertThat(claim(Inequality.CERTIFICATE, range, Claim.Scoring.DRAWS).upper(3000, 0.5, 0, DELTA))
                    .isCloseTo(Certificate.forecast(range, 3000, 8, 0.5, 40, DELTA * 0.001), within(1e-9))
                    // The monitor's follows tangents, which lie a little above.
                    .isBetween(certificate.upper() - 1e-7, certificate.upper() + 1e-12);
        }
    }

    @Test
    void anExactClaimOnAnUnboundedLossScalesWithTheLossesUnit() {
        double inUnits = RiskBounds.secondMomentUpper(3000, 600, 1, DELTA * 0.001, 40);
        for (double limit : new double[] {0.01, 1, 50}) {
            assertThat(claim(Inequality.CERTIFICATE, new LossRange.Unbounded(limit), Claim.Scoring.EXACT)
                            .upper(3000, 0.2 * limit, 0, DELTA))
                    .isCloseTo(limit * inUnits, within(1e-9 * limit));
        }
    }

    @Test
    void scoringAndTheInequalityShareOneDelta() {
        var range = new LossRange.Bounded(1);
        double part = DELTA * 0.001;
        double scored = RiskBounds.bernoulliUpper(8000, 800, part / 3, 0);
        double gap = Math.sqrt(8 * 0.001 + (40 + Math.log(2 * Math.sqrt(1000) / (part / 3))) / 2000);
        assertThat(claim(Inequality.KL_WASSERSTEIN, range, Claim.Scoring.DRAWS).upper(1000, 0.1, 0, DELTA))
                .isCloseTo(scored + gap, within(1e-12));
        double maurer = Math.sqrt((40 + Math.log(2 * Math.sqrt(1000) / (part / 2))) / 2000);
        assertThat(claim(Inequality.MCALLESTER, range, Claim.Scoring.PAPER).upper(1000, 0.1, 0, DELTA))
                .isCloseTo(0.1 + Math.sqrt(2 * Math.log(2 / DELTA) / 1000) + maurer, within(1e-12));
    }

    @ParameterizedTest
    @EnumSource
    void thePartsOfABoundAreNotNegativeAndAddUpToIt(Inequality bound) {
        Claim claim = claim(bound, new LossRange.Bounded(3), Claim.Scoring.DRAWS);
        var parts = claim.parts(2000, 0.3, 0.5, DELTA);
        assertThat(parts).containsEntry("empirical_risk", 0.3).containsKeys("scoring", "sample_size");
        assertThat(parts.values()).allMatch(part -> part > 0);
        assertThat(parts.values().stream().mapToDouble(part -> part).sum())
                .isCloseTo(claim.upper(2000, 0.3, 0.5, DELTA), within(1e-12));
    }
}
