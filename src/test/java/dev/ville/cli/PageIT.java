package dev.ville.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.HostileNames;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.codec.OutputFormat;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.PageFeed;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TestBroker;
import dev.ville.observe.page.FleetPage;
import dev.ville.report.Figures;
import dev.ville.report.SeriesName;
import dev.ville.report.VariedMonitors;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page's way from the topics of a real broker. */
class PageIT {
    @TempDir
    static Path folder;

    private static TestBroker broker;
    private static Deployment ville;
    private static Cluster cluster;
    private static String metrics;

    /** An instance runs the monitors, and is gone before any page is asked. */
    @BeforeAll
    static void runMonitorsAndStop() throws Exception {
        broker = TestBroker.start(folder);
        ville = new Deployment(folder, broker.servers(), "defaults: {threshold: 0.15, window: 1000}");
        List<String> rows = new ArrayList<>(Samples.drifting("churn", 6000, 0.05, 3000, 0.4));
        HostileNames.ALL.forEach(name -> rows.add("{\"monitor\":" + HostileNames.quoted(name) + ",\"loss\":0}"));
        try (var monitor = ville.start("serve").ready()) {
            ville.send(rows);
            await().atMost(Service.PATIENCE)
                    .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                    .untilAsserted(() -> assertThat(
                                    Run.parse(monitor.get("/api/v1/monitors").body())
                                            .findValuesAsText("n"))
                            .hasSize(1 + HostileNames.ALL.size())
                            .startsWith("6000"));
            metrics = monitor.get("/metrics").body();
        }
        cluster = ville.connect();
    }

    @AfterAll
    static void stopBroker() {
        if (cluster != null) {
            cluster.close();
        }
        broker.close();
    }

    private static JsonNode fromANewInstance(String monitor) {
        var page = new FleetPage(name -> cluster.configuration().monitor(name).settings(), InstantSource.system());
        try (var feed = new PageFeed(cluster, page)) {
            await().atMost(Service.PATIENCE).until(page::awaitCurrent);
            return await().atMost(Service.PATIENCE)
                    .until(
                            () -> page.series(SeriesName.of(monitor)).orElseThrow(),
                            each -> each.get("history").asText().equals("read"));
        }
    }

    @Test
    void anInstanceThatNeverRanAMonitorShowsItWithItsHistory() {
        Map<Long, JsonNode> bounds = ville.read("bounds", "churn").stream()
                .collect(Collectors.toMap(record -> record.get("n").asLong(), record -> record));
        JsonNode series = fromANewInstance("churn");
        assertThat(series.at("/status/state").asText()).isEqualTo("breached");
        assertThat(series.at("/status/verdict").asText()).isEqualTo("breached");
        assertThat(series.get("incidents").findValuesAsText("kind"))
                .containsExactlyInAnyOrder("spike", "burn", "uncertified", "breach");
        assertThat(series.at("/points/0/0").asInt()).isOne();
        assertThat(series.get("points"))
                .hasSizeGreaterThan(150)
                .allSatisfy(point -> assertThat(point.get(4).asText())
                        .isEqualTo(Figures.upper(bounds.get(point.get(0).asLong())
                                .get("recent_upper")
                                .asDouble())));
    }

    @Test
    void aLongHistoryIsSampledFromEndToEndWithoutItsSegments() {
        var record = (ObjectNode) OutputFormat.parse(
                OutputFormat.status(VariedMonitors.losses("", 1, 0).monitor.status()));
        record.put("monitor", "long");
        byte[] ofSegment =
                bytes(record.deepCopy().put("segment", "x").put("n", 7).put("recent_mean", 1));
        try (var sender = new Sender(cluster)) {
            for (int i = 1; i <= 600_000; i++) {
                sender.send(
                        cluster.topics().bounds(), "long", i % 20 == 0 ? bytes(record.put("n", i / 20)) : ofSegment);
            }
            sender.send(cluster.topics().status(), "long", bytes(record));
        }
        JsonNode points = fromANewInstance("long").get("points");
        assertThat(points)
                .hasSizeBetween(190, 201)
                .allMatch(point -> point.get(3).asInt() == 0);
        long before = 0;
        for (JsonNode point : points) {
            assertThat(point.get(0).asLong() - before)
                    .as("about a hundredth of all")
                    .isLessThan(320);
            before = point.get(0).asLong();
        }
        assertThat(before).isEqualTo(30_000);
    }

    private static byte[] bytes(JsonNode record) {
        return record.toString().getBytes(UTF_8);
    }

    @Test
    void aStatusThatCannotBeReadKeepsTheGateClosed() throws Exception {
        var other = new Deployment(folder, broker.servers(), "");
        var record = (ObjectNode) OutputFormat.parse(OutputFormat.status(
                VariedMonitors.losses("threshold: 0.5", 100, 0).monitor.status()));
        record.put("stale_at", "9999-01-01T00:00:00Z");
        try (var connected = other.connect()) {
            try (var sender = new Sender(connected)) {
                sender.send(connected.topics().status(), "m", bytes(record));
            }
            other.run("status", "--gate").succeeded();
            try (var sender = new Sender(connected)) {
                sender.send(
                        connected.topics().status(),
                        "n",
                        bytes(record.put("monitor", "n").without("stale")));
            }
        }
        other.run("status", "--gate").failedWith(1, "record of 'n'", "the field stale is missing");
    }

    @Test
    void namesStayTextInTheMetricsAndTheStatusCommand() {
        assertThat(HostileNames.ALL)
                .allSatisfy(name -> assertThat(metrics)
                        .contains("\nville_samples_total{monitor=" + HostileNames.quoted(name) + "} 1.0\n"));
        assertThat(ville.run("status").succeeded().out()).contains(HostileNames.ALL);
    }
}
