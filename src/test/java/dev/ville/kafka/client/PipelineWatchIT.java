package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.observe.PipelineMeters;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineWatchIT {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AtomicReference<State> state = new AtomicReference<>(State.CREATED);

    @Test
    void lagCountsWhatNobodyHasProcessedAndIsWithdrawnWithTheBroker(@TempDir Path folder) throws Exception {
        var broker = EmbeddedBroker.start(folder, 0, Map.of());
        try (var cluster = Cluster.connect(Configurations.of("""
                partitions: 1
                kafka: {bootstrap.servers: '%s', admin.default.api.timeout.ms: 4000, admin.request.timeout.ms: 4000}
                monitors: {own: {topic: scored}, absent: {topic: missing}}
                """.formatted(broker.bootstrapServers())))) {
            PipelineWatch watch;
            try (broker) {
                try (var sender = new Sender(cluster)) {
                    for (int i = 0; i < 10; i++) {
                        sender.send("scored", "own", new byte[1]);
                        sender.send("unrelated", "own", new byte[1]);
                    }
                }
                awaitLag(cluster, 10);
                var partition = new TopicPartition("scored", 0);
                cluster.admin()
                        .alterConsumerGroupOffsets("ville", Map.of(partition, new OffsetAndMetadata(3)))
                        .all()
                        .get();
                awaitLag(cluster, 7);
                cluster.admin()
                        .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(6)))
                        .all()
                        .get();
                assertThat(new InputOffsets(cluster).expired()).isEqualTo(Map.of("scored", 3L));
                watch = new PipelineWatch(cluster, state::get, () -> false, new PipelineMeters(registry));
                awaitMetrics(
                        "ville_consumer_lag_records{topic=\"scored\"} 4.0",
                        "ville_kafka_reachable 1.0",
                        "ville_stream_state{state=\"rebalancing\"} 1.0");
            }
            try (watch) {
                state.set(State.PENDING_ERROR);
                awaitMetrics(
                        "ville_kafka_reachable 0.0",
                        "ville_stream_state{state=\"rebalancing\"} 0.0",
                        "ville_stream_state{state=\"stopped\"} 1.0");
                assertThat(registry.scrape()).doesNotContain("ville_consumer_lag_records{");
            }
        }
    }

    private static void awaitLag(Cluster cluster, long lag) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptionsInstanceOf(KafkaFailure.class)
                .untilAsserted(() -> assertThat(new InputOffsets(cluster).lag()).isEqualTo(Map.of("scored", lag)));
    }

    private void awaitMetrics(String... lines) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(registry.scrape()).contains(lines));
    }
}
