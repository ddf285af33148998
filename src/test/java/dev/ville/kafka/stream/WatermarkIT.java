package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.kafka.client.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the stream, by committing its offsets. */
class WatermarkIT {
    @Test
    void itPassesATimeOnlyOnceTheInputsAndThenTheRepartitionTopicAreProcessed(@TempDir Path folder) throws Exception {
        try (var broker = EmbeddedBroker.start(folder, 0, Map.of());
                var cluster = Cluster.connect(Configurations.of(
                        "partitions: 1\nmonitors: {blind: {labels: {topic: absent}}}\nkafka: {bootstrap.servers: '"
                                + broker.bootstrapServers() + "'}"));
                var watermark = new Watermark(cluster, InstantSource.system(), (queues, time) -> {});
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.bootstrapServers(), "transactional.id", "test"),
                        new StringSerializer(),
                        new StringSerializer())) {
            new TopicSetup(cluster).prepareMonitor();
            Topics topics = cluster.topics();
            producer.initTransactions();
            Instant before = Instant.now();
            // Each topic has a record and its marker, and then an aborted record and its marker.
            for (boolean commit : List.of(true, false)) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topics.samples(), "x")).get();
                producer.send(new ProducerRecord<>(topics.repartition(), "x")).get();
                if (commit) {
                    producer.commitTransaction();
                } else {
                    producer.abortTransaction();
                }
            }

            for (String topic : List.of(topics.samples(), topics.repartition())) {
                for (int look = 0; look < 3; look++) {
                    watermark.advance();
                }
                assertThat(watermark.reached("m")).as("with %s unread", topic).isBefore(before);
                cluster.admin()
                        .alterConsumerGroupOffsets(
                                "ville", Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)))
                        .all()
                        .get();
            }
            awaitPassing(watermark, Instant.now());
            assertThat(watermark.reached("blind")).isEqualTo(Instant.EPOCH);

            producer.beginTransaction();
            for (int record = 0; record < 100; record++) {
                var unused = producer.send(new ProducerRecord<>(topics.samples(), "x".repeat(100_000)));
            }
            producer.flush();
            producer.abortTransaction();
            awaitPassing(watermark, Instant.now());

            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topics.samples(), "x")).get();
            producer.commitTransaction();
            Instant sent = Instant.now();
            for (int look = 0; look < 3; look++) {
                watermark.advance();
            }
            assertThat(watermark.reached("m")).isBefore(sent);

            cluster.admin()
                    .deleteTopics(List.of(topics.samples(), topics.changelog(Topics.ENTRY_STORE)))
                    .all()
                    .get();
            awaitPassing(watermark, sent);
            assertThatThrownBy(() -> new TopicSetup(cluster).prepareMonitor())
                    .hasMessageContaining("state is gone, with ville-entries-changelog");
        }
    }

    private static void awaitPassing(Watermark watermark, Instant time) {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(KafkaFailure.class)
                .until(() -> {
                    watermark.advance();
                    return watermark.reached("m").isAfter(time);
                });
    }
}
