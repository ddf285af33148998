package dev.ville.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayMetricsTest {
    @TempDir
    Path folder;

    /** One row in twenty is of the canary 1.10, which calls everything positive. */
    private Path releases() throws IOException {
        return Files.write(
                folder.resolve("log.csv"),
                Stream.concat(
                                Stream.of("release,prediction,label"),
                                IntStream.range(0, 8000)
                                        .mapToObj(i ->
                                                i % 20 == 0 ? "1.10,1," + i / 20 % 2 : "1.1," + i % 2 + "," + i % 2))
                        .toList());
    }

    private Run replay(Object... flags) throws IOException {
        return Run.of(Stream.concat(
                        Stream.of(
                                "replay",
                                releases(),
                                "--metric=recall=0.8",
                                "--metric=precision=0.8",
                                "--model-version=release"),
                        Stream.of(flags))
                .toArray());
    }

    @Test
    void theGateForAVersionTestsAllOfItsMetrics() throws IOException {
        replay("--gate").succeeded();
        replay("--gate", "--for-version=1.1").succeeded();
        replay("--gate", "--for-version=1.10").failedWith(3, "default (version 1.10 is breached on precision)");
        replay("--for-version=1.2").failedWith(3, "no monitor has the version '1.2'; the nearest is '1.1'");
        replay("--for-version=1.1", "--challenger=x").failedWith(2, "not for both");
    }

    @Test
    void theSummaryHasEachMetricAndEachVersionInTheirOwnUnits() throws IOException {
        assertThat(replay().succeeded().out().replaceAll("\\s+", " "))
                .contains(
                        "default: breached in part; as a whole, certified",
                        "the target is 80%.",
                        "precision certified 4,400 95.45% 95.45% 9",
                        "1.10 breached on precision 400 precision 50% 39.58% to 60.42%",
                        "By precision, each on its own traffic, 1.1 is proven better than 1.10.");
    }

    @Test
    void aMetricsRecordHasItsFiguresInBothUnits() throws IOException {
        JsonNode precision = replay("--format=json")
                .json()
                .get("series")
                .valueStream()
                .filter(series -> series.at("/metric/name").asText().equals("precision") && !series.has("version"))
                .findFirst()
                .orElseThrow();

        assertThat(precision.get("mean").asDouble()).isCloseTo(200 / 4400.0, within(1e-12));
        assertThat(precision.get("threshold").asDouble()).isEqualTo(0.2);
        assertThat(precision.at("/metric/target").asDouble()).isEqualTo(0.8);
        assertThat(precision.at("/metric/lower").asDouble())
                .isEqualTo(1 - precision.get("upper").asDouble());
        assertThat(precision.at("/metric/recent_upper").asDouble())
                .isEqualTo(1 - precision.get("recent_lower").asDouble());
        assertThat(precision.get("excluded").asInt()).isEqualTo(3600);
    }

    /** The expected values are scikit-learn's, on the whole file. */
    @ParameterizedTest
    @CsvSource({
        "hotel_booking_reference_march.csv, is_canceled, y_pred_proba, 0.582090, 0.092920, 0.160258, 0.816036",
        "employment_MA_reference.pq, employed, predicted_probability, 0.868469, 0.800043, 0.832853, 0.903361"
    })
    void realLogsGiveTheUsualFigures(
            String file, String label, String probability, double recall, double precision, double f1, double auc) {
        JsonNode series = Run.of(
                        "replay",
                        PublicData.file("logs/" + file),
                        "--label",
                        label,
                        "--probability",
                        probability,
                        "--metric=recall",
                        "--metric=precision",
                        "--metric=f1",
                        "--metric=auc",
                        "--format=json")
                .json()
                .get("series");

        assertThat(series.valueStream()
                        .limit(3)
                        .mapToDouble(each -> each.at("/metric/value").asDouble())
                        .toArray())
                .containsExactly(new double[] {recall, precision, f1}, within(1e-6));
        assertThat(series.get(3).at("/metric/value").asDouble()).isCloseTo(auc, within(0.005));
    }

    @Test
    void explainTakesTheMetricThatFailsAndSpeaksOfItsLoss() throws IOException {
        Path log = table(
                "shops.csv",
                4000,
                i -> "abc".charAt(i % 3) + "," + (i >= 2000 && i % 3 == 0 ? 1 : i % 2) + "," + i % 2);
        List<Object> command =
                List.of("explain", log, "--metric=recall=0.9", "--metric=precision=0.9", "--format=json");

        JsonNode found = Run.of(command.toArray()).json();
        assertThat(Stream.of("/metric", "/risk", "/slices/0/condition")
                        .map(path -> found.at(path).asText()))
                .containsExactly("precision", "false-discovery rate", "shop = a");
        Run.of(Stream.concat(command.stream(), Stream.of("--for-metric=recall")).toArray())
                .failedWith(2, "no onset");
        Run.of(Stream.concat(command.stream(), Stream.of("--for-metric=f1")).toArray())
                .failedWith(2, "The monitor has 'precision', 'recall'");
    }

    @Test
    void aReplayAgainstAReferenceSaysWhatChangedInEachFormat() throws IOException {
        IntFunction<String> healthy = i -> "abc".charAt(i % 3) + "," + (i % 10 == 0 ? 1 - i % 2 : i % 2) + "," + i % 2;
        Path reference = table("reference.csv", 3000, healthy);
        Path log = table("later.csv", 3000, i -> i % 6 == 1 ? "b,0,1" : healthy.apply(i));
        Path report = folder.resolve("report.html");

        assertThat(Run.of("replay", log, "--reference", reference, "--format=json")
                        .json()
                        .at("/explanation/slices/0/condition")
                        .asText())
                .isEqualTo("shop = b");
        assertThat(Run.of("replay", log, "--reference", reference, "--report", report)
                        .succeeded()
                        .out())
                .contains("What changed", "shop = b");
        assertThat(report).content(UTF_8).contains("shop = b");
        assertThat(Run.of("replay", log, "--format=json", "--report", report)
                        .json()
                        .has("explanation"))
                .isFalse();
    }

    private Path table(String name, int rows, IntFunction<String> row) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(
                                Stream.of("shop,prediction,label"),
                                IntStream.range(0, rows).mapToObj(row))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"2, 2.0, 2.0", "v2, V2, V2", "v2, '', (missing)"})
    void theGateTakesAnotherSpellingForTheSameVersion(String first, String later, String named) throws IOException {
        Path log = table("spelled.csv", 1000, i -> i < 500 ? first + ",1,1" : later + ",0,1");

        Run.of("replay", log, "--threshold=0.15", "--model-version=shop", "--for-version", first)
                .failedWith(3, "version " + named + " is breached");
    }
}
