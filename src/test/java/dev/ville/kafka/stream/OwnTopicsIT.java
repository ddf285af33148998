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
import dev.ville.kafka.revision.RevisionLog;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker makes a deleted topic again at the next write, with its own number of partitions and no compaction. */
class OwnTopicsIT {
    @TempDir
    private Path folder;

    @Test
    void statusesAndTheConfigurationAreWrittenAgainAndLostStateStopsTheStreamAndTheNextStart() throws Exception {
        ConditionFactory soon = await().atMost(Duration.ofMinutes(1)).pollInSameThread();
        try (var broker = EmbeddedBroker.start(folder, 0, Map.of("num.partitions", "2"));
                var cluster = Cluster.connect(Configurations.of(
                        "partitions: 2\nkafka: {bootstrap.servers: '" + broker.bootstrapServers() + "'}"));
                var sender = new Sender(cluster)) {
            Topics topics = cluster.topics();
            String changelog = topics.changelog(Topics.ENTRY_STORE);
            try (var service = serve(cluster)) {
                sender.send(topics.samples(), "quiet", "{\"loss\": 1}".getBytes(UTF_8));
                soon.untilAsserted(() -> assertThat(monitors(cluster)).containsExactly("quiet"));

                assertThat(Topics.partitionOf("busy", 2))
                        .as("a partition that the new topic lacks")
                        .isOne();
                makeAgainWithOnePartition(cluster, topics.status());
                sender.send(topics.samples(), "busy", "{\"loss\": 0}".getBytes(UTF_8));
                soon.ignoreExceptionsInstanceOf(KafkaFailure.class)
                        .untilAsserted(() -> assertThat(monitors(cluster)).containsExactly("busy", "quiet"));
                service.requireAlive();

                makeAgainWithOnePartition(cluster, topics.control());
                soon.untilAsserted(() -> {
                    try (var log = new RevisionLog(cluster)) {
                        assertThat(log.catchUp()).isNotNull();
                    }
                });
                soon.until(service::isReady);

                cluster.admin().deleteTopics(List.of(changelog)).all().get();
                sender.send(topics.samples(), "busy", "{\"id\": 1, \"loss\": 0}".getBytes(UTF_8));
                soon.untilAsserted(() -> assertThatThrownBy(service::requireAlive)
                        .hasMessageContaining("state is gone, with " + changelog));
            }
            // The broker or Streams has made it. Only the first leaves a sign in Kafka, and the state's folder shows
            // both.
            for (String policy : List.of("compact", "delete")) {
                var topic = new ConfigResource(ConfigResource.Type.TOPIC, changelog);
                var change = new AlterConfigOp(new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET);
                cluster.admin()
                        .incrementalAlterConfigs(Map.of(topic, List.of(change)))
                        .all()
                        .get();
                soon.until(() -> cluster.admin()
                        .describeConfigs(List.of(topic))
                        .values()
                        .get(topic)
                        .get()
                        .get("cleanup.policy")
                        .value()
                        .equals(policy));
                assertThatThrownBy(() -> {
                            try (var again = serve(cluster)) {
                                again.requireAlive();
                            }
                        })
                        .hasMessageContainingAll(
                                "state is gone, with " + changelog,
                                policy.equals("compact") ? "~changelogs.txt" : "cleanup.policy=compact");
            }
        }
    }

    private static void makeAgainWithOnePartition(Cluster cluster, String topic) {
        await().ignoreExceptions().pollDelay(Duration.ZERO).untilAsserted(() -> {
            cluster.admin().deleteTopics(List.of(topic)).all().get();
            cluster.admin()
                    .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                    .all()
                    .get();
        });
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
