package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The expected values come from an independent, slow implementation in Python. In src/test/resources, they are made by
 * {@code python3 bounds.py --vectors > vectors.json} and {@code python3 burn.py --vectors > burn.json}.
 */
class ReferenceVectorsTest {
    private static final double TOLERANCE = 1e-6;
    private static final double ROUNDING = 1e-12;
    private static final ObjectMapper MAPPER =
            new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    private static JsonNode vectors;

    @BeforeAll
    static void readVectors() throws IOException {
        vectors = MAPPER.readTree(ReferenceVectorsTest.class.getResourceAsStream("/vectors.json"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aStreamGivesTheReferencesReportsAndChangesOfState(int which) {
        JsonNode stream = vectors.get("streams").get(which);
        boolean binary = stream.get("family").asText().equals("bernoulli");
        var series =
                new RiskSeries(SeriesSettings.of(binary ? new LossRange.Binary() : new LossRange.Bounded(1), 0.15));
        Iterator<JsonNode> reports = stream.get("reports").iterator();
        JsonNode next = reports.next();
        List<String> changes = new ArrayList<>();
        long x = 1;
        for (int t = 1; t <= 30_000; t++) {
            x = x * 48_271 % 2_147_483_647;
            double u = (double) x / 2_147_483_647;
            double level = t > 12_000 && t <= 16_000 ? 2 : 0;
            String before = flags(series);
            series.add(binary ? (u < (level > 0 ? 0.3 : 0.1) ? 1 : 0) : u * u * (level > 0 ? 0.6 : 0.3));
            if (!flags(series).equals(before)) {
                changes.add(t + flags(series));
            }
            if (t == next.get("n").asInt()) {
                assertMatches(series.report(), next);
                next = reports.hasNext() ? reports.next() : next;
            }
        }
        assertThat(next.get("n").asInt()).isEqualTo(30_000);
        assertThat(changes)
                .isEqualTo(stream.get("changes")
                        .valueStream()
                        .map(change -> change.get("n") + " " + change.get("breached") + " " + change.get("spike"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aStreamGivesTheReferencesOverspendsAndBurns(int which) throws IOException {
        JsonNode stream = MAPPER.readTree(ReferenceVectorsTest.class.getResourceAsStream("/burn.json"))
                .at("/streams/" + which);
        var series =
                new RiskSeries(SeriesSettings.of(which == 1 ? new LossRange.Bounded(1) : new LossRange.Binary(), 0.15));
        List<String> changes = new ArrayList<>();
        int compared = 0;
        long x = 1;
        for (int t = 1; t <= 20_000; t++) {
            x = x * 48_271 % 2_147_483_647;
            double u = (double) x / 2_147_483_647;
            boolean risen = t > 12_000 && t <= 16_000;
            boolean before = series.burn();
            series.add(
                    switch (which) {
                        case 0 -> u < (risen ? 0.3 : 0.1) ? 1 : 0;
                        case 1 -> u * u * (risen ? 0.6 : 0.3);
                        default -> 1;
                    });
            if (series.burn() != before) {
                changes.add(t + " " + series.burn());
            }
            JsonNode expected = stream.at("/overspend/" + t);
            if (expected.isNumber()) {
                double value = expected.asDouble();
                assertThat(series.overspend()).as("at %d", t).isBetween(value - TOLERANCE, value);
                compared++;
            }
        }
        assertThat(compared).isEqualTo(8);
        assertThat(changes)
                .isEqualTo(stream.get("changes")
                        .valueStream()
                        .map(change -> change.get("n") + " " + change.get("burn"))
                        .toList());
    }

    @Test
    void singleBoundsMatchUpToTenBillionSamples() {
        assertThat(vectors.get("points")).hasSize(4).allSatisfy(point -> {
            double n = point.get("n").asDouble();
            double total = point.get("total").asDouble();
            double squares = point.get("squares").asDouble();
            double variation = point.get("variation").asDouble();
            double kl = point.get("kl").asDouble();
            assertUpper(RiskBounds.bernoulliUpper(n, total, 0.05, kl), point, "bernoulli_upper");
            assertUpper(RiskBounds.bernsteinUpper(n, total, variation, 0.05, kl), point, "bernstein_upper");
            assertUpper(RiskBounds.secondMomentUpper(n, total, 2, 0.05, kl), point, "second_moment_upper");
            assertUpper(RiskBounds.variationUpper(n, total, squares, 0.05, kl), point, "variation_upper");
            assertUpper(
                    RiskBounds.variationUpper(n, total, squares, 2, 0.05, kl), point, "variation_upper_with_rms_limit");
        });
    }

    private static String flags(RiskSeries series) {
        return " " + (series.state() == State.BREACHED) + " " + series.spike();
    }

    private static void assertMatches(SeriesReport report, JsonNode expected) {
        JsonNode actual = MAPPER.valueToTree(report);
        assertThat(report.state().label()).isEqualTo(expected.get("state").asText());
        assertThat(report.spike()).isEqualTo(expected.get("spike").asBoolean());
        expected.forEachEntry((name, value) -> {
            if (name.endsWith("upper")) {
                assertUpper(actual.get(name).asDouble(), expected, name);
            } else if (name.endsWith("lower")) {
                assertThat(actual.get(name).asDouble())
                        .as("%s of %s", name, expected)
                        .isBetween(value.asDouble() - TOLERANCE, value.asDouble() + ROUNDING);
            } else if (value.isNumber()) {
                assertThat(actual.get(name).asDouble()).as(name).isCloseTo(value.asDouble(), within(TOLERANCE));
            }
        });
    }

    private static void assertUpper(double actual, JsonNode expected, String name) {
        double value = expected.get(name).asDouble();
        assertThat(actual).as("%s of %s", name, expected).isBetween(value - ROUNDING, value + TOLERANCE);
    }
}
