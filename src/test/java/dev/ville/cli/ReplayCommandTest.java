package dev.ville.cli;

import static dev.ville.JsonAssertions.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import dev.ville.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandTest {
    @TempDir
    Path folder;

    private Path drifting;

    @BeforeEach
    void writeSamples() throws IOException {
        drifting = Files.write(folder.resolve("drift.jsonl"), Samples.drifting("churn", 6000, 0.05, 3000, 0.5));
    }

    private Path file(String contents) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ".csv"), contents);
    }

    @Test
    void theSummaryGivesTheStateTheBoundsAndTheAlerts() {
        Run run = Run.of("replay", drifting, "--threshold=0.15", "--gate", "--progress");
        assertThat(run.out())
                .contains("churn: breached", "lifetime   6,000", "spike firing", "6,000 rows: 6,000 measured");
        run.failedWith(3, "The gate is closed: churn (breached)", "100%");
        Run.of("replay", drifting, "--threshold=0.6", "--gate").succeeded();
    }

    @Test
    void jsonlHasARecordForEverySampleAndJsonHasTheLast() {
        List<JsonNode> all =
                Run.of("replay", drifting, "--threshold=0.15", "--format=jsonl").lines();
        JsonNode end =
                Run.of("replay", drifting, "--threshold=0.15", "--format=json").json();
        assertThat(all).hasSize(6000);
        assertThat(end.get("series")).hasSize(1);
        assertHolds("series", end.at("/series/0"), all.get(5999));
        assertThat(all.get(0).fieldNames())
                .toIterable()
                .contains(
                        "monitor",
                        "epoch",
                        "segment",
                        "time",
                        "n",
                        "loss",
                        "mean",
                        "lower",
                        "upper",
                        "recent_n",
                        "recent_mean",
                        "recent_lower",
                        "recent_upper",
                        "quadratic_variation",
                        "predictable_variation",
                        "variation_upper",
                        "threshold",
                        "state",
                        "spike",
                        "posteriors");
        assertThat(end.at("/alerts/0").fieldNames())
                .toIterable()
                .contains(
                        "monitor",
                        "segment",
                        "kind",
                        "status",
                        "incident",
                        "n",
                        "time",
                        "onset",
                        "recent_lower",
                        "message");
        assertThat(Run.of("replay", drifting, "--threshold=0.15", "--format=jsonl", "--every=2500")
                        .lines())
                .containsExactly(all.get(2499), all.get(4999));
    }

    @Test
    void withoutAThresholdThereAreBoundsAndNoState() {
        JsonNode end = Run.of("replay", drifting, "--format=json").json();
        assertThat(end.at("/series/0/upper").isNumber()).isTrue();
        assertThat(end.at("/series/0/state").isNull()).isTrue();
        assertThat(end.get("alerts")).isEmpty();
    }

    @Test
    void flagsWinOverTheFilesDefaultsAndAMonitorsOwnKeysOverBoth() throws IOException {
        Path configuration = file("defaults: {threshold: 0.1, window: 100}\nmonitors: {churn: {window: 200}}");
        JsonNode end = Run.of(
                        "replay",
                        drifting,
                        "--config",
                        configuration,
                        "--threshold=0.3",
                        "--window=300",
                        "--format=json")
                .json();
        assertThat(end.at("/series/0/threshold").asDouble()).isEqualTo(0.3);
        assertThat(end.at("/series/0/recent_n").asInt()).isEqualTo(200);
    }

    @Test
    void trainingInStepAddsPosteriorsAndLeavesTheServedModelsNumbersAlone() {
        JsonNode plain =
                Run.of("replay", drifting, "--threshold=0.15", "--format=json").json();
        JsonNode trained = Run.of("replay", drifting, "--threshold=0.15", "--format=json", "--train")
                .json();
        assertThat(trained.at("/series/0/posteriors/0/certificate").asDouble()).isBetween(0.0, 0.15);
        assertThat(trained.at("/series/0/posteriors/0/deployed_upper").asDouble())
                .isBetween(0.0, 0.15);
        for (String field : List.of("n", "recent_upper", "state")) {
            assertThat(trained.at("/series/0/" + field)).isEqualTo(plain.at("/series/0/" + field));
        }
    }

    @Test
    void rejectedRowsAreReportedByLineAndChangeNothing() throws IOException {
        Path rows = file("probability,label\n0.9,1\n1.2,1\n0.3,NA\n0.2\n0,1\n");
        Run run = Run.of("replay", rows, "--loss=log", "--format=json");
        assertThat(run.err()).contains("line 3: probability is '1.2'", "line 5: the row has 1 cells");
        assertThat(run.json().at("/series/0/n").asInt()).isEqualTo(2);
        assertThat(run.json().at("/series/0/clipped").asInt()).isEqualTo(1);
        assertThat(run.json().get("rejected").asInt()).isEqualTo(2);
        assertThat(run.json().get("unlabelled").asInt()).isEqualTo(1);
        assertThat(Run.of("replay", rows, "--loss=log").out()).contains("clipped at 6.908");
        Run.of("replay", rows, "--loss=log", "--strict").failedWith(2, "2 rejected");
    }

    @Test
    void aUsersMistakeGetsOneMessageThatNamesTheMend() throws IOException {
        Path rows = file("y_pred,is_canceled\n1,1\n");
        Run.of("replay", rows).failedWith(2, "--label", "'is_canceled'");
        Run.of("replay", rows, "--label=is_cancelled").failedWith(2, "Did you mean 'is_canceled'?");
        Run.of("replay", rows, "--label=is_canceled", "--loss=brier").failedWith(2, "--probability");
        Run.of("replay", rows, "--threshold=1.5").failedWith(2, "--threshold", "below the largest loss");
        Run.of("replay", rows, "--treshold=0.1").failedWith(2, "--threshold");
        Run.of("replay", folder.resolve("absent.csv")).failedWith(2, "there is no file");
        Run.of("replay", Files.createDirectory(folder.resolve("empty"))).failedWith(2, "holds no file of samples");
        Run.of().failedWith(2, "replay");
    }

    @Test
    void theHotelLogEndsCertifiedAndIsNeverBreached() {
        String log = PublicData.file("logs/hotel_booking_reference_march.csv");
        JsonNode end = Run.of("replay", log, "--label=is_canceled", "--threshold=0.2", "--format=json")
                .json();
        assertThat(end.at("/series/0/state").asText()).isEqualTo("certified");
        assertThat(end.at("/series/0/mean").asDouble()).isCloseTo(0.1692, within(5e-5));
        assertThat(end.get("alerts").findValuesAsText("kind")).contains("spike").doesNotContain("breach");
    }

    @Test
    void aJobIsTrainedThoughItsSamplesWereReleasedInABurst() throws IOException {
        var rows = new StringBuilder("id,x,prediction,label\n0,1,1,\n");
        IntStream.range(1, 1100)
                .forEach(id -> rows.append(id + "," + (id % 7 - 3) + ",1," + (id % 7 > 3 ? 1 : 0) + "\n"));

        Run run = Run.of(
                "replay", file(rows.toString()), "--train", "--train-every=500", "--order=prediction", "--format=json");

        assertThat(run.err()).doesNotContain("skipped");
        assertThat(run.json().at("/series/0/posteriors/0/version").asInt()).isEqualTo(1);
    }

    @Test
    void aPosteriorSaysThatMaxLossClipsIt() throws IOException {
        var rows = new StringBuilder("x,prediction,label\n");
        IntStream.range(0, 600).forEach(row -> rows.append(row % 7 + "," + row % 7 + "," + row % 7 + "\n"));
        Object[] args = {
            "replay",
            file(rows.toString()),
            "--train",
            "--train-every=500",
            "--loss=squared",
            "--max-loss=4",
            "--format=text"
        };

        assertThat(Run.of(args).succeeded().out().replaceAll("\\s+", " ")).contains("about losses clipped at 4");
        args[args.length - 1] = "--format=json";
        assertThat(Run.of(args).json().at("/series/0/posteriors/0/clip").asDouble())
                .isEqualTo(4);
    }

    @Test
    void aModelThatIsProvenBadBeforeABreachMayBeCalledIsSaidToBe() throws IOException {
        String out = Run.of("replay", file("loss\n" + "0\n1\n".repeat(100)), "--threshold=0.2", "--allowance=1000")
                .succeeded()
                .out();

        assertThat(out.replaceAll("\\s+", " "))
                .contains("warming_up", "at least 35.28%, above the threshold 20%", "A breach waits")
                .doesNotContain("too few");
    }
}
