package dev.ville.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.codec.Json;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.Sender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The whole path from a sample to a page, on the Compose file's commands and configuration. */
@DisabledOnOs(OS.WINDOWS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ComposeIT {
    /** Monitors with all that the demo's configuration leaves out. */
    private static final String SHOP =
            "  shop: {loss: zero-one, threshold: 0.6, metrics: {recall: 0.65, precision: 0.5},"
                    + " segment-by: [tier], outlook: true, fields: {model-version: release}}\n"
                    + "  tuned: {loss: zero-one, metrics: {recall: 0.5}, trainer: {every: 400}}\n";

    private static final boolean ALERTING =
            Program.isInstalled("prometheus") && Program.isInstalled(Program.ALERTMANAGER);
    private static final Map<String, Program> RUNNING = new HashMap<>();
    private static final List<JsonNode> PAGES = new CopyOnWriteArrayList<>();

    @TempDir
    static Path folder;

    private static HttpServer webhook;
    private static Compose compose;
    private static Images images;
    private static EmbeddedBroker kafka;

    @BeforeAll
    static void upAndDrift() throws Exception {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            try (exchange) {
                if (exchange.getRequestURI().getPath().equals("/page")) {
                    Json.MAPPER
                            .readTree(exchange.getRequestBody())
                            .get("alerts")
                            .forEach(PAGES::add);
                }
                exchange.sendResponseHeaders(200, -1);
            }
        });
        webhook.start();
        compose = new Compose(
                folder,
                file -> file.replace("# webhook_configs", "webhook_configs")
                        .replace("\nmonitors:\n", "\nmonitors:\n" + SHOP)
                        .replace(
                                "https://example.com",
                                "http://127.0.0.1:" + webhook.getAddress().getPort())
                        .replaceAll("((scrape|evaluation|group)_interval|group_wait): \\w+", "$1: 1s"));
        images = new Images(folder);
        kafka = compose.startKafka();
        for (String service : List.of("monitor", "trainer")) {
            RUNNING.put(service, images.start(compose.image(service), compose.command(service), Map.of()));
        }
        if (ALERTING) {
            start("prometheus", "prometheus");
            start("alertmanager", Program.ALERTMANAGER);
        }
        RUNNING.forEach((service, program) -> program.awaitOk(compose.healthCheck(service)));
        try (var demo = images.start(compose.image("demo"), demo(14_000), Map.of())) {
            sendWhatTheDemoLacks();
            sendToTuned(400);
            assertThat(demo.exitStatus()).as(demo.log()).isZero();
        }
        RUNNING.get("monitor")
                .awaiting()
                .untilAsserted(() -> assertThat(scrape("monitor"))
                        .contains(
                                "ville_samples_total{monitor=\"demo\"} 14000.0",
                                "ville_posterior_certificate{age=\"0\",monitor=\"demo\"}",
                                "ville_posterior_certificate{age=\"0\",monitor=\"tuned\"}",
                                "ville_samples_total{monitor=\"late\"} 200.0",
                                "ville_samples_total{monitor=\"plain\"} 1.0",
                                "ville_samples_total{monitor=\"shop\"} 1000.0",
                                "ville_rejected_total{monitor=\"late\""));
    }

    private static void start(String service, String program) throws IOException {
        var builder = new ProcessBuilder(program);
        builder.command().addAll(compose.command(service));
        RUNNING.put(service, new Program(folder, builder));
    }

    /** The stream starts well each time, and drifts after 10,000 samples. */
    private static List<String> demo(int samples) throws IOException {
        return Stream.concat(
                        compose.command("demo").stream().filter(flag -> !flag.startsWith("--rate")),
                        Stream.of("--rate=0", "--samples=" + samples))
                .toList();
    }

    /**
     * A new monitor with a challenger, late labels and a bad record, and a plain one. Both are still warming up. And the shop,
     * whose second release gets every positive wrong and most negatives too.
     */
    private static void sendWhatTheDemoLacks() throws IOException {
        List<String> rows = new ArrayList<>(List.of("{\"monitor\": \"plain\", \"prediction\": 1, \"label\": 1}"));
        long now = Instant.now().getEpochSecond();
        for (int id = 0; id < 200; id++) {
            String start = "{\"monitor\": \"late\", \"id\": " + id + ", \"time\": ";
            rows.add(start + (now - 60) + ", \"predictions\": {\"champion\": 1, \"challenger\": " + id % 2 + "}}");
            rows.add(start + now + ", \"label\": " + (id % 8 == 0 ? 0 : 1) + "}");
        }
        for (int i = 0; i < 1000; i++) {
            boolean wrong = i >= 500 && i % 10 > 0;
            rows.add("{\"monitor\": \"shop\", \"tier\": \"a\", \"release\": \"v" + (1 + i / 500) + "\", \"label\": "
                    + i % 2 + ", \"probability\": " + ((i % 2 == 1) == wrong ? 0.1 : 0.9) + "}");
        }
        rows.add("not JSON");
        send("late", rows);
    }

    private static void sendToTuned(int samples) throws IOException {
        send(
                "tuned",
                IntStream.range(0, samples)
                        .mapToObj(i -> "{\"features\": [%1$d], \"prediction\": %1$d, \"label\": %1$d}".formatted(i % 2))
                        .toList());
    }

    private static void send(String key, List<String> rows) throws IOException {
        try (var cluster = Cluster.connect(
                        Configurations.of("kafka: {bootstrap.servers: '" + compose.moved("127.0.0.1:9092") + "'}"));
                var sender = new Sender(cluster)) {
            rows.forEach(row -> sender.send("ville.samples", key, row.getBytes(UTF_8)));
        }
    }

    @AfterAll
    static void down() throws InterruptedException {
        for (Program program : RUNNING.values()) {
            program.close();
        }
        if (kafka != null) {
            kafka.close();
        }
        webhook.stop(0);
    }

    private static String scrape(String service) throws IOException, InterruptedException {
        return Program.get(compose.healthCheck(service).replace("/health/ready", "/metrics"))
                .body();
    }

    @Test
    void aSpikeIsATicketAndTheBreachMutesIt() {
        assumeTrue(ALERTING, "Prometheus and Alertmanager are not installed");
        String spikes = compose.moved("http://alertmanager:9093")
                + "/api/v2/alerts?filter=alertname%3DVilleSpike&filter=monitor%3Ddemo";
        RUNNING.get("alertmanager").awaiting().untilAsserted(() -> {
            JsonNode spike = Run.parse(Program.get(spikes).body()).path(0);
            assertThat(spike.at("/receivers/0/name").asText()).isEqualTo("ticket");
            assertThat(spike.at("/status/inhibitedBy")).isNotEmpty();
        });
    }

    @Test
    void theFleetsTableRanksABreachedModelAboveThoseThatWarmUp() {
        assumeTrue(ALERTING, "Prometheus and Alertmanager are not installed");
        JsonNode table = Documents.tree("grafana/dashboards/fleet.json").findParent("transformations");
        assertThat(table.at("/options/sortBy/0"))
                .isEqualTo(Run.parse("{\"displayName\": \"Verdict\", \"desc\": true}"));
        assertThat(table.findPath("Value #A").asText()).isEqualTo("Verdict");
        JsonNode names = table.at("/fieldConfig/overrides/0/properties/0/value/0/options");
        String ranked = "sort_desc(" + table.at("/targets/0/expr").asText() + ")";
        RUNNING.get("prometheus")
                .awaiting()
                .untilAsserted(() -> assertThat(values(ranked, ".+"))
                        .extracting(value -> names.at("/" + value + "/text").asText())
                        .containsExactly("breached", "breached", "warming up", "warming up", "certified"));
    }

    /** Last, because it ends the drift. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aDriftPagesWithItsFiguresAndARunbookAndThenResolves() throws Exception {
        assumeTrue(ALERTING, "Prometheus and Alertmanager are not installed");
        JsonNode page = RUNNING.get("alertmanager")
                .awaiting()
                .until(() -> pages("firing"), found -> !found.isEmpty())
                .get(0);
        // The breach pages only if no scrape fell between it and the burn.
        String name = page.at("/labels/alertname").asText();
        assertThat(name).isIn("VilleBurning", "VilleBreached");
        assertThat(page.at("/annotations/summary").asText())
                .matches(
                        name.equals("VilleBurning")
                                ? "demo has run above its threshold of 0.15 for long enough to use up its allowance of 15."
                                        + " Its recent mean loss is 0\\.\\d+\\."
                                : "demo is proven worse than its threshold of 0.15. Its recent mean loss is 0\\.\\d+,"
                                        + " and its true risk at least 0\\.\\d+\\.");
        assertThat(Program.get(page.at("/annotations/runbook_url").asText()).body())
                .contains("## " + name);

        Run.of(demo(7000).toArray()).succeeded();
        // The notice of the end also lists the breach that was muted.
        RUNNING.get("alertmanager")
                .awaiting()
                .untilAsserted(() -> assertThat(pages("resolved"))
                        .anyMatch(each -> each.get("fingerprint").equals(page.get("fingerprint"))));
        assertThat(pages("firing"))
                .as("one incident is one page")
                .allMatch(each -> each.get("fingerprint").equals(page.get("fingerprint")));
        assertThat(PAGES)
                .as("the models that are warming up paged nobody")
                .allMatch(each -> each.at("/labels/monitor").asText().matches("demo|shop"));
    }

    @Test
    void aMetricAndAVersionPageInTheMetricsOwnUnits() {
        assumeTrue(ALERTING, "Prometheus and Alertmanager are not installed");
        for (String name : List.of("shop", "shop \\(tier=a\\)", "shop \\(version v2\\)")) {
            RUNNING.get("alertmanager")
                    .awaiting()
                    .untilAsserted(() -> assertThat(PAGES)
                            .extracting(page -> page.at("/annotations/summary").asText())
                            .anyMatch(summary -> summary.matches(
                                    name + " [^(]* recall is between [0-9.]+ and 0\\.\\d+; the target is 0.65.")));
        }
        assertThat(PAGES).noneMatch(page -> page.at("/labels/version").asText().equals("v1"));
    }

    /** Of the demo as a whole. */
    private static List<JsonNode> pages(String status) {
        return PAGES.stream()
                .filter(page -> page.get("status").asText().equals(status)
                        && page.at("/labels/monitor").asText().equals("demo")
                        && !page.get("labels").has("segment"))
                .toList();
    }

    @Test
    void everyQueryOfEveryPanelFindsData() throws IOException {
        assumeTrue(ALERTING, "Prometheus and Alertmanager are not installed");
        // The mean weights get their bound from samples that come after the posterior.
        Run.of(demo(100).toArray()).succeeded();
        sendToTuned(10);
        for (JsonNode panel : Documents.panels()) {
            for (String query : panel.get("targets").findValuesAsText("expr")) {
                RUNNING.get("prometheus")
                        .awaiting()
                        .pollDelay(Duration.ZERO)
                        .untilAsserted(() -> assertThat(values(query, "demo").size()
                                        + values(query, "late").size()
                                        + values(query, "shop").size()
                                        + values(query, "tuned").size())
                                .as("%s: %s", panel.get("title"), query)
                                .isPositive());
            }
        }
    }

    /** The numbers that a query gives, at the address that Grafana is provisioned with. */
    private static List<String> values(String query, String monitor) throws IOException, InterruptedException {
        String filled =
                query.replace("$monitor", monitor).replace("$metric", "recall").replace("$__rate_interval", "40s");
        JsonNode source = Documents.tree("grafana/provisioning/datasources/prometheus.yml");
        var answer = Program.get(compose.moved(source.at("/datasources/0/url").asText()) + "/api/v1/query?query="
                + URLEncoder.encode(filled, UTF_8));
        if (answer.statusCode() != 200) {
            throw new IllegalArgumentException(filled + ": " + answer.body());
        }
        return Run.parse(answer.body())
                .at("/data/result")
                .valueStream()
                .map(series -> series.at("/value/1").asText())
                .filter(value -> !value.matches("NaN|.Inf"))
                .toList();
    }

    @Test
    void promtoolAcceptsBothScrapes() throws Exception {
        assumeTrue(Program.isInstalled("promtool"), "promtool is not installed");
        for (String service : List.of("monitor", "trainer")) {
            Path scrape = Files.writeString(folder.resolve(service + ".scrape"), scrape(service));
            assertThat(scrape).content().contains("\nville_");
            Program.run(folder, new ProcessBuilder("promtool", "check", "metrics").redirectInput(scrape.toFile()));
        }
    }

    @Test
    void theRulesReadOnlyMetricsAndLabelsThatAreExported() throws Exception {
        List<String> exported = Program.series(scrape("monitor") + scrape("trainer"));
        List<MatchResult> selectors = Pattern.compile(
                        "(?<![:.\\w])(ville_\\w+)(?:\\{(\\w+=[\"'][^\"']+[\"']))?|held\\{(kind=\"\\w+\")")
                .matcher(Documents.text(Documents.RULES))
                .results()
                .toList();
        assertThat(selectors).isNotEmpty().allSatisfy(selector -> {
            String name = selector.group(1) == null ? "ville_(outlook_)?alert_firing" : selector.group(1);
            String label = selector.group(1) == null ? selector.group(3) : selector.group(2);
            assertThat(exported.stream()
                            .filter(line -> line.matches(name + "[{ ].*"))
                            .anyMatch(line -> label == null || line.contains(label.replace('\'', '"'))))
                    .as(selector.group())
                    .isTrue();
        });
        assertThat(Pattern.compile("__name__=~'([^']+)'")
                        .matcher(Documents.text(Documents.RULES))
                        .results()
                        .map(names -> names.group(1)))
                .isNotEmpty()
                .allSatisfy(names -> assertThat(exported).anyMatch(line -> line.matches(names + "\\{.*")));
    }

    @Test
    void aMonitorAndASegmentHaveAsManySeriesAsTheManualSays() throws Exception {
        List<String> series = Program.series(scrape("monitor"));
        long plain = series.stream().filter(line -> line.contains("\"plain\"")).count();
        long segment =
                series.stream().filter(line -> line.contains("\"plan=team\"")).count();
        assertThat(Documents.text("docs/metrics.md"))
                .contains("| a monitor | " + plain + " |", "| each segment | " + segment + " |");
    }

    @Test
    void onlyTheTrainersImageHoldsNd4j() {
        assertThat(libraries("trainer")).contains("nd4j-api", "openblas");
        assertThat(libraries("monitor")).contains("kafka-streams").doesNotContain("nd4j", "openblas", "javacpp");
    }

    private static String libraries(String service) {
        return Documents.in(images.home(compose.image(service)).resolve("lib")).stream()
                .map(Path::getFileName)
                .toList()
                .toString();
    }
}
