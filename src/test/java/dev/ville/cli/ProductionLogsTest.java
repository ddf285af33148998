package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.State;
import dev.ville.replay.ScratchStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as production leaves them: labels apart, several models, odd values, envelopes. */
class ProductionLogsTest {
    @TempDir
    Path folder;

    private Path file(String contents) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ""), contents.replace('\'', '"'));
    }

    private static List<String> losses(Object... args) {
        return Run.of(Stream.concat(Stream.of("replay", "--format=jsonl"), Stream.of(args))
                        .toArray())
                .lines()
                .stream()
                .map(record -> record.get("loss").asText())
                .toList();
    }

    @Test
    void twoFilesJoinInTheOrderOfThePredictions() throws IOException {
        Path predictions = file(
                "key,time,prediction\na,2020-01-01,1\nb,2020-01-02,2\nc,2020-06-01,3\nd,2020-06-02,4\nb,2020-01-02,9\n");
        Path labels = file("key;truth\nd;0\nz;0\nc;NA\nb;0\na;0\na;5\n");
        List<Object> flags =
                List.of(predictions, "--labels", labels, "--id=key", "--label=truth", "--loss=absolute", "--clip=10");
        Function<String, Object[]> with =
                flag -> Stream.concat(flags.stream(), Stream.of(flag)).toArray();

        assertThat(losses(with.apply("--strict")))
                .as("a label with no time is never late")
                .containsExactly("1.0", "2.0", "4.0");
        assertThat(losses(with.apply("--missing-label=1"))).containsExactly("1.0", "2.0", "2.0", "4.0");
        assertThat(losses(with.apply("--missing=worst-case"))).containsExactly("1.0", "2.0", "null", "4.0");
        JsonNode end = Run.of(Stream.concat(Stream.of("replay"), Stream.of(with.apply("--format=json")))
                        .toArray())
                .json();
        assertThat(Stream.of(
                                "/duplicates",
                                "/corrections",
                                "/unlabelled",
                                "/labels/0/unmatched",
                                "/labels/0/label_coverage")
                        .map(at -> end.at(at).asDouble()))
                .containsExactly(2.0, 1.0, 1.0, 1.0, 0.75);
        Run.of("replay", predictions, "--labels", labels, "--label=truth").failedWith(2, "--id", "'key'");
        Run.of("replay", predictions, "--labels", file("key,label\nq,1\n"), "--id=key")
                .failedWith(2, "no label has the id of a prediction");
    }

    @Test
    void aLogWhoseLabelsStoppedIsStaleAndSaysHowLateTheyWere() throws IOException {
        var predictions = new StringBuilder("id,time,prediction\n");
        var labels = new StringBuilder("id,time,label\n");
        for (long hour = 0; hour < 400; hour++) {
            predictions.append(hour + "," + (1_600_000_000 + 3600 * hour) + ",1\n");
            labels.append(hour < 200 ? hour + "," + (1_600_000_000 + 3600 * (hour + 5)) + ",1\n" : "");
        }
        Run run = Run.of(
                "replay",
                file(predictions.toString()),
                "--labels",
                file(labels.toString()),
                "--threshold=0.5",
                "--gate");

        run.failedWith(3, "default (stale)");
        assertThat(run.out()).contains("50% of 400 predictions got a label, after 5 hours on average");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'prediction': 1, 'label': '1'} {'prediction': 1.0, 'label': true}    | zero-one | 0.0 0.0
            {'prediction': '007', 'label': '7'} {'prediction': 7, 'label': 'new'} | zero-one | 1.0 1.0
            {'prediction': 'caf\u00e9', 'label': 'cafe\u0301'}                    | zero-one | 0.0
            {'prediction': 1, 'label': ''} {'prediction': 1, 'label': NaN} {'prediction': 1, 'label': null} {'prediction': 1, 'label': 0} | zero-one | 1.0
            {'probability': 0.5, 'label': 1} {'probability': 0.49, 'label': 1}    | zero-one | 0.0 1.0
            {'probability_a': 0.5, 'probability_b': 0.5, 'probability_c': 0, 'label': 'a'} | brier | 0.25
            {'probability': 0, 'label': 1} {'probability': 1, 'label': 1}         | log      | 6.907755278982137 0.0
            {'features': [1, 2], 'loss': 1} {'features': [1], 'loss': 2} {'loss': -1} {'loss': 1e999} | given | 1.0 2.0
            """)
    void valuesMeanWhatTheyShould(String rows, String loss, String expected) throws IOException {
        assertThat(String.join(" ", losses(file(rows.replace("} {", "}\n{")), "--loss=" + loss)))
                .isEqualTo(expected);
    }

    @Test
    void predictionsAndLabelsThatShareNoClassGetAWarning() throws IOException {
        Path rows = file("prediction,label\nyes,Y\nno,N\n");

        assertThat(Run.of("replay", rows).out())
                .contains("Warning: The predictions ('no', 'yes') and the labels ('N', 'Y') share no class");
        assertThat(Run.of("replay", rows, "--format=json").succeeded().err()).contains("share no class");
    }

    @Test
    void aRateWithNoPositivesYetIsUndecided() throws IOException {
        Run run = Run.of("replay", file("prediction,label\n0,0\n1,0\n"), "--loss=miss-rate", "--threshold=0.1");

        assertThat(run.succeeded().out()).contains("warming_up", "undecided", "2 outside the loss's condition");
    }

    @Test
    void theGateOpensOnlyForAChallengerThatIsProvenBetter() throws IOException {
        Path rows = file("old,new,same,label\n" + "0,1,0,1\n1,1,1,1\n".repeat(200));
        String models = "--predictions=old,new,same";

        assertThat(Run.of("replay", rows, models, "--challenger=new")
                        .succeeded()
                        .out())
                .containsPattern("new +400 +0% .*better")
                .contains("(champion)", "the best so far, new,");
        Run.of("replay", rows, models, "--gate", "--challenger=same").failedWith(3, "same is undecided");
        Run.of("replay", rows, models, "--champion=new", "--challenger=old").failedWith(3, "old is worse");
        Run.of("replay", rows, models, "--challenger=nwe").failedWith(3, "no monitor has the challenger 'nwe'");
    }

    @Test
    void anUnboundedLossGetsSuggestedLimitsThatWork() throws IOException {
        Path rows = file("loss\n" + "1\n3\n".repeat(1000) + "100\n");
        JsonNode suggestion =
                Run.of("replay", rows, "--loss=given", "--format=json").json().at("/suggestions/0");

        assertThat(suggestion.get("clip").asDouble()).isBetween(3.0, 3.1);
        assertThat(suggestion.get("rms_limit").asDouble()).isEqualTo(4.8);
        assertThat(Run.of("replay", rows, "--loss=given").out()).contains("--clip", "4.8");
        assertThat(Run.of("replay", rows, "--loss=given", "--rms-limit=4.8", "--format=json")
                        .json()
                        .at("/series/0/upper")
                        .asDouble())
                .isBetween(2.0, 3.0);
    }

    @Test
    void aDumpedTopicReadsAsTheTopicDoes() throws IOException {
        String change =
                "{'schema': null, 'payload': {'op': '%s', 'source': {'connector': 'mysql'}, 'after': {'id': %s, 'prediction': 1, 'label': 0}}}\n";
        Path dump = file(String.format(change.repeat(4), "c", 1, "r", 1, "d", 1, "c", 2) + "null\n");
        JsonNode end = Run.of("replay", dump, "--format=json", "--strict").json();

        assertThat(Stream.of("/series/0/n", "/duplicates", "/ignored")
                        .map(at -> end.at(at).asInt()))
                .containsExactly(2, 1, 2);
    }

    @Test
    void idsThatOutgrowTheHeapAreStillFound() {
        try (var store = new ScratchStore()) {
            Map<String, byte[]> expected = new HashMap<>();
            var random = new SplittableRandom(1);
            for (int step = 0; step < 1_000_000; step++) {
                String key = "é" + random.nextInt(600_000);
                byte[] value = new byte[step % 100_000 == 0 ? 900_000 : random.nextInt(20)];
                random.nextBytes(value);
                if (step % 10 == 1) {
                    store.delete(key);
                    expected.remove(key);
                } else {
                    store.put(key, value);
                    expected.put(key, value);
                }
            }

            assertThat(IntStream.range(0, 600_000)
                            .mapToObj(key -> "é" + key)
                            .filter(key -> !Arrays.equals(store.get(key), expected.get(key))))
                    .isEmpty();
        }
    }

    @Test
    void checkShowsHowRowsAreReadAndNoSecret() throws IOException {
        Path configuration = file(
                "kafka: {sasl.jaas.config: hunter2}\nschema-registry: {url: 'http://127.0.0.1:1', user-info: 'a:hunter2'}\nmonitors: {fraud: {labels: {topic: truth, wait: 30d}}}");
        Run run = Run.of(
                "check",
                "--config",
                configuration,
                "--records=3",
                file("id,y_pred_proba,label\na,0.9,0\nb,0.9,\nc,7,1\nd,1,1\n"));

        assertThat(run.succeeded().out())
                .contains(
                        "truth, wait 30 days",
                        "line 2 → fraud: id 'a', probability '0.9', label '0'",
                        "zero-one loss 1",
                        "waits for its label",
                        "line 4 is rejected (invalid_value)")
                .doesNotContain("hunter2", "line 5");
        Run.of("check", file("score,label\n1,1\n")).failedWith(2, "none of the first records");
    }

    @Test
    void aPlanAgreesWithTheKnownDelaysAndItsWindowKeepsAModelCertified() {
        JsonNode plan = Run.of("plan", "--risk=0.1", "--threshold=0.12", "--rise-to=0.2", "--format=json")
                .json();
        // The medians of 10,001 streams whose rise comes later are 450 and 2,152.
        assertThat(plan.at("/spike/median").asInt()).isBetween(400, 500);
        assertThat(plan.at("/breach/median").asInt()).isBetween(2050, 2300);

        var series = new RiskSeries(new SeriesSettings(
                new LossRange.Binary(), 0.12, 0.05, plan.get("steady_window").asInt(), false));
        var random = new SplittableRandom(2);
        long uncertified = 0;
        while (series.n() < 2_000_000) {
            series.add(random.nextDouble() < 0.1 ? 1 : 0);
            uncertified += series.state() == State.UNCERTIFIED ? 1 : 0;
        }
        assertThat(uncertified).isLessThan(20_000);
        Run.of("plan", "--risk=0.2", "--threshold=0.1").failedWith(2, "No number of labels");
    }

    @Test
    void theHotelAnalysisLogIsBreachedAtEightThousand() {
        JsonNode end = Run.of(
                        "replay",
                        PublicData.file("logs/hotel_booking_analysis_march.csv"),
                        "--labels",
                        PublicData.file("logs/hotel_booking_gt_march.csv"),
                        "--id=Index",
                        "--label=is_canceled",
                        "--threshold=0.2",
                        "--format=json")
                .json();

        assertThat(end.get("alerts"))
                .filteredOn(alert -> alert.get("kind").asText().equals("breach"))
                .extracting(alert -> alert.get("n").asInt())
                .containsExactly(8000);
        assertThat(end.at("/series/0/mean").asDouble()).isCloseTo(0.2291, within(5e-5));
    }

    @Test
    void theEmploymentAnalysisLogIsNeverBreached() {
        JsonNode end = Run.of(
                        "replay",
                        PublicData.file("logs/employment_MA_analysis.pq"),
                        "--labels",
                        PublicData.file("logs/employment_MA_analysis_target.pq"),
                        "--label=employed",
                        "--threshold=0.25",
                        "--format=json")
                .json();

        assertThat(end.get("alerts").findValuesAsText("kind")).doesNotContain("breach");
        assertThat(end.at("/series/0/mean").asDouble()).isCloseTo(0.1724, within(5e-5));
    }
}
