package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
    private static final long START = 1_772_366_400L;

    @TempDir
    Path folder;

    private Path file(String name, String header, int rows, IntFunction<String> row) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(
                                Stream.ofNullable(header),
                                IntStream.range(0, rows).mapToObj(row))
                        .toList());
    }

    /** From row 1,000 on, the model is nearly always wrong for shop s1. */
    private static boolean wrong(int i) {
        return i % 23 == 0 || (i >= 1000 && i % 3 == 1 && i % 10 > 0);
    }

    private static String sample(int i) {
        return "s" + i % 3 + "," + (wrong(i) ? 1 - i % 2 : i % 2) + "," + i % 2;
    }

    private Path log() throws IOException {
        return file("log.csv", "time,shop,prediction,label", 1600, i -> (START + i) + "," + sample(i));
    }

    private static Run run(String command, Object flags, Object... more) {
        return Run.of(Stream.of(Stream.of(command), Stream.of(flags.toString().split(" ", -1)), Stream.of(more))
                .flatMap(each -> each)
                .toArray());
    }

    private static JsonNode explain(Object flags, Object... more) {
        return run("explain", flags + " --format=json", more).json();
    }

    private static List<String> conditions(JsonNode result) {
        return result.get("slices").findValuesAsText("condition");
    }

    @Test
    void theSamplesFromTheLastOnsetOnAreComparedWithThoseBefore() throws IOException {
        long onset =
                run("replay", "--threshold=0.1 --format=json", log()).json().get("alerts").findValues("onset").stream()
                        .mapToLong(JsonNode::asLong)
                        .max()
                        .orElseThrow();

        JsonNode result = explain("--threshold=0.1", log());

        assertThat(result.at("/before/n").asLong()).isEqualTo(onset - 1);
        assertThat(result.at("/after/n").asLong()).isEqualTo(1601 - onset);
        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(result.at("/slices/0").fieldNames())
                .toIterable()
                .contains("field", "part", "share_before", "share_after", "risk_before", "risk_after");
        assertThat(run("explain", "--threshold=0.1", log()).succeeded().out())
                .containsPattern("shop = s1 .* 33% → 33% ");
    }

    @Test
    void aBurstInALongLogIsFoundWithoutAThresholdAndEndsWithItsIncident() throws IOException {
        Path log = file("long.csv", "shop,prediction,label", 12_000, i -> sample(i >= 5000 && i < 5600 ? i : i % 990));

        JsonNode result = explain("--window=500", log);

        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(result.at("/before/n").asInt()).isBetween(4900, 5100);
        assertThat(result.at("/after/n").asInt()).isBetween(500, 2000);
    }

    @Test
    void numbersAndTimesMarkTheSameStretch() throws IOException {
        JsonNode byNumber = explain("--from=1,001 --to=1400", log());

        assertThat(byNumber.at("/after/name").asText()).isEqualTo("samples 1,001 to 1,400");
        assertThat(explain("--from=" + Instant.ofEpochSecond(START + 1000) + " --to=" + (START + 1399), log()))
                .isEqualTo(byNumber);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--wait=1h", "--wait=1h --missing-label=0", "--wait=1h --loss=miss-rate", "--loss=log --clip=1"})
    void theSamplesAreThoseThatReplayCounts(String flags) throws IOException {
        // Some predictions come twice, the second time from another shop. Some labels are late, repeated or absent.
        Path predictions = file("p.csv", "id,time,shop,probability", 1700, row -> {
            int i = row % 1600;
            return i + "," + (START + i) + "," + (row < 1600 ? "s" + i % 3 : "again") + ","
                    + (wrong(i) == (i % 2 == 0) ? 0.9 : 0.1);
        });
        Path labels = file("l.csv", "id,time,label", 1650, row -> {
            int i = 1599 - row % 1600;
            return (i % 11 == 0 ? "lost" + row : i) + "," + (START + i + (i % 7 == 0 ? 90_000 : 60)) + ","
                    + (i + row / 1600) % 2;
        });
        String input = flags + " --labels=" + labels;
        List<JsonNode> counted =
                run("replay", input + " --format=jsonl", predictions).lines();
        Predicate<JsonNode> early =
                record -> Instant.parse(record.get("time").asText()).getEpochSecond() < START + 1000;
        Predicate<JsonNode> inShop =
                record -> (Instant.parse(record.get("time").asText()).getEpochSecond() - START) % 3 == 1;
        Function<Predicate<JsonNode>, DoubleSummaryStatistics> losses = which -> counted.stream()
                .filter(which)
                .mapToDouble(record -> record.get("loss").asDouble())
                .summaryStatistics();

        JsonNode result = explain(input + " --from=" + (START + 1000), predictions);

        assertThat(result.at("/before/n").asLong())
                .isEqualTo(losses.apply(early).getCount());
        assertThat(result.at("/after/n").asLong())
                .isEqualTo(losses.apply(early.negate()).getCount());
        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(result.at("/slices/0/risk_before").asDouble())
                .isCloseTo(losses.apply(early.and(inShop)).getAverage(), within(1e-12));
        assertThat(result.at("/slices/0/risk_after").asDouble())
                .isCloseTo(losses.apply(early.negate().and(inShop)).getAverage(), within(1e-12));
    }

    @Test
    void worstCasesKeepTheirNumbersAndAreInNoSlice() throws IOException {
        Path log =
                file("gaps.csv", "id,shop,prediction,label", 1600, i -> i + "," + (i % 10 == 5 ? "s0,1," : sample(i)));

        JsonNode result = explain("--missing=worst-case --order=prediction --from=1001", log);

        assertThat(List.of(result.at("/before/n").asInt(), result.at("/after/n").asInt()))
                .containsExactly(900, 540);
        assertThat(result.get("notes").toString()).contains("160 predictions that the bounds count as the worst case");
    }

    @Test
    void idsTimesAndTheLabelAreNeverNamed() throws IOException {
        var random = new Random(1);
        Path log = file(
                "wide.csv",
                "seq,trace,orderId,day,seen_at,year,target,is_correct,store_id,lead_time,shop,prediction,truth",
                1600,
                i -> String.join(
                        ",",
                        "" + (i + random.nextInt(20)),
                        new UUID(random.nextLong(), i).toString(),
                        "" + (random.nextInt(1 << 20) + (wrong(i) ? 1 << 20 : 0)),
                        "2026-03-0" + (1 + i / 300),
                        "" + (START + random.nextInt(1000) + (wrong(i) ? 1000 : 0)),
                        "" + (i < 1200 ? 2025 : 2026),
                        "" + i % 2,
                        "" + !wrong(i),
                        "" + (100 + i % 3),
                        "" + (i % 3 == 1 ? 300 : random.nextInt(200)),
                        sample(i)));

        JsonNode result = explain("--label=truth --from=1001 --ignore=shop", log);

        assertThat(conditions(result)).containsExactlyInAnyOrder("store_id = 101", "lead_time = 300");
        assertThat(result.get("shifts")).isEmpty();
        assertThat(result.get("notes").valueStream().map(JsonNode::asText))
                .contains(
                        "Left out as --ignore asks: 'shop'.",
                        "Left out as the label or the loss: 'target', 'is_correct'.",
                        "Left out as ids: 'trace', 'orderId'.",
                        "Left out as times or serial numbers: 'seq', 'day', 'seen_at', 'year'.");
    }

    @Test
    void aLabelAmongTheFeaturesIsNotOneOfThem() throws IOException {
        Path log = file(
                "nested.jsonl",
                null,
                1600,
                i -> "{\"prediction\":0,\"row\":0,\"data\":{\"y\":" + (wrong(i) ? 1 : 0) + ",\"user\":{\"shop\":\"s"
                        + i % 3 + "\"}}}");

        assertThat(conditions(explain("--label=/data/y --features=data --from=1001", log)))
                .containsExactly("user.shop = s1");
    }

    @Test
    void aFeatureThatCannotBeReadLosesNoSample() throws IOException {
        Path log = file(
                "broken.csv",
                "features,shop,prediction,label",
                1600,
                i -> (i % 7 == 0 ? "[1;" : "[1]") + "," + sample(i));

        JsonNode result = explain("--from=1001", log);

        assertThat(result.at("/before/n").asInt() + result.at("/after/n").asInt())
                .isEqualTo(1600);
        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(result.get("notes").toString()).contains("Some values of 'features' could not be read");
    }

    @Test
    void aSegmentsFieldIsOneFeatureAndSpelledAsItsSegments() throws IOException {
        Path log = file(
                "regions.csv", "Region,prediction,label", 1600, i -> sample(i).replace("s1", "NA"));

        assertThat(conditions(explain("--segment-by=region --from=1001", log))).containsExactly("Region = NA");
    }

    @Test
    void aResponseHasTheFeaturesOfItsRequestWhicheverComesFirst() throws IOException {
        String event =
                "{\"specversion\":\"1.0\",\"source\":\"m\",\"id\":\"r%d\",\"type\":\"org.kubeflow.serving.inference.%s\",\"data\":%s}";
        Path log = file("events.jsonl", null, 3200, row -> {
            int i = row / 2;
            return (row + i / 2) % 2 == 0
                    ? event.formatted(i, "request", "{\"instances\":[{\"shop\":\"s" + i % 3 + "\"}]}")
                    : event.formatted(i, "response", "{\"predictions\":[" + (wrong(i) ? 1 : 0) + "]}");
        });
        Path labels = file("labels.csv", "id,label", 1600, i -> "r" + i + ",0");

        JsonNode result = explain("--from=1001 --labels=" + labels, log);

        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(result.at("/slices/0/share_after").asDouble()).isEqualTo(200.0 / 600);
    }

    @Test
    void aReferenceWithItsOwnLabelsIsBefore() throws IOException {
        Path reference =
                file("reference.csv", "id,shop,prediction", 900, i -> i + ",s" + i % 3 + "," + (wrong(i) ? 1 : 0));
        Path labels = file("labels.csv", "id,label", 900, i -> i + ",0");
        String flags = "--reference=" + reference + " --reference-labels=" + labels;

        JsonNode result = explain(flags, log());

        assertThat(result.at("/before/n").asInt()).isEqualTo(900);
        assertThat(conditions(result)).containsExactly("shop = s1");
        assertThat(explain(flags + " --to=900", log()).get("finding").asText()).isEqualTo("no_rise");
        run("explain", "--reference=" + reference, log())
                .failedWith(2, "in the reference, no column has a usual name of the label", "--reference-labels");
    }

    @Test
    void samplesWithoutFeaturesAreSaidToHaveNone() throws IOException {
        Path log = file("bare.csv", "loss", 1600, i -> wrong(i) ? "1" : "0");

        assertThat(run("explain", "--from=1001", log).succeeded().out()).contains("rose from", "no feature");
    }

    @Test
    void usersTextCannotBreakALineOrSteerTheTerminal() throws IOException {
        Path log = file(
                "hostile.jsonl",
                null,
                1600,
                i -> "{\"loss\":" + (wrong(i) ? 1 : 0) + ",\"a\\nb\":\""
                        + (i % 3 == 1 ? "x\\u001b[2J\\u202e" : "s" + i % 3) + "\"}");

        assertThat(run("explain", "--from=1001", log).succeeded().out()).contains("'a b' = 'x\ufffd[2J\ufffd'");
    }

    @Test
    void oneOfSeveralMonitorsMustBeChosen() throws IOException {
        Path log = file(
                "two.csv",
                "monitor,shop,prediction,label",
                3200,
                i -> i % 2 == 0 ? "calm," + sample(i % 990) : "bad," + sample(i / 2));

        run("explain", "--threshold=0.1", log).failedWith(2, "2 monitors", "'bad', 'calm'");
        assertThat(explain("--from=1001 --monitor=bad", log).get("slices"))
                .isEqualTo(explain("--from=1001", log()).get("slices"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --threshold=0.9            | no onset to explain
            --threshold=0.001          | too high from the first sample on
            --from=2000                | The monitor counted 1,600 samples
            --from=1200 --to=1100      | leaves no labelled sample
            --from=1                   | no labelled sample precedes --from 1
            --from=0                   | numbered from 1
            --from=soon                | a sample's number, or a time
            --to=5                     | --to needs --from
            --from=5 --ignore=shoq     | Did you mean 'shop'?
            --reference=absent.csv     | absent.csv
            --reference-labels=l.csv   | needs a --reference
            """)
    void whatCannotBeExplainedGetsItsCause(String flags, String cause) throws IOException {
        run("explain", flags, log()).failedWith(2, cause);
    }

    @Test
    void withNoFileALiveMonitorMustBeNamedAndMarkedByTime() {
        Run.of("explain").failedWith(2, "name a live monitor with --monitor");
        Run.of("explain", "--monitor=churn", "--from=5").failedWith(2, "--from must be a time");
    }

    @Test
    void portugalIsBehindTheHotelLogsRise() {
        JsonNode result = explain(
                "--id=Index --label=is_canceled",
                PublicData.file("logs/hotel_booking_analysis_march.csv"),
                "--labels=" + PublicData.file("logs/hotel_booking_gt_march.csv"),
                "--reference=" + PublicData.file("logs/hotel_booking_reference_march.csv"));

        assertThat(conditions(result)).startsWith("country = PRT");
        // From pandas, for the samples from 5,950 on.
        assertThat(result.at("/slices/0/part").asDouble()).isCloseTo(0.7279293417490733, within(1e-10));
        assertThat(result.at("/slices/0/share_after").asDouble()).isCloseTo(0.3493839719678987, within(1e-12));
    }

    @Test
    void theYoungInGroupQuartersAreBehindTheEmploymentLogsBurst() {
        JsonNode result = explain(
                "--label=employed",
                PublicData.file("logs/employment_MA_analysis.pq"),
                "--labels=" + PublicData.file("logs/employment_MA_analysis_target.pq"),
                "--reference=" + PublicData.file("logs/employment_MA_reference.pq"));

        assertThat(conditions(result)).startsWith("AGEP ≤ 25", "RELP = 17");
        assertThat(result.findValuesAsText("field")).doesNotContain("year", "id", "employed");
    }
}
