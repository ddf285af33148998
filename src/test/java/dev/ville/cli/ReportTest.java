package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Browser;
import dev.ville.HostileNames;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.report.Figures;
import dev.ville.report.Notation;
import dev.ville.report.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code replay --report}, as a browser shows it. */
class ReportTest {
    @TempDir
    static Path folder;

    private static Browser browser;

    private Path report;

    @AfterEach
    void noScriptFailedAndNothingWasFetched() {
        if (browser != null && report != null) {
            assertThat(browser.faults).isEmpty();
            assertThat(browser.requests)
                    .allMatch(address -> address.startsWith("data:")
                            || address.startsWith(report.toUri().toString()));
        }
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    private static Path file(List<String> rows) throws IOException {
        return Files.write(Files.createTempFile(folder, "rows", ".jsonl"), rows);
    }

    private Run show(List<String> rows, Object... flags) throws IOException {
        if (browser == null) {
            browser = Browser.start(folder);
        }
        report = Files.createTempFile(folder, "report", ".html");
        Run run = Run.of(Stream.concat(Stream.of("replay", file(rows), "--report", report), Stream.of(flags))
                        .toArray())
                .succeeded();
        browser.open(report.toUri(), 1300);
        return run;
    }

    private static String assumptions() {
        browser.click("#assumptions summary");
        return browser.text("#assumptions");
    }

    private static double box(String selector, String side) {
        return browser.of(selector, "getBBox()." + side).asDouble();
    }

    @Test
    void aDriftIsDrawnWhereItsAlertsSayItWas() throws IOException {
        List<String> rows = new ArrayList<>(Samples.drifting("churn", 9000, 0.05, 5000, 0.4));
        rows.add(2, "not json");
        JsonNode result =
                show(rows, "--threshold=0.15", "--window=1000", "--format=json").json();
        JsonNode last = result.at("/series/0");
        JsonNode breach = result.get("alerts")
                .valueStream()
                .filter(alert -> alert.get("kind").asText().equals("breach"))
                .findFirst()
                .orElseThrow();

        assertThat(browser.text("#summary"))
                .contains("churn", "breached", "is at least", interval(last, "recent_"), interval(last, ""));
        double left = box(".threshold", "x");
        double perSample = box(".threshold", "width") / 9000;
        assertThat(box(".incident[data-kind=breach]", "x"))
                .isCloseTo(left + perSample * breach.get("n").asInt(), within(0.2));
        assertThat(box(".onset", "x"))
                .isCloseTo(left + perSample * breach.get("onset").asInt(), within(0.2));
        double zero = box(".grid", "y");
        double perRisk = (zero - box(".threshold", "y")) / 0.15;
        assertThat(box(".whisker", "y"))
                .isCloseTo(zero - perRisk * last.get("recent_upper").asDouble(), within(0.5));
        assertThat(browser.texts("#incidents .pill")).startsWith("breach", "burn", "spike");
        assertThat(browser.texts("#incidents tbody tr"))
                .hasSize(Collections.frequency(result.get("alerts").findValuesAsText("status"), "firing"))
                .anySatisfy(row -> assertThat(row)
                        .contains("uncertified", "became a breach")
                        .doesNotContain("still firing"))
                .anySatisfy(row -> assertThat(row)
                        .contains(
                                "breach",
                                "still firing",
                                Figures.count(breach.get("n").asLong()),
                                "2026-03-01 13:")
                        .contains(Figures.count(breach.get("onset").asLong())));
        assertThat(browser.text("#input")).contains("1 rejected: malformed", "line 3");
        assertThat(assumptions()).contains("at most 5%", "No loss exceeds 1", "An onset is an estimate");

        browser.hover(".incident[data-kind=breach]");
        browser.awaitText("#tip", "proven range", "breach");
    }

    @Test
    void aBurnLeadsTheSummaryAndHasALaneWhileTheStateIsStillCertified() throws IOException {
        JsonNode result = show(Samples.drifting("churn", 6200, 0.05, 6000, 0.6), "--threshold=0.15", "--format=json")
                .json();
        JsonNode last = result.at("/series/0");
        JsonNode burn = result.get("alerts")
                .valueStream()
                .filter(alert -> alert.get("kind").asText().equals("burn"))
                .findFirst()
                .orElseThrow();

        assertThat(last.get("state").asText()).isEqualTo("certified");
        assertThat(browser.text("#summary"))
                .contains(
                        "churn\nbreached",
                        "Breached since\n" + time(burn.get("time")) + " UTC\nsample "
                                + Figures.count(burn.get("n").asLong()));
        assertThat(browser.texts(".meaning, .reason"))
                .hasSize(2)
                .containsExactlyElementsOf(
                        last.get("reasons").valueStream().map(JsonNode::asText).toList());
        assertThat(browser.text(".tiles"))
                .contains(
                        "at least " + last.get("overspend").asLong(),
                        "allowance 15",
                        time(last.get("recent_from")) + " to ");
        assertThat(box(".incident[data-kind=burn]", "x"))
                .isCloseTo(
                        box(".threshold", "x")
                                + box(".threshold", "width")
                                        / 6200
                                        * burn.get("n").asInt(),
                        within(0.2));
        assertThat(browser.text("#incidents")).contains(time(burn.get("onset_time")));
        assertThat(assumptions()).contains("counts as risk", "widens").doesNotContain("luck taken out");
    }

    private static String time(JsonNode instant) {
        return instant.asText().substring(0, 19).replace('T', ' ');
    }

    @Test
    void holesMakeAMonitorDoubtfulAndAreCounted() throws IOException {
        show(
                IntStream.range(0, 2000)
                        .mapToObj(i -> "{\"label\":1,\"prediction\":" + (i % 2 == 0 ? "1" : "\"NaN\"") + "}")
                        .toList(),
                "--threshold=0.15");
        assertThat(browser.texts("#counts button")).containsExactly("1 doubtful");
        assertThat(browser.text("#summary")).contains("doubtful", "may be as high as", "Left out\n1,000");
        assertThat(browser.texts(".incident[data-kind=doubt]")).hasSize(1);
        assertThat(browser.texts("[data-state=certified]")).isEmpty();
    }

    @Test
    void aChallengerThatWasBetterAndHasFallenOffSaysWhyItIsNotPromotable() throws IOException {
        show(
                IntStream.range(0, 4500)
                        .mapToObj(i -> "{\"label\":1,\"predictions\":{\"champion\":%d,\"next\":%d}}"
                                .formatted(i % 5 == 0 ? 0 : 1, i >= 4000 && i % 2 == 0 ? 0 : 1))
                        .toList(),
                "--threshold=0.3",
                "--window=500");
        assertThat(browser.text("#models"))
                .contains("not promotable", "next is better over the whole epoch, but has not been lately")
                .doesNotContain("proven better");
    }

    @Test
    void theReplaysRemarksAreShown() throws IOException {
        var random = new Random(1);
        show(
                IntStream.range(0, 200)
                        .mapToObj(visit ->
                                Collections.nCopies(50, "{\"loss\":" + (random.nextInt(10) == 0 ? 1 : 0) + "}"))
                        .flatMap(List::stream)
                        .toList(),
                "--threshold=0.12");
        assertThat(browser.text("#remarks")).contains(Wording.RUNS);
    }

    private static String interval(JsonNode record, String prefix) {
        return Notation.PERCENT.interval(
                record.get(prefix + "lower").asDouble(),
                record.get(prefix + "upper").asDouble());
    }

    @Test
    void segmentsChallengersAndLabelCoverageAreShownOnANarrowScreenToo() throws IOException {
        var random = new Random(1);
        List<String> rows = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (int i = 0; i < 8000; i++) {
            boolean bad = i % 8 == 1;
            rows.add("{\"id\":%d,\"country\":\"%s\",\"predictions\":{\"champion\":%d,\"next\":%d}}"
                    .formatted(
                            i,
                            bad ? "BR" : "DE",
                            random.nextDouble() < (bad ? 0.6 : 0.03) ? 0 : 1,
                            random.nextDouble() < 0.02 ? 0 : 1));
            if (i % 4 != 0) {
                labels.add("{\"id\":" + i + ",\"label\":1}");
            }
        }
        JsonNode challenger = show(
                        rows,
                        "--labels",
                        file(labels),
                        "--threshold=0.25",
                        "--window=1000",
                        "--segment-by=country",
                        "--format=json")
                .json()
                .at("/series/0/comparison/challengers/0");
        browser.open(report.toUri(), 360);

        assertThat(browser.text("#summary"))
                .contains(
                        "As a whole it is certified",
                        "Its segment country=BR is breached",
                        "75%",
                        "of 8,000 predictions");
        assertThat(browser.texts("#segments tbody .pill:first-child"))
                .startsWith("breached")
                .endsWith("certified");
        assertThat(challenger.get("upper").asDouble()).isNegative();
        assertThat(browser.text("#models"))
                .contains(
                        "proven better",
                        Notation.PERCENT.differences(
                                challenger.get("lower").asDouble(),
                                challenger.get("upper").asDouble()));
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(360);

        browser.open(report.toUri() + "#verdict=breached&search=Country%3Dde+", 360);
        assertThat(browser.texts(".part")).containsExactly("segment country=DE");
        browser.open(report.toUri() + "#monitor=typo", 360);
        assertThat(browser.text("#summary")).contains("There is no monitor named “typo”");

        browser.open(report.toUri(), 360);
        browser.click("#segments a");
        browser.awaitText("#summary", "› country=BR", "is at least");
        assertThat(browser.text("#incidents")).contains("breach");
        assertThat(browser.texts(".plot .band")).hasSize(1);
    }

    @Test
    void aCertificateIsSaidToBeOfTheRandomisedPredictor() throws IOException {
        JsonNode newest = show(
                        Samples.drifting("churn", 2500, 0.05, 0, 0.05),
                        "--threshold=0.15",
                        "--train",
                        "--train-every=1000",
                        "--format=json")
                .json()
                .at("/series/0/posteriors/0");
        assertThat(browser.text("#posteriors"))
                .contains(
                        Notation.PERCENT.upper(newest.get("certificate").asDouble()),
                        "randomised predictor",
                        "covered samples");
        assertThat(browser.text(".steps")).contains("Posterior 0 is recommended");
        assertThat(browser.text("main")).doesNotContain("KL");
        assertThat(assumptions()).contains("KL", Figures.plain(newest.get("kl").asDouble()) + " for v1");
        assertThat(browser.text(".legend")).contains("randomised predictor", "covered samples");
        assertThat(browser.texts(".plot .version")).containsExactly("v0", "v1");
    }

    @Test
    void clippingAndDeclaredLimitsAreSaid() throws IOException {
        List<String> rows = IntStream.range(0, 100)
                .mapToObj(i -> "{\"prediction\":0,\"label\":" + (i % 10 == 0 ? 3 : 1) + "}")
                .toList();
        show(rows, "--loss=squared", "--clip=4", "--threshold=2");
        assertThat(browser.text("#summary")).contains("clipped at 4: 10 of the losses were larger");
        assertThat(browser.text("#chart h3")).contains("clipped at 4");

        show(rows, "--loss=squared", "--rms-limit=5", "--threshold=2");
        assertThat(assumptions()).contains("root mean square is at most 5");

        show(rows, "--loss=squared");
        assertThat(browser.text("#summary")).contains("no threshold", "at least");
        assertThat(assumptions()).contains("there is no upper end");
    }

    @Test
    void namesStayTextInTheReportAndOnTheTerminal() throws IOException {
        List<String> rows = new ArrayList<>();
        for (String name : HostileNames.ALL) {
            String quoted = HostileNames.quoted(name);
            rows.add("{\"monitor\":" + quoted + ",\"group\":" + quoted + ",\"label\":1,\"predictions\":{\"champion\":1,"
                    + quoted + ":1}}");
        }
        rows.add("{\"monitor\":\"<b>\\u001b[2J\\nforged\",\"label\":1,\"prediction\":1}");
        rows.add("{\"monitor\":\"__proto__\",\"group\":\"\\u001b[2J\\nforged\",\"label\":1,\"prediction\":1}");
        Run run = show(rows, "--threshold=0.5", "--segment-by=group");

        assertThat(run.out() + run.err())
                .contains(HostileNames.ALL)
                .contains("forged")
                .doesNotContain("\u001b", "\nforged");
        assertThat(browser.text("#input")).contains("'<b> [2J forged'");
        List<String> listed = browser.texts("#rows .name");
        assertThat(listed).containsExactlyInAnyOrderElementsOf(HostileNames.ALL);
        for (int place = 0; place < listed.size(); place++) {
            browser.click(".entry:nth-child(" + (place + 1) + ") .row");
            browser.awaitText("h2", listed.get(place));
            assertThat(browser.texts("#models .name")).contains(listed.get(place));
            assertThat(browser.text("#segments")).contains(listed.get(place).replace("\\", "\\\\"));
        }
        assertThat(browser.texts("img, script"))
                .as("the data and the page's script")
                .hasSize(2);
    }

    @Test
    void thousandsOfMonitorsAreListedAndTheWorstAreDrawnInASmallFile() throws IOException {
        Stream<String> healthy =
                IntStream.range(0, 60_000).mapToObj(i -> "{\"monitor\":\"m" + i % 3000 + "\",\"loss\":0}");
        Stream<String> recovered =
                IntStream.range(0, 400).mapToObj(i -> "{\"monitor\":\"zed\",\"loss\":" + (i < 50 ? 1 : 0) + "}");
        show(Stream.concat(healthy, recovered).toList(), "--threshold=0.5", "--window=100");

        assertThat(Files.size(report)).isLessThan(2_000_000);
        assertThat(browser.text(".entry:first-child")).contains("zed", "certified", "1 breach in all");
        assertThat(browser.text("#summary")).contains("Earlier in the data: 1 breach");
        assertThat(browser.text("#incidents")).contains("The breach is over");
        assertThat(browser.text("#more")).contains("50 of 3,001");
        browser.type("#search", "M999");
        browser.awaitText("#rows", "m999");
        browser.awaitText("#summary", "m999 has no chart in this report");
    }

    /** Recall is 0.9 throughout. Precision is 0.9 under the first version, and 0.5 under the second. */
    private static List<String> twoReleases(String first, String second) {
        return IntStream.range(0, 4000)
                .mapToObj(i -> {
                    boolean positive = i % 2 == 0;
                    boolean rare = i % 20 < 2;
                    boolean flagged = (positive || i >= 2000) ? !rare : rare;
                    return "{\"release\":%s,\"country\":\"BR\",\"label\":%d,\"probability\":%s}"
                            .formatted(
                                    HostileNames.quoted(i < 2000 ? first : second),
                                    positive ? 1 : 0,
                                    flagged ? 0.9 : 0.1);
                })
                .toList();
    }

    @Test
    void eachMetricOfEachVersionHasAViewInItsOwnUnits() throws IOException {
        String old = HostileNames.ALL.get(1);
        String next = HostileNames.ALL.get(4);
        JsonNode precision = show(
                        twoReleases(old, next),
                        "--metric=recall=0.7",
                        "--metric=precision=0.7",
                        "--metric=auc",
                        "--model-version=release",
                        "--segment-by=country",
                        "--window=1000",
                        "--format=json")
                .json()
                .get("series")
                .valueStream()
                .filter(each -> each.path("version").asText().equals(next))
                .map(each -> each.get("metric"))
                .filter(metric -> metric.get("name").asText().equals("precision"))
                .findFirst()
                .orElseThrow();
        assertThat(browser.text("#summary"))
                .contains("The verdict is that of precision", "the recall, which is certified", "observed 90% in")
                .contains("Breached too: segment country=BR, version " + next);
        assertThat(browser.texts("#metrics td:nth-child(2)")).containsExactly("certified", "breached", "no target");
        assertThat(browser.text("#metrics")).contains("against the last 1,024 negatives");
        assertThat(browser.texts(".incident")).as("recall has had none").isEmpty();
        assertThat(browser.text("#segments")).contains("by precision");
        assertThat(browser.texts("#versions tbody tr"))
                .satisfiesExactly(
                        row -> assertThat(row)
                                .contains(
                                        "by precision: " + interval(precision, "recent_"),
                                        "worse than " + old + " in precision")
                                .doesNotContain("in recall"),
                        row -> assertThat(row).contains("certified", "better than " + next + " in precision"));

        browser.click("#versions a");
        browser.awaitText("h2", "version " + next);
        browser.click("#metrics tr:nth-child(2) a");
        browser.awaitText("h2", "version " + next + " › precision");
        browser.open(browser.evaluate("location.href").asText(), 360);
        assertThat(browser.text(".tiles")).contains(interval(precision, "recent_"), "observed 50% in", "70%\nor more");
        assertThat(browser.text("#summary")).contains("its precision is proven worse than that of " + old);
        assertThat(browser.text("#incidents")).contains("The precision has fallen below the target 70%");
        assertThat(browser.text(".threshold-label")).isEqualTo("target 70%");
        // The top of the chart is 1, and it is 8 pixels down.
        double perUnit = (box(".threshold", "y") - 8) / 0.3;
        assertThat(box(".whisker", "y"))
                .isCloseTo(8 + perUnit * (1 - precision.get("recent_upper").asDouble()), within(0.5))
                .isGreaterThan(box(".threshold", "y"));
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(360);

        browser.open(report.toUri() + "#monitor=default&segment=country%3DBR&metric=recall", 1300);
        assertThat(browser.text("#chart h3")).contains("recall");
        assertThat(browser.texts("#metrics a")).containsExactly("recall", "precision", "AUC");
    }

    @Test
    void aMetricsClipIsInUnitsOfItsLoss() throws IOException {
        Path configuration =
                Files.writeString(folder.resolve("rmse.yaml"), "defaults: {metrics: {rmse: {target: 1.5, clip: 4}}}");
        show(
                IntStream.range(0, 100)
                        .mapToObj(i -> "{\"prediction\":0,\"label\":" + (i % 4 == 0 ? 3 : 0) + "}")
                        .toList(),
                "--config",
                configuration);
        assertThat(browser.text("#summary"))
                .contains("The squared loss is clipped at 4: 25 of", "RMSE (clipped at 2)", "observed 1 in");
        assertThat(browser.text(".legend")).contains("above it is worse");
    }

    @Test
    void anOutlookIsAnEstimateBeforeAnyLabelAndIsDrawnAndAuditedAfter() throws IOException {
        List<String> rows = new ArrayList<>(List.of("{\"monitor\":\"other\",\"label\":1,\"probability\":1}"));
        IntStream.range(0, 600).forEach(i -> rows.add("{\"id\":" + i + ",\"probability\":0.7}"));
        show(rows, "--threshold=0.2", "--window=500", "--outlook");
        assertThat(browser.text(".outlook"))
                .contains("an estimate of the error rate\n30%", "No label has yet shown how far off it is");
        assertThat(browser.text("#incidents")).contains("outlook", "before any measured sample", "still firing");
        assertThat(browser.texts(".plot")).isEmpty();

        // All forecasts are fixed before the first label, and all labels belie them.
        show(
                IntStream.range(0, 1200)
                        .mapToObj(i -> i < 600
                                ? "{\"id\":" + i + ",\"probability\":0.7}"
                                : "{\"id\":" + (i - 600) + ",\"label\":0}")
                        .toList(),
                "--metric=accuracy=0.8",
                "--window=500",
                "--outlook");
        assertThat(browser.text(".outlook"))
                .contains("an estimate of the accuracy\n70%proven off", "do not rely on it");
        assertThat(browser.texts(".incident[data-kind=outlook]")).hasSize(1);
        assertThat(box(".plot .estimate", "y")).isCloseTo(8 + (box(".threshold", "y") - 8) * 0.3 / 0.2, within(0.5));
    }

    @Test
    void hundredsOfVersionsLeaveTheFileSmallAndAnOldBreachInSight() throws IOException {
        show(
                IntStream.range(0, 30_000)
                        .mapToObj(i -> "{\"release\":\"v%d\",\"label\":1,\"prediction\":%d}"
                                .formatted(i / 100, i / 100 == 7 ? 0 : 1))
                        .toList(),
                "--metric=accuracy=0.8",
                "--metric=recall=0.8",
                "--model-version=release",
                "--window=100");
        assertThat(Files.size(report)).isLessThan(1_000_000);
        assertThat(browser.texts("#versions td:first-child")).hasSize(100).startsWith("v7", "v299", "v298");
        assertThat(browser.text("#versions")).contains("100 of 300");
        browser.click("#versions a");
        browser.awaitText("#summary .heading", "version v7\nbreached");
    }

    @Test
    void aReportThatCannotBeWrittenIsRefusedBeforeAnyRowIsRead() throws IOException {
        Path rows = file(List.of("not json", "{\"loss\":0}"));
        for (Path path : List.of(folder.resolve("absent/report.html"), folder, rows.resolve("report.html"), rows)) {
            Run run = Run.of("replay", rows, "--report", path);
            run.failedWith(2, "cannot write the report to " + path);
            assertThat(run.err()).hasLineCount(1);
        }
        assertThat(rows).content().startsWith("not json");
    }

    @Test
    void aReplayThatFailsLeavesTheOldReportAndMakesNoNewOne() throws IOException {
        Path rows = file(List.of("not json"));
        Path old = Files.writeString(folder.resolve("old.html"), "old");
        Run.of("replay", rows, "--report", old).failedWith(2, "no row was usable");
        Run.of("replay", rows, "--report", folder.resolve("new.html")).failedWith(2, "no row was usable");
        assertThat(old).hasContent("old");
        assertThat(folder.resolve("new.html")).doesNotExist();
    }
}
