package dev.ville.model.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Terms;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactMeanTest {
    private static final Model LINEAR = Model.linear(
            new FeatureEncoder(List.of(new FeatureEncoder.Column("x", new Scaling(0, 1), List.of()))),
            new Target.Classes(List.of("0", "1")));

    private static LossSettings loss(String name, Double clip) {
        return new LossSettings(name, null, clip, null, 3, 0.5, null, new Terms(null, 0, 20, 1));
    }

    /** The sum has steps of 1e-4 deviations, so a jump of the top loss errs by under 4e-5 of it. */
    @ParameterizedTest
    @CsvSource({"zero-one,", "cost,", "margin,", "margin,0.3", "margin,4"})
    void itIsTheIntegralOfTheClippedLossOverTheOutput(String name, Double clip) {
        var limits = new LimitedLoss(loss(name, clip));
        double top = limits.range().max();
        var normal = NormalDistribution.of(0, 1);
        for (double weight : new double[] {-3, -0.2, 0, 0.15, 1}) {
            var weights = new GaussianWeights(
                    new double[] {0, weight}, new double[] {0.05, 0.05}, new double[2], VarianceGrid.COARSE, 1);
            var scorer = new Scorer(LINEAR, weights, limits.settings(), 1, true, 1);
            for (int label = 0; label < 2; label++) {
                double mean = 0;
                double atTop = 0;
                for (int i = -70_000; i < 70_000; i++) {
                    double z = (i + 0.5) * 1e-4;
                    double value = limits.capped(limits.trainable().of(new double[] {0, 2 * weight + 0.5 * z}, label));
                    double mass = normal.density(z) * 1e-4;
                    mean += mass * value;
                    atTop += value == top ? mass : 0;
                }
                Scorer.Scores scores = scorer.score(new Example(1, Map.of("x", new Feature.Numeric(2)), "" + label));
                assertThat(scores.losses()[0]).isCloseTo(mean, within(4e-5 * top));
                assertThat(scores.atTop()).isCloseTo(atTop, within(4e-5));
            }
        }
    }

    @Test
    void aHugeOutputOnTheWrongSideStillCostsTheTopLoss() {
        var mean = new ExactMean(LINEAR, new LimitedLoss(loss("margin", null)));

        assertThat(mean.of(-1e30, 1, 1)).isEqualTo(1);
        assertThat(mean.of(1e30, 1, 1)).isZero();
        assertThat(mean.of(Double.NaN, 1, 1)).isEqualTo(1);
        assertThat(mean.of(0, Double.POSITIVE_INFINITY, 1)).isEqualTo(1);
    }

    @Test
    void aNetworkThreeClassesAndASmoothLossHaveNone() {
        var three = new Target.Classes(List.of("a", "b", "c"));

        assertThat(ExactMean.exists(new Model(LINEAR.encoder(), LINEAR.target(), 4, 1), loss("zero-one", null)))
                .isFalse();
        assertThat(ExactMean.exists(Model.linear(LINEAR.encoder(), three), loss("zero-one", null)))
                .isFalse();
        assertThat(ExactMean.exists(LINEAR, loss("brier", null))).isFalse();
    }
}
