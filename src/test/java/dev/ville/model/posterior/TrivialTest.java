package dev.ville.model.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Terms;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrivialTest {
    private static final Target TWO = new Target.Classes(List.of("0", "1"));
    private static final List<Example> RARE = labels("0 ".repeat(9) + "1");

    private static List<Example> labels(String labels) {
        return Arrays.stream(labels.split(" "))
                .map(label -> new Example(1, Map.of(), label))
                .toList();
    }

    private static double risk(Target target, LossSettings loss, List<Example> examples) {
        return examples.stream()
                .map(Example::label)
                .mapToDouble(Trivial.best(target, loss, examples).losses(target, new LimitedLoss(loss)))
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"zero-one, 0.1", "brier, 0.09", "log, 0.325083", "margin, 0.1"})
    void itHasTheLeastRiskOfAnyConstant(String loss, double least) {
        assertThat(risk(TWO, LossSettings.named(loss), RARE)).isCloseTo(least, within(1e-6));
    }

    @Test
    void underCostsItMayAnswerTheRareClass() {
        var cost = new LossSettings("cost", null, null, null, 25, 0.5, null, new Terms(null, 0, 20, 1));

        assertThat(Trivial.best(TWO, cost, RARE).prediction(TWO)).isEqualTo("1");
        assertThat(risk(TWO, cost, RARE)).isEqualTo(0.9);
    }

    @ParameterizedTest
    @CsvSource({"squared, 1000, 6", "absolute, 1000, 3", "squared, 0.5, 1"})
    void forNumbersItIsTheMeanTheMedianOrUnderATightClipTheMode(String name, double clip, double best) {
        var target = new Target.Quantity(new Scaling(5, 2));
        LossSettings loss = LossSettings.named(name).withLimits(null, clip, null);

        assertThat(Trivial.best(target, loss, labels("1 1 3 5 20")).scores().get(0))
                .isCloseTo(best, within(1e-12));
    }

    @Test
    void aClassThatTheModelLacksCostsItTheTopLossToo() {
        assertThat(risk(TWO, LossSettings.named("zero-one"), labels("0 0 1 2"))).isEqualTo(0.5);
    }
}
