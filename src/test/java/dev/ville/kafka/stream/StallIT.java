package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.codec.PublishedStatus;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.Statuses;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A write to an output that is gone waits for ever, which makes a real stall. Its clock runs five times as fast. */
class StallIT {
    private static final String SAMPLE = "{\"loss\": 0}";

    @TempDir
    private Path folder;

    @Test
    void aStuckThreadFailsReadinessAndIsReplacedAndEverySampleCountsOnce() throws Exception {
        Instant start = Instant.now();
        InstantSource fast =
                () -> start.plus(Duration.between(start, Instant.now()).multipliedBy(5));
        try (var broker = EmbeddedBroker.start(folder, 0, Map.of("auto.create.topics.enable", "false"));
                var cluster = Cluster.connect(Configurations.of("""
                        partitions: 1
                        kafka: {bootstrap.servers: '%s', transaction.timeout.ms: 5000}
                        """.formatted(broker.bootstrapServers())));
                var service = new MonitorService(
                        cluster, folder, new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)), fast);
                var statuses = new Statuses(cluster)) {
            ConditionFactory soon =
                    await().atMost(Duration.ofMinutes(2)).pollInSameThread().failFast(service::requireAlive);
            send(cluster, SAMPLE);
            soon.untilAsserted(() -> assertThat(counts(statuses)).containsExactly(1L, 0L));
            Thread stuck = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().matches("ville-[-0-9a-f]+-StreamThread-1"))
                    .findFirst()
                    .orElseThrow();

            String rejected = cluster.topics().rejected();
            cluster.admin().deleteTopics(List.of(rejected)).all().get();
            send(cluster, SAMPLE, "{\"loss\": 7}", SAMPLE);
            soon.until(service::isStalled);
            assertThat(service.isReady()).isFalse();
            soon.until(() -> !stuck.isAlive());
            // The dead thread is still in the group, and the new one runs without partitions.
            await().during(Duration.ofSeconds(4)).until(() -> !service.isReady());

            cluster.admin()
                    .createTopics(List.of(new NewTopic(rejected, 1, (short) 1)))
                    .all()
                    .get();
            soon.untilAsserted(() -> assertThat(counts(statuses)).containsExactly(3L, 1L));
            soon.until(service::isReady);
        }
    }

    private static void send(Cluster cluster, String... rows) {
        try (var sender = new Sender(cluster)) {
            Stream.of(rows).forEach(row -> sender.send(cluster.topics().samples(), "m", row.getBytes(UTF_8)));
        }
    }

    /** The samples, and the rejected records. */
    private static List<Long> counts(Statuses statuses) {
        statuses.follow();
        return statuses.all().stream()
                .map(PublishedStatus::status)
                .flatMap(status -> Stream.of(
                        status.bound().series().n(),
                        status.rejected().values().stream()
                                .mapToLong(Long::longValue)
                                .sum()))
                .toList();
    }
}
