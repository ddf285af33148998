package dev.ville.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ville.bounds.LossRange;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.TrainableLoss;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LossTest {
    private static LimitedLoss loss(String name) {
        return new LimitedLoss(LossSettings.named(name));
    }

    private static Served probability(double value) {
        return new Served(null, value, Map.of(), null);
    }

    @ParameterizedTest
    @CsvSource({
        "zero-one, 0.5, 1, 0",
        "zero-one, 0.49, 1, 1",
        "zero-one, 0.2, -1, 0",
        "brier, 0.8, 1, 0.04",
        "brier, 0.8, 0, 0.64",
        "log, 0.8, 0, 1.6094379124",
        "log, 1, 1, 0",
        "margin, 0.9, 1, 0",
        "margin, 0.51, 1, 0.25",
        "margin, 0.1, 1, 10.5"
    })
    void aSingleProbabilityIsThatOfClassOne(String name, double value, String label, double expected) {
        assertThat(loss(name).measure(probability(value), label)).isCloseTo(expected, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({
        "zero-one, cat, 0",
        "zero-one, dog, 1",
        "zero-one, eel, 1",
        "brier, dog, 0.39",
        "brier, eel, 0.69",
        "log, dog, 1.2039728043",
        "margin, dog, 2"
    })
    void eachClassMayHaveItsOwnProbability(String name, String label, double expected) {
        var served = new Served(null, null, Map.of("cat", 0.5, "dog", 0.3, "fox", 0.2), null);
        assertThat(loss(name).measure(served, label)).isCloseTo(expected, within(1e-9));
    }

    @Test
    void logAndMarginAreClippedUnlessTheUserSetsALimit() {
        LimitedLoss log = loss("log");
        assertThat(log.capped(log.measure(probability(0), "1"))).isEqualTo(Math.log(1000));
        assertThat(loss("margin").range()).isEqualTo(new LossRange.Bounded(1));
        var unclipped = new LimitedLoss(LossSettings.named("log").withLimits(null, null, 2.0));
        assertThat(unclipped.clip()).isNull();
        assertThat(unclipped.measure(probability(0), "1")).isBetween(744.0, 745.0);
    }

    @Test
    void regressionErrorsComeFromNumbers() {
        assertThat(loss("absolute").measure(Served.ofPrediction("2.5"), "-1")).isEqualTo(3.5);
        assertThat(loss("squared").measure(Served.ofPrediction("2.5"), "-1")).isEqualTo(12.25);
        assertThatThrownBy(() -> loss("squared").measure(Served.NOTHING, "high"))
                .hasMessageContaining("label is 'high'");
    }

    @Test
    void maxLossRejectsWhatClipKeeps() {
        var limited = new LimitedLoss(LossSettings.named("squared").withLimits(4.0, null, null));
        var clipped = new LimitedLoss(LossSettings.named("squared").withLimits(null, 4.0, null));
        assertThatThrownBy(() -> limited.measure(Served.ofPrediction("3"), "0")).hasMessageContaining("above max-loss");
        assertThat(clipped.capped(clipped.measure(Served.ofPrediction("1E+200"), "0")))
                .isEqualTo(4);
        assertThatThrownBy(() -> loss("squared").measure(Served.ofPrediction("1E+200"), "0"))
                .hasMessageContaining("too large");
    }

    @Test
    void valuesThatMakeNoSenseAreNamed() {
        assertThatThrownBy(() -> loss("brier").measure(probability(1.2), "1"))
                .hasMessageContaining("probability is '1.2'");
        assertThatThrownBy(() -> loss("brier").measure(probability(0.2), "yes"))
                .hasMessageContaining("--positive-class");
        assertThatThrownBy(() -> loss("given").measure(Served.ofLoss(-1), null)).hasMessageContaining("negative");
        assertThatThrownBy(() -> loss("zero-one").measure(Served.ofLoss(0.5), null))
                .hasMessageContaining("0 or 1");
        assertThat(loss("zero-one").measure(Served.ofLoss(1), null)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"brier, 3", "log, 3", "margin, 3", "absolute, 1", "squared, 1"})
    void gradientsMatchFiniteDifferences(String name, int size) {
        var loss = (TrainableLoss) LossSettings.named(name).unlimited();
        double[] scores = Arrays.copyOf(new double[] {0.3, 0.31, -0.8}, size);
        double[] gradient = new double[size];
        loss.gradient(scores, 1, gradient);
        for (int k = 0; k < size; k++) {
            double[] moved = scores.clone();
            moved[k] += 1e-7;
            assertThat(gradient[k]).isCloseTo((loss.of(moved, 1) - loss.of(scores, 1)) / 1e-7, within(1e-5));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1",
        "1.0, 1",
        "TRUE, 1",
        "false, 0",
        "+1, 1",
        "-0.0, 0",
        "1e3, 1000",
        "007, 007",
        "1d, 1d",
        "NaN,",
        "NA,",
        "null,",
        "'',"
    })
    void eachClassHasOneSpelling(String text, String expected) {
        assertThat(Values.canonical(text)).isEqualTo(expected);
    }
}
