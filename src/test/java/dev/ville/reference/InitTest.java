package dev.ville.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.Simulation;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.codec.Json;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Role;
import dev.ville.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitTest {
    private Logs logs;
    private Path healthy;

    @BeforeEach
    void writeAHealthyLog(@TempDir Path folder) {
        logs = new Logs(folder);
        healthy = logs.regular("healthy.csv", 2000, 5);
    }

    private static double upper(Path file) {
        return Run.of("replay", file, "--format", "json")
                .json()
                .at("/series/0/upper")
                .asDouble();
    }

    @Test
    void theThresholdIsTheUpperBoundAndTheToleranceAndTheWindowIsThatOfPlan() {
        Run init = Logs.init(healthy);
        SeriesSettings series = logs.loaded(init).defaults().settings().series();
        assertThat(series.threshold()).isCloseTo(1.1 * upper(healthy), within(5e-5));
        assertThat(series.allowance()).isCloseTo(100 * series.threshold(), within(1e-9));
        assertThat(series.window())
                .isEqualTo(
                        new Plan(series, series.threshold(), 0.2).steadyWindow().orElseThrow());
        assertThat(Logs.unwrapped(init.out()))
                .contains("2,000 samples the error rate was 0.2,", "It was never breached. It ends certified");
        assertThat(init.err()).isEmpty();
        assertThat(logs.monitor(healthy, "--tolerance", 0.5).settings().series().threshold())
                .isCloseTo(1.5 * upper(healthy), within(5e-5));
        Logs.init(healthy, "--tolerance", 10).failedWith(2, "such as 0.1 for 10%");
    }

    @Test
    void aBurstInTheReferenceRaisesTheAllowanceToTwiceItsOverspend() {
        Path file = logs.random("burst.csv", 4000, number -> number >= 2000 && number < 2060 ? 1 : 0.15);
        Run init = Logs.init(file);
        List<JsonNode> records = Run.of("replay", file, "--config", logs.saved(init), "--format", "jsonl")
                .lines();
        double largest = records.stream()
                .mapToDouble(record -> record.get("overspend").asDouble())
                .max()
                .orElseThrow();
        SeriesSettings series = logs.loaded(init).defaults().settings().series();
        assertThat(series.allowance()).isGreaterThan(100 * series.threshold()).isBetween(2 * largest, 2.002 * largest);
        assertThat(records).noneMatch(record -> record.get("burn").asBoolean());
    }

    @Test
    void everyFlagIsKeptAndTheOutputLoads() {
        Run init = Logs.init(
                healthy,
                "--threshold",
                0.3,
                "--window",
                500,
                "--allowance",
                7,
                "--delta",
                0.01,
                "--stale-after",
                "3h",
                "--null-values",
                "x,y",
                "--bootstrap-servers",
                "127.0.0.1:1",
                "--monitor",
                "no");
        Configuration configuration = logs.loaded(init);
        MonitorConfiguration monitor = configuration.monitors().get("no");
        assertThat(monitor.settings().series())
                .isEqualTo(new SeriesSettings(new LossRange.Binary(), 0.3, 0.01, 500, false, 7.0));
        assertThat(monitor.given().byName())
                .containsEntry("stale-after", Duration.ofHours(3))
                .containsEntry("null-values", List.of("x", "y"));
        assertThat(configuration.kafka()).containsEntry("bootstrap.servers", "127.0.0.1:1");
        Run.of("replay", healthy, "--config", logs.saved(init), "--gate").succeeded();
        assertThat(Run.of("check", "--config", logs.saved(Logs.init(healthy)), healthy)
                        .succeeded()
                        .out())
                .contains("zero-one loss 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a: b #c",
                "null",
                "~",
                "'\"\\",
                "*x &y !z",
                "<<",
                "- é😀",
                "a\u2028threshold: 0.9",
                "a\u0085b\ufffe",
                "x\nthreshold: 0.9"
            })
    void usersTextStaysText(String name) {
        String monitor = name.replaceAll("\\p{Cc}", "_");
        String lines = IntStream.range(0, 400)
                .mapToObj(number -> Json.MAPPER
                                .createObjectNode()
                                .put("monitor", monitor)
                                .put("prediction", number % 2)
                                .put(name, number % 5 == 0 ? 1 - number % 2 : number % 2)
                        + "\n")
                .collect(Collectors.joining());
        Configuration configuration = logs.loaded(Logs.init(logs.file("a\n#b: c.jsonl", lines)));
        assertThat(configuration.monitors()).containsOnlyKeys(monitor);
        assertThat(configuration.monitor(monitor).fields().named()).containsEntry(Role.LABEL, name);
        assertThat(configuration.monitor(monitor).settings().series().threshold())
                .isLessThan(0.35);
    }

    @Test
    void aNameThatWouldBeReadAsAVariableIsRefused() {
        Path file = logs.table(
                "dollar.csv", "n,prediction,${PATH}", 1000, (number, random) -> Logs.pair(random, number % 5 == 0));
        Logs.init(file).failedWith(2, "cannot hold '${PATH}'");
        Logs.init(healthy, "--champion", "${PATH}").failedWith(2, "cannot hold '${PATH}'");
    }

    @Test
    void aGivenConfigurationIsKeptWithoutItsSecrets() {
        Path given = logs.file("given.yaml", """
                kafka:
                  bootstrap.servers: 127.0.0.1:1
                  sasl.jaas.config: password="hunter2"
                  ssl.key.password: ${PATH}
                schema-registry: {url: "http://me:hunter3@127.0.0.1:1", user-info: "${PATH}"}
                monitors:
                  churn: {topic: scores, delta: 0.01, segment-by: [prediction]}
                """);
        Run init = Logs.init(healthy, "--config", given);
        assertThat(init.out() + init.err()).doesNotContain("hunter", System.getenv("PATH"));
        assertThat(init.err()).contains("'kafka: sasl.jaas.config', 'schema-registry: url'");
        Configuration configuration = logs.loaded(init);
        assertThat(configuration.kafka())
                .isEqualTo(Map.of("bootstrap.servers", "127.0.0.1:1", "ssl.key.password", System.getenv("PATH")));
        assertThat(configuration.monitor("churn").topic()).isEqualTo("scores");
        assertThat(configuration.monitor("churn").settings().segmentBy()).containsExactly("prediction");
        assertThat(configuration.monitor("churn").settings().series().threshold())
                .isGreaterThan(1.1 * upper(healthy));
    }

    @Test
    void onlyAnUnchangedOutputIsReplaced() throws IOException {
        Path output = logs.folder().resolve("ville.yaml");
        assertThat(Logs.init(healthy, "--output", output).succeeded().out()).isEmpty();
        Logs.init(healthy, "--output", output, "--window", 700).succeeded();
        String edited = Files.readString(output).replace("window: 700", "window: 800");
        Files.writeString(output, edited);
        Logs.init(healthy, "--output", output).failedWith(2, "not an unchanged output of init");
        assertThat(output).hasContent(edited);

        long size = Files.size(healthy);
        Logs.init("--output", healthy, healthy).failedWith(2, "not an unchanged output of init");
        assertThat(healthy).hasSize(size);
        Logs.init(healthy, "--output", logs.folder().resolve("no/ville.yaml"))
                .failedWith(2, "its folder does not exist");
    }

    @Test
    void eachMonitorGetsASectionOfItsOwn() {
        Path file = logs.table(
                "two.csv",
                "n,monitor,prediction,label",
                4000,
                (number, random) -> number % 2 == 0
                        ? "churn," + Logs.pair(random, number % 10 == 0)
                        : "price," + (100.5 + number) + "," + (100.5 + number + random.nextDouble(-10, 10)));
        Configuration configuration = logs.loaded(Logs.init(file));
        assertThat(configuration.monitor("churn").settings().series().threshold())
                .isCloseTo(1.1 * upper(healthy), within(5e-5));
        assertThat(configuration.monitor("price").settings().loss().name()).isEqualTo("absolute");
        assertThat(configuration.monitor("price").settings().series().threshold())
                .isBetween(5.5, 6.5);
        assertThat(configuration.defaults().settings().series().threshold()).isNull();

        Logs.init(logs.table("ids.csv", "monitor,prediction,label", 300, (number, random) -> "1,1"))
                .failedWith(2, "more than 200 monitors");
    }

    private static int rowsAskedFor(Run refused, String words) {
        refused.failedWith(2, words);
        Matcher rows = Pattern.compile("(?:about|at least) ([\\d,]+) rows").matcher(refused.err());
        assertThat(rows.find()).as(refused.err()).isTrue();
        return Integer.parseInt(rows.group(1).replace(",", ""));
    }

    @ParameterizedTest
    @CsvSource({"20,2", "60,5", "100,10"})
    void aSmallReferenceIsToldHowManyRowsAreEnough(int rows, int period) {
        int enough = rowsAskedFor(Logs.init(logs.regular("small.csv", rows, period)), "too small");
        Logs.init(logs.regular("enough.csv", enough, period)).succeeded();
        Logs.init(logs.regular("half.csv", enough / 2, period)).failedWith(2, "too small");
    }

    @Test
    void thoseRowsAreEnoughWhenTheErrorsComeByChance() {
        int enough = rowsAskedFor(Logs.init(logs.regular("small.csv", 60, 5)), "too small");
        for (int seed = 0; seed < Simulation.size(3, 200); seed++) {
            Logs.init(logs.random("drawn-" + seed + ".csv", enough, number -> 0.2))
                    .succeeded();
        }
    }

    @Test
    void thoseRowsAreEnoughForARateAndForQuantitiesToo() {
        Logs.Rows rarePositives = (number, random) -> number % 10 > 0 ? "0,0" : number % 50 == 0 ? "0,1" : "1,1";
        int forRate = rowsAskedFor(
                Logs.init(logs.table("a.csv", "n,prediction,label", 500, rarePositives), "--loss", "miss-rate"),
                "over 50 samples");
        Logs.init(logs.table("b.csv", "n,prediction,label", forRate, rarePositives), "--loss", "miss-rate")
                .succeeded();

        Logs.Rows prices = (number, random) -> (number + 0.5) + "," + (number + 0.5 + number % 10);
        int forPrices = rowsAskedFor(Logs.init(logs.table("c.csv", "n,prediction,label", 20, prices)), "too small");
        Logs.init(logs.table("d.csv", "n,prediction,label", forPrices, prices)).succeeded();
    }

    @Test
    void aReferenceWithoutErrorsGivesNoThreshold() {
        Path perfect = logs.regular("perfect.csv", 500, 1000);
        assertThat(rowsAskedFor(Logs.init(perfect), "no error at all")).isGreaterThan(500);
        assertThat(Logs.init(perfect, "--threshold", 0.05).succeeded().err()).contains("no error at all");
    }

    @Test
    void holesAreToldAndManyAreRefused() {
        IntFunction<Path> withHoles = period -> logs.table(
                "holes.csv",
                "n,prediction,label",
                2000,
                (number, random) -> number % period == 1 ? "NaN,1" : Logs.pair(random, number % 5 == 0));
        Run few = Logs.init(withHoles.apply(50)).succeeded();
        assertThat(List.of(few.err(), Logs.unwrapped(few.out())))
                .allMatch(text -> text.contains("has holes: 40 of its 2,000 rows"));
        Logs.init(withHoles.apply(5)).failedWith(2, "too many holes: 400 of its 2,000 rows");
    }

    @Test
    void labelsThatCountAsTheirWorstCaseDoNotLoosenTheThreshold() {
        Path file = logs.table(
                "open.csv",
                "id,prediction,label",
                2000,
                (number, random) -> number % 3 == 1 ? "1," : Logs.pair(random, number % 5 == 0));
        Logs.init(file, "--missing", "worst-case").failedWith(2, "lacks 667 labels");
        assertThat(Logs.init(file).succeeded().err()).contains("667 predictions had no label");
    }

    @Test
    void misreadClassesAreRefusedAndRowsOutOfOrderAreTold() {
        Path misread = logs.table(
                "misread.csv",
                "n,prediction,label",
                2000,
                (number, random) -> number % 2 + (number % 2 == 0 ? ",0" : ",yes"));
        Logs.init(misread).failedWith(2, "looks misread", "yes");
        Path backward = logs.table(
                "backward.csv",
                "n,time,prediction,label",
                2000,
                (number, random) -> Instant.parse("2026-01-01T00:00:00Z").minusSeconds(3600L * number) + ","
                        + Logs.pair(random, number % 5 == 0));
        assertThat(Logs.init(backward, "--window", 500).succeeded().err()).contains("--sort");
        assertThat(Logs.init(backward, "--window", 500, "--sort").succeeded().err())
                .isEmpty();
    }

    @Test
    void aDriftWithinTheReferenceIsTold() {
        Run init = Logs.init(logs.random("drift.csv", 4000, number -> number < 2000 ? 0.05 : 0.3))
                .succeeded();
        assertThat(List.of(init.err(), Logs.unwrapped(init.out())))
                .allMatch(text -> text.contains("not steady") && text.contains("too lax"));
        assertThat(Logs.init(logs.random("steady.csv", 4000, number -> 0.175))
                        .succeeded()
                        .err())
                .isEmpty();
    }

    @Test
    void aFewFaultyValuesThatMakeMostOfTheLossAreTold() {
        Path file = logs.table(
                "faults.csv",
                "n,prediction,label",
                4000,
                (number, random) -> "10.5," + (number % 40 == 0 ? 99_999 : random.nextDouble(20)));
        assertThat(Logs.init(file).succeeded().err()).contains("A few large losses");
    }
}
