package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.InputOffsets;
import dev.ville.kafka.client.Statuses;
import dev.ville.observe.Fleet;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicMadeAgainIT {
    private static final String TOPIC = "scored";

    /** The records are stamped in 1970.  */
    private static final Map<String, String> BROKER = Map.of(
            "auto.create.topics.enable", "false",
            "log.retention.ms", "-1");

    @TempDir
    private Path folder;

    private Cluster cluster;

    @Test
    void everyRecordOfEachTopicOfTheNameCountsOnce() throws Exception {
        try (var broker = EmbeddedBroker.start(folder, 0, BROKER);
                var connected = Cluster.connect(Configurations.of("""
                        partitions: 1
                        kafka: {bootstrap.servers: '%s'}
                        monitors: {m: {topic: scored}}
                        """.formatted(broker.bootstrapServers())))) {
            cluster = connected;
            make(20, 5000);
            try (var service = serve()) {
                awaitCounts(service, 20, 0);
                assertThat(InputOffsets.unread(cluster)).doesNotContain(TOPIC);
            }

            makeAgain(20, 4000);
            assertThat(InputOffsets.unread(cluster))
                    .as("topics without offsets")
                    .contains(TOPIC);
            try (var service = serve()) {
                awaitCounts(service, 40, 0);
                // The consumer's position is at the new end, and then before it.
                makeAgain(20, 4000);
                awaitCounts(service, 60, 0);
                makeAgain(30, 0);
                awaitCounts(service, 90, 0);
            }

            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(() -> cluster.admin()
                            .deleteConsumerGroups(List.of("ville"))
                            .all()
                            .get());
            assertThat(InputOffsets.unread(cluster)).as("with all offsets lost").isEmpty();
            try (var service = serve()) {
                awaitCounts(service, 90, 30);
            }
        }
    }

    private MonitorService serve() {
        return new MonitorService(cluster, folder, new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)));
    }

    private void makeAgain(int records, long timestamp) throws Exception {
        cluster.admin().deleteTopics(List.of(TOPIC)).all().get();
        make(records, timestamp);
    }

    private void make(int records, long timestamp) throws Exception {
        cluster.admin()
                .createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1)))
                .all()
                .get();
        Map<String, Object> settings = new HashMap<>(cluster.configuration().kafka());
        settings.put("max.in.flight.requests.per.connection", 1);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int record = 0; record < records; record++) {
                var unused = producer.send(
                        new ProducerRecord<>(TOPIC, 0, timestamp, "key", "{\"label\": 1, \"prediction\": 0}"));
            }
        }
    }

    private void awaitCounts(MonitorService service, long samples, long reread) {
        try (var statuses = new Statuses(cluster)) {
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().untilAsserted(() -> {
                service.requireAlive();
                statuses.follow();
                assertThat(statuses.all()).singleElement().satisfies(published -> {
                    MonitorStatus status = published.status();
                    assertThat(status.bound().series().n()).isEqualTo(samples);
                    // What the repartition topic still holds comes again too.
                    assertThat(status.counts().getOrDefault(Count.REREAD, 0L))
                            .isBetween(reread, reread == 0 ? 0 : Long.MAX_VALUE);
                });
                assertThat(service.backlog("m")).isNull();
            });
        }
        // Nothing is queued, and the stream runs.
        assertThat(cluster.backlogs().apply("m")).isNull();
    }
}
