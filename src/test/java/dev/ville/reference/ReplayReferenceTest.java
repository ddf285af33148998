package dev.ville.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Browser;
import dev.ville.Run;
import dev.ville.config.MonitorSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayReferenceTest {
    private Logs logs;
    private Path reference;

    @BeforeEach
    void writeAReference(@TempDir Path folder) {
        logs = new Logs(folder);
        reference = logs.regular("reference.csv", 3000, 10);
    }

    private Run replay(Path file, Object... flags) {
        return Run.of(Stream.concat(Stream.of("replay", file, "--reference", reference), Stream.of(flags))
                .toArray());
    }

    /** The largest risk that the mixture of 16 Bernoulli bets does not rule out, by bisection. */
    private static double upper(double n, double errors, double delta) {
        double low = errors / n;
        double high = 1;
        while (high - low > 1e-12) {
            double risk = (low + high) / 2;
            double wealth = IntStream.rangeClosed(1, 16)
                    .mapToDouble(k -> Math.pow(2, 3 - k))
                    .map(rate -> Math.exp(-rate * errors - n * Math.log(1 - risk * (1 - Math.exp(-rate)))))
                    .average()
                    .orElseThrow();
            low = wealth <= 1 / delta ? risk : low;
            high = wealth <= 1 / delta ? high : risk;
        }
        return high;
    }

    private static double lower(double n, double errors, double delta) {
        return 1 - upper(n, n - errors, delta);
    }

    private static void assertFigures(JsonNode figures, String name, double value, double lower, double upper) {
        assertThat(Stream.of(name, "lower", "upper")
                        .mapToDouble(field -> figures.get(field).asDouble())
                        .toArray())
                .containsExactly(new double[] {value, lower, upper}, within(1e-6));
    }

    @Test
    void theDifferenceIsFromTwoIntervalsAtHalfOfDeltaEach() {
        JsonNode result =
                replay(logs.regular("later.csv", 2000, 4), "--format", "json").json();
        assertThat(result.at("/reference/n").asInt()).isEqualTo(3000);
        assertFigures(result.get("reference"), "mean", 0.1, lower(3000, 300, 0.025), upper(3000, 300, 0.025));
        assertFigures(
                result.get("difference"),
                "value",
                0.15,
                lower(2000, 500, 0.0125) - upper(3000, 300, 0.0125),
                upper(2000, 500, 0.0125) - lower(3000, 300, 0.0125));
        assertThat(result.at("/series/0/difference")).isEqualTo(result.get("difference"));
        assertThat(result.at("/series/0/verdict").asText()).isEqualTo("breached");
    }

    @Test
    void theTextSaysWhetherItIsWorse() {
        assertThat(Logs.unwrapped(
                        replay(logs.regular("worse.csv", 2000, 4)).succeeded().out()))
                .contains("It is worse than the reference. The error rate went from 10% to 25%");
        assertThat(replay(logs.regular("better.csv", 2000, 50)).succeeded().out())
                .contains("against the reference: better");
        assertThat(replay(logs.regular("same.csv", 2000, 10), "--gate")
                        .succeeded()
                        .out())
                .contains("against the reference: undecided");
    }

    @Test
    void itRunsUnderTheConfigurationThatInitWrites() {
        Path later = logs.random("later.csv", 3000, number -> 0.16);
        JsonNode inOneGo = replay(later, "--format", "json").json().at("/series/0");
        JsonNode inTwo = Run.of("replay", later, "--config", logs.saved(Logs.init(reference)), "--format", "json")
                .json()
                .at("/series/0");
        for (String field :
                List.of("threshold", "window", "allowance", "recent_upper", "overspend", "verdict", "outlook")) {
            assertThat(inOneGo.required(field)).as(field).isEqualTo(inTwo.get(field));
        }
        assertThat(inTwo.has("reference")).isFalse();
        assertThat(replay(later, "--threshold", 0.3, "--format", "json")
                        .json()
                        .at("/series/0/threshold")
                        .asDouble())
                .isEqualTo(0.3);
    }

    @Test
    void eitherSideMayHaveItsLabelsApartAndItsOwnColumns() {
        Path predictions =
                logs.table("predictions.csv", "booking,prediction", 3000, (number, random) -> "" + number % 2);
        Path labels = logs.table(
                "labels.csv",
                "booking,label",
                3000,
                (number, random) -> "" + (number % 5 == 0 ? 1 - number % 2 : number % 2));
        assertThat(replay(predictions, "--labels", labels, "--id", "booking", "--format", "json")
                        .json()
                        .at("/difference/value")
                        .asDouble())
                .isCloseTo(0.1, within(1e-12));
        assertThat(Run.of(
                                "replay",
                                reference,
                                "--reference",
                                predictions,
                                "--reference-labels",
                                labels,
                                "--format",
                                "json")
                        .json()
                        .at("/difference/value")
                        .asDouble())
                .isCloseTo(-0.1, within(1e-12));
    }

    @Test
    void aLogWithoutLabelsGetsAnOutlookAndAClosedGate() {
        reference = logs.table(
                "scored.csv", "n,prediction,probability,churned", 3000, (number, random) -> Logs.scored(random));
        Path unsure = logs.table(
                "unsure.csv",
                "n,prediction,probability",
                4000,
                (number, random) -> "0," + (0.4 + 0.1 * random.nextDouble()));
        JsonNode result =
                replay(unsure, "--label", "churned", "--format", "json").json();
        assertThat(result.at("/series/0/outlook/value").asDouble()).isBetween(0.35, 0.55);
        assertThat(result.at("/difference/value").isNull()).isTrue();
        replay(unsure, "--gate").failedWith(3, "The gate is closed");
        Run.of("replay", unsure).failedWith(2, "no row has a label");
    }

    @Test
    void aMonitorThatTheReferenceLacksDoesNotPass() {
        reference = logs.table(
                "named.csv",
                "n,monitor,prediction,label",
                2000,
                (number, random) -> "a," + Logs.pair(random, number % 5 == 0));
        Path later = logs.table(
                "later.csv",
                "n,monitor,prediction,label",
                4000,
                (number, random) -> (number % 2 == 0 ? "a," : "b,") + Logs.pair(random, number % 5 == 0));
        Run run = replay(later, "--gate", "--format", "json");
        run.failedWith(3, "b (no threshold)", "b: The reference has no row for this monitor");
        assertThat(Run.parse(run.out()).get("difference").isNull()).isTrue();
        assertThat(Run.parse(run.out()).at("/series/0/difference/value").asDouble())
                .isZero();
    }

    @Test
    void missingLabelsAtTheirWorstWidenTheDifference() {
        Path later = logs.table(
                "later.csv",
                "id,prediction,label",
                2000,
                (number, random) -> number % 10 == 1 ? "1," : Logs.pair(random, number % 10 == 0));
        assertFigures(
                replay(later, "--missing", "worst-case", "--format", "json")
                        .json()
                        .get("difference"),
                "value",
                200 / 1800.0 - 0.1,
                lower(2000, 200, 0.0125) - upper(3000, 300, 0.0125),
                upper(2000, 400, 0.0125) - lower(3000, 300, 0.0125));
    }

    @Test
    void eachMetricGetsItsTargetAndItsDifferenceInItsOwnUnits() {
        // Of each 20 rows, 8 are true positives, 2 are missed and 4 are false alarms.
        Logs.Rows rows = (number, random) ->
                number % 20 < 8 ? "1,1" : number % 20 < 10 ? "0,1" : number % 20 < 14 ? "1,0" : "0,0";
        reference = logs.table("rates.csv", "n,prediction,label", 4000, rows);
        Path later = logs.table(
                "later.csv",
                "n,prediction,label",
                2000,
                (number, random) -> number % 20 < 2 ? "0,1" : rows.row(number, random));
        JsonNode series = replay(
                        later, "--metric", "Recall", "--metric", "precision", "--metric", "f1=0.5", "--format", "json")
                .json()
                .get("series");

        assertThat(series.at("/0/metric/target").asDouble()).isCloseTo(1 - 1.1 * upper(2000, 400, 0.025), within(5e-5));
        assertFigures(
                series.at("/0/metric/reference"),
                "mean",
                0.8,
                1 - upper(2000, 400, 0.025),
                1 - lower(2000, 400, 0.025));
        assertFigures(
                series.at("/0/metric/difference"),
                "value",
                -0.2,
                lower(2000, 400, 0.0125) - upper(1000, 400, 0.0125),
                upper(2000, 400, 0.0125) - lower(1000, 400, 0.0125));
        assertThat(series.at("/0/difference/value").asDouble()).isCloseTo(0.2, within(1e-12));
        assertThat(series.at("/1/metric/target").asDouble()).isCloseTo(1 - 1.1 * upper(2400, 800, 0.025), within(5e-5));
        assertThat(series.at("/1/window")).isNotEqualTo(series.at("/0/window"));
        assertThat(series.at("/2/metric/target").asDouble()).isEqualTo(0.5);
        assertThat(series.at("/2/metric/difference/value").asDouble()).isCloseTo(0.6 - 16 / 22.0, within(1e-12));
        assertThat(Logs.unwrapped(replay(later, "--metric", "recall").out()))
                .contains("It is worse than the reference. The recall went from 80% to 60%");
    }

    @Test
    void metricsOfAGivenFileGetTheirOwnClipsAndKeepTheirKeys() {
        Path given = logs.file("given.yaml", """
                defaults:
                  allowance: 3
                  metrics: {mae: {}, RMSE: {allowance: 400}, close: {metric: within, tolerance: 7}}
                monitors:
                  price: {}
                """);
        Path prices = logs.table(
                "prices.csv",
                "n,prediction,label",
                3000,
                (number, random) -> (100.5 + number) + "," + (100.5 + number + number % 10));
        List<MonitorSettings> metrics = logs.loaded(Logs.init(prices, "--config", given))
                .monitor("price")
                .settings()
                .withMetrics()
                .toList();
        assertThat(metrics).map(metric -> metric.goal().name()).containsExactly("mae", "rmse", "close");
        assertThat(metrics).map(metric -> metric.series().allowance()).startsWith(3.0, 400.0);
        assertThat(metrics.get(0).goal().value()).isBetween(1.1 * 4.5, 1.2 * 4.5);
        assertThat(metrics.get(1).loss().clip()).isBetween(81.0, 100.0);
        assertThat(metrics.get(1).goal().value()).isBetween(Math.sqrt(1.1 * 28.5), Math.sqrt(1.25 * 28.5));
        assertThat(metrics.get(2).goal().value()).isCloseTo(1 - 1.1 * upper(3000, 600, 0.025), within(5e-5));
    }

    @Test
    void theReportShowsTheDifferenceAndKeepsNamesAsText() throws IOException {
        reference = logs.table(
                "marked.csv", "n,prediction,<b>x</b>", 3000, (number, random) -> Logs.pair(random, number % 10 == 0));
        Path report = logs.folder().resolve("report.html");
        replay(
                        logs.table(
                                "later.csv",
                                "n,prediction,<b>x</b>",
                                2000,
                                (number, random) -> Logs.pair(random, number % 4 == 3)),
                        "--report",
                        report)
                .succeeded();
        try (Browser browser = Browser.start(logs.folder())) {
            browser.open(report.toUri(), 1300);
            assertThat(browser.texts("#reference").get(0))
                    .contains("It is worse than the reference", "3,000", "15 points", "'<b>x</b>'");
            assertThat(browser.faults).isEmpty();
        }
    }

    @Test
    void aFaultSaysWhichSideItIsOn() {
        Run.of("replay", reference, "--tolerance", 0.2).failedWith(2, "--tolerance needs --reference");
        Run.of("replay", "-", "--reference", "-").failedWith(2, "only once");
        Run.of("replay", reference, "--reference", logs.file("empty.csv", "prediction,label\n"))
                .failedWith(2, "in the reference, no row was usable");
    }
}
