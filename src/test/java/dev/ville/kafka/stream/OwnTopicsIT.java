package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.Statuses;
import dev.ville.kafka.client.Topics;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker makes a deleted topic again at the next write, with one partition and no compaction. */
class OwnTopicsIT {
    @TempDir
    private Path folder;

    @Test
    void statusesAreWrittenAgainAndLostStateStopsTheStreamAndTheNextStart() throws Exception {
        ConditionFactory soon = await().atMost(Duration.ofMinutes(1)).pollInSameThread();
        try (var broker = EmbeddedBroker.start(folder, 0, Map.of());
                var cluster = Cluster.connect(Configurations.of(
                        "partitions: 1\nkafka: {bootstrap.servers: '" + broker.bootstrapServers() + "'}"));
                var sender = new Sender(cluster)) {
            Topics topics = cluster.topics();
            String changelog = topics.changelog(Topics.ENTRY_STORE);
            try (var service = serve(cluster)) {
                sender.send(topics.samples(), "quiet", "{\"loss\": 1}".getBytes(UTF_8));
                soon.untilAsserted(() -> assertThat(monitors(cluster)).containsExactly("quiet"));

                cluster.admin().deleteTopics(List.of(topics.status())).all().get();
                sender.send(topics.samples(), "busy", "{\"loss\": 0}".getBytes(UTF_8));
                soon.ignoreExceptionsInstanceOf(KafkaFailure.class)
                        .untilAsserted(() -> assertThat(monitors(cluster)).containsExactly("busy", "quiet"));
                service.requireAlive();

                cluster.admin().deleteTopics(List.of(changelog)).all().get();
                sender.send(topics.samples(), "busy", "{\"id\": 1, \"loss\": 0}".getBytes(UTF_8));
                soon.untilAsserted(() -> assertThatThrownBy(service::requireAlive)
                        .hasMessageContaining("state is gone, with " + changelog));
            }
            assertThatThrownBy(() -> serve(cluster)).hasMessageContaining("state is gone, with " + changelog);
        }
    }

    private MonitorService serve(Cluster cluster) {
        return new MonitorService(cluster, folder, new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)));
    }

    private static List<String> monitors(Cluster cluster) {
        try (var statuses = new Statuses(cluster)) {
            return statuses.names();
        }
    }
}
