package dev.ville.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.model.loss.Metric;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NotationTest {

    @Test
    void aPercentageHasTheDigitsOfItsFractionAndIsRoundedOutward() {
        assertThat(Notation.PERCENT.interval(0.123_49, 0.123_51)).isEqualTo("12.34% to 12.36%");
        // 100 * 0.07 is 7.000000000000001, which would round up to 7.001.
        assertThat(Notation.PERCENT.upper(0.07)).isEqualTo("7%");
        assertThat(Notation.PERCENT.exact(0.197_654_3)).isEqualTo("19.76543%");
        assertThat(Notation.PERCENT.interval(0, 1)).isEqualTo("0% to 100%");
        assertThat(Notation.PERCENT.plain(Double.NaN)).isEqualTo("none");
    }

    @Test
    void percentagesDifferByPoints() {
        assertThat(Notation.PERCENT.differences(-0.087_451, -0.057_719)).isEqualTo("-8.746 to -5.771 points");
        assertThat(Notation.PERCENT.differences(Double.NEGATIVE_INFINITY, 0.1)).isEqualTo("at most 10 points");
        assertThat(Notation.PLAIN.differences(0.5, Double.POSITIVE_INFINITY)).isEqualTo("at least 0.5");
    }

    @Test
    void onlyRatesArePercentages() {
        assertThat(Stream.of(Metric.values()).filter(metric -> Notation.of(metric) == Notation.PERCENT))
                .containsExactly(
                        Metric.ACCURACY,
                        Metric.RECALL,
                        Metric.PRECISION,
                        Metric.SPECIFICITY,
                        Metric.MAPE,
                        Metric.WITHIN);
        assertThat(Notation.ofLoss("given")).isEqualTo(Notation.PLAIN);
    }
}
