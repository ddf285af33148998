package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.HostileNames;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.engine.Figures;
import dev.ville.kafka.PageFeed;
import dev.ville.kafka.TestBroker;
import dev.ville.observe.page.FleetPage;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page's way from the topics of a real broker. */
class PageIT {
    @TempDir
    Path folder;

    @Test
    void anInstanceThatRunsNoMonitorAndStartsLateShowsTheFleetWithItsHistory() throws Exception {
        try (var broker = TestBroker.start(folder)) {
            var ville = new Deployment(folder, broker.servers(), "defaults: {threshold: 0.15, window: 1000}");
            List<String> rows = new ArrayList<>(Samples.drifting("churn", 6000, 0.05, 3000, 0.4));
            HostileNames.ALL.forEach(name -> rows.add("{\"monitor\":" + HostileNames.quoted(name) + ",\"loss\":0}"));
            try (var monitor = ville.start("serve").ready()) {
                ville.send(rows);
                await().atMost(Service.PATIENCE)
                        .untilAsserted(() -> assertThat(Run.parse(
                                                monitor.get("/api/v1/monitors").body())
                                        .findValuesAsText("n"))
                                .hasSize(1 + HostileNames.ALL.size())
                                .startsWith("6000"));
                String metrics = monitor.get("/metrics").body();
                assertThat(HostileNames.ALL)
                        .allSatisfy(name -> assertThat(metrics)
                                .contains("\nville_samples_total{monitor=" + HostileNames.quoted(name) + "} 1.0\n"));
            }

            Map<Long, JsonNode> bounds = ville.read("bounds", "churn").stream()
                    .collect(Collectors.toMap(record -> record.get("n").asLong(), record -> record));
            try (var cluster = ville.connect()) {
                var page = new FleetPage(
                        name -> cluster.configuration().monitor(name).settings(), InstantSource.system());
                try (var feed = new PageFeed(cluster, page)) {
                    await().atMost(Service.PATIENCE).until(page::awaitCurrent);
                    assertThat(page.fleet("", "", 50).findValuesAsText("name"))
                            .startsWith("churn")
                            .containsAll(HostileNames.ALL);
                    JsonNode series = await().atMost(Service.PATIENCE)
                            .until(
                                    () -> page.series("churn", null).orElseThrow(),
                                    each -> each.get("history").asText().equals("read"));
                    assertThat(series.get("incidents").findValuesAsText("kind"))
                            .containsExactlyInAnyOrder("spike", "uncertified", "breach");
                    assertThat(series.at("/points/0/0").asInt()).isOne();
                    assertThat(series.get("points"))
                            .hasSizeGreaterThan(150)
                            .allSatisfy(point -> assertThat(point.get(4).asText())
                                    .isEqualTo(Figures.upper(
                                            bounds.get(point.get(0).asLong())
                                                    .get("recent_upper")
                                                    .asDouble())));
                }
            }
        }
    }
}
