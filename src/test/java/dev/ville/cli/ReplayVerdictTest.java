package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a replay lets through its gate. */
class ReplayVerdictTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    @TempDir
    Path folder;

    private Path file(String header, int rows, IntFunction<String> row) throws IOException {
        Stream<String> lines = IntStream.range(0, rows).mapToObj(row).filter(Objects::nonNull);
        return Files.write(
                Files.createTempFile(folder, "rows", ".csv"),
                Stream.concat(Stream.of(header), lines).toList());
    }

    private static Run replay(Object... args) {
        return Run.of(Stream.concat(Stream.of("replay", "--threshold=0.15", "--window=1000"), Stream.of(args))
                .toArray());
    }

    /** A hundred predictions a day. */
    private static Instant time(int i) {
        return START.plusSeconds(864L * i);
    }

    @ParameterizedTest
    @CsvSource({"NaN, --id=id", "NaN, --wait=1d", "'', --wait=1d", "'', --missing-label=1"})
    void halfThePredictionsAreMissing(String failure, String flag) throws IOException {
        Path rows = file("id,prediction,label", 6000, i -> i + "," + (i % 2 == 0 ? 1 : failure) + ",1");

        Run gated = replay(rows, flag, "--gate");

        gated.failedWith(3, "default (doubtful)");
        assertThat(gated.out())
                .contains("default: doubtful since sample", "3,000 rejected")
                .doesNotContain("100%");
        replay(rows, flag, "--strict").failedWith(2, "3,000 rejected");
    }

    @Test
    void theCoverageCountsPredictionsThatCouldNotBeUsed() throws IOException {
        Path predictions = file("id,prediction", 4000, i -> i + "," + (i % 2 == 0 ? "1" : "NaN"));
        Path labels = file("id,label", 4000, i -> i + ",1");

        assertThat(replay(predictions, labels).out())
                .contains("doubtful", "50% of 4,000 predictions were usable and got a label");
        assertThat(replay(predictions, "--labels", labels, "--format=json")
                        .json()
                        .at("/labels/0/label_coverage")
                        .asDouble())
                .isEqualTo(0.5);
    }

    @Test
    void aLineThatCannotBeReadMayBeAnyMonitors() throws IOException {
        Path rows = file(
                "monitor,prediction,label",
                6000,
                i -> List.of("a,1,1", "b,1,1", "a,0,too,long").get(i % 3));

        replay(rows, "--gate").failedWith(3, "a (doubtful), b (doubtful)");
    }

    @Test
    void aMonitorWhoseRowsAreAllRejectedClosesTheGate() throws IOException {
        Path rows = file("monitor,time,prediction,label", 4000, i -> i % 2 == 0 ? "a,2025-01-01,1,1" : "b,soon,0,1");

        replay(rows, "--gate").failedWith(3, "closed: b (warming_up).");
    }

    @Test
    void aBatchThatCannotBeReadIsAsManyHolesAsItsNeighboursHaveRows() throws IOException {
        String batch = "[" + String.join(",", Collections.nCopies(100, "{\"loss\":0}")) + "]";
        Path rows = Files.writeString(
                folder.resolve("batches.jsonl"), "{\"loss\":0}\n" + (batch + "\n[{\"loss\":\n").repeat(30));

        replay(rows, "--gate").failedWith(3, "doubtful");
    }

    @Test
    void labelsThatCannotBeReadMayBeOfAnyPrediction() throws IOException {
        Path predictions = file("id,prediction", 6000, i -> i + ",1");
        Path labels = file("id,label", 6000, i -> i + (i % 4 == 0 ? ",0,disputed" : ",1"));

        Path strays = file("id,label", 6000, i -> i + (i % 30 == 0 ? ",0,disputed" : ",1"));

        replay(predictions, "--labels", labels, "--gate").failedWith(3, "doubtful");
        replay(predictions, "--labels", strays, "--gate").succeeded();
    }

    @Test
    void labelsThatFindNoPredictionPutDefaultLabelsInDoubt() throws IOException {
        Path predictions = file("id,prediction", 3000, i -> i + ",0");
        Path labels = file("id,label", 3000, i -> i % 5 < 2 ? "order-" + i + ",1" : null);

        Run run = replay(predictions, "--labels", labels, "--missing-label=0", "--gate");

        run.failedWith(3, "doubtful");
        assertThat(run.out()).contains("Most labels have found no prediction: 1,200 have not");
    }

    @Test
    void defaultLabelsKeepTheirPlaces() throws IOException {
        Path rows = file("id,prediction,label", 6000, i -> i + ",0," + (i % 5 < 2 ? "1" : ""));

        JsonNode series =
                replay(rows, "--missing-label=0", "--format=json").json().at("/series/0");

        assertThat(series.get("recent_mean").asDouble()).isEqualTo(0.4);
    }

    @Test
    void predictionsWhoseLabelsAreStillToComeArePending() throws IOException {
        Path predictions = file("id,time,prediction", 10_000, i -> i + "," + time(i) + "," + i % 2);
        IntFunction<Integer> truth = i -> i % 11 == 0 ? 1 - i % 2 : i % 2;
        Path timed = file("id,time,label", 7000, i -> i + "," + time(i + 3000) + "," + truth.apply(i));
        Path misdated =
                file("id,time,label", 7000, i -> i + "," + time(i == 100 ? 20_000 : i + 3000) + "," + truth.apply(i));
        Path untimed = file("id,label", 7000, i -> i + "," + truth.apply(i));
        List<Object> common = List.of(predictions, "--wait=30d", "--missing-label=0", "--format=json", "--labels");
        Function<List<Object>, JsonNode> run = more ->
                replay(Stream.concat(common.stream(), more.stream()).toArray()).json();

        for (JsonNode result : List.of(run.apply(List.of(timed)), run.apply(List.of(untimed, "--as-of", time(9999))))) {
            assertThat(result.get("pending").asLong()).isEqualTo(3000);
            assertThat(result.at("/series/0/mean").asDouble()).isEqualTo(637 / 7000.0);
            assertThat(result.get("warnings")).isEmpty();
        }
        assertThat(run.apply(List.of(misdated)).get("pending").asLong()).isEqualTo(3000);
        assertThat(run.apply(List.of(untimed)).at("/warnings/0").asText())
                .contains("3,000 predictions had no label", "--as-of");
        replay(predictions, "--as-of=soon").failedWith(2, "--as-of is 'soon'");
    }

    @Test
    void chargebacksThatAreInAlreadyWaitWithThePendingPredictions() throws IOException {
        Path predictions = file("id,time,prediction", 10_000, i -> i + "," + time(i) + "," + (i % 20 == 0 ? 1 : 0));
        Path chargebacks = file("id,time,label", 10_000, i -> i % 10 == 0 ? i + "," + time(i) + ",1" : null);

        JsonNode result = replay(
                        predictions, "--labels", chargebacks, "--wait=30d", "--missing-label=0", "--format=json")
                .json();

        assertThat(result.at("/series/0/verdict").asText()).isEqualTo("certified");
        assertThat(result.at("/series/0/mean").asDouble()).isBetween(0.049, 0.051);
    }

    @Test
    void lossesThatComeInRunsGetARemarkAndAnOutageDoesNot() throws IOException {
        var random = new Random(1);
        int[] visits = random.ints(400, 0, 10).toArray();
        Path runs = file("loss", 20_000, i -> visits[i / 50] == 0 ? "1" : "0");
        Path outage = file("loss", 20_000, i -> i > 17_250 || random.nextInt(100) == 0 ? "1" : "0");

        assertThat(replay(runs).out().replaceAll("\\s+", " ")).contains("come in runs", "--allowance", "--id");
        assertThat(replay(outage).out()).doesNotContain("runs");
    }

    @Test
    void aChallengerThatHasFallenOffIsNotPromoted() throws IOException {
        Path rows = file(
                "old,new,label",
                26_000,
                i -> (i % 5 == 0 ? "0," : "1,") + (i % 20 < (i < 20_000 ? 1 : 9) ? "0,1" : "1,1"));

        replay(rows, "--predictions=old,new", "--challenger=new")
                .failedWith(3, "new is better over the whole epoch, but has not been lately");
    }
}
