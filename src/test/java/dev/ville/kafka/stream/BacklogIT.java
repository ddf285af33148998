package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.codec.Envelope;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.observe.Fleet;
import dev.ville.report.Backlog;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Most of the tests play the stream, by committing its offsets. */
class BacklogIT {
    private static final byte[] SAMPLE = "{\"label\": 1, \"prediction\": 1}".getBytes(StandardCharsets.UTF_8);

    private static EmbeddedBroker broker;
    private static int tests;

    private final String prefix = "p" + tests++;
    private final String input = "scored." + prefix;
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final Instant hourAgo = start.minus(Duration.ofHours(1));
    private Instant now = start;
    private Cluster cluster;
    private KafkaProducer<byte[], byte[]> producer;

    @BeforeAll
    static void startBroker(@TempDir Path folder) {
        broker = EmbeddedBroker.start(folder, 0, Map.of("log.retention.ms", "-1"));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @BeforeEach
    void connect() throws Exception {
        cluster = connect("monitors: {m: {topic: " + input + "}, other: {topic: missing}}");
        new TopicSetup(cluster).prepareMonitor();
        cluster.admin()
                .createTopics(List.of(new NewTopic(input, 1, (short) 1)))
                .all()
                .get();
        producer = producer(Map.of());
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptionsInstanceOf(KafkaFailure.class)
                .until(() -> cluster.backlogs().apply("m") == null);
    }

    private Cluster connect(String monitors) {
        return Cluster.connect(Configurations.of("partitions: 1\ntopic-prefix: %s\nkafka: {bootstrap.servers: '%s'}\n%s"
                .formatted(prefix, broker.bootstrapServers(), monitors)));
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> further) {
        Map<String, Object> settings = new HashMap<>(further);
        settings.putAll(Map.of("bootstrap.servers", broker.bootstrapServers(), "linger.ms", 0));
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @AfterEach
    void close() {
        producer.close();
        cluster.close();
    }

    private void send(String topic, long timestamp, byte[] value, int count) throws Exception {
        for (int record = 0; record < count; record++) {
            producer.send(new ProducerRecord<>(topic, 0, timestamp, null, value))
                    .get();
        }
    }

    private void commit(String topic, long offset) throws Exception {
        cluster.admin()
                .alterConsumerGroupOffsets(prefix, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(offset)))
                .all()
                .get();
    }

    private Backlog after(Duration time, Watermark watermark) {
        now = now.plus(time);
        watermark.advance();
        return watermark.backlog("m");
    }

    @Test
    void anHourOfRecordsIsLongAtOnceAndUntilTheRepartitionTopicIsProcessedToo() throws Exception {
        String routed = cluster.topics().repartition();
        var expected = new Backlog(5, hourAgo);
        send(input, hourAgo.toEpochMilli(), SAMPLE, 5);
        try (var watermark = new Watermark(cluster, () -> now, (queues, time) -> {})) {
            assertThat(after(Duration.ZERO, watermark)).isEqualTo(expected);
            assertThat(cluster.backlogs().apply("m")).isEqualTo(expected);
            assertThat(watermark.backlog("other")).isNull();
            assertThat(cluster.backlogs().apply("other")).isNull();

            send(
                    routed,
                    start.toEpochMilli(),
                    Envelope.of(input, 0, 0, hourAgo.toEpochMilli(), null, SAMPLE, Map.of())
                            .write(),
                    5);
            commit(input, 5);
            assertThat(after(Duration.ofSeconds(2), watermark)).isEqualTo(expected);
            assertThat(cluster.backlogs().apply("m")).isEqualTo(expected);

            commit(routed, 5);
            assertThat(after(Duration.ofSeconds(2), watermark)).isNull();
            assertThat(cluster.backlogs().apply("m")).isNull();

            Instant lastLook = now;
            now = now.plus(Duration.ofMinutes(6));
            assertThat(watermark.backlog("m")).as("with no answer since").isEqualTo(new Backlog(0, lastLook));
        }
    }

    @Test
    void whileItRunsTheAgeOfABacklogOwesNothingToTimestamps() throws Exception {
        try (var watermark = new Watermark(cluster, () -> now, (queues, time) -> {})) {
            assertThat(after(Duration.ZERO, watermark)).isNull();
            int sent = 0;
            for (long timestamp : List.of(
                    hourAgo.toEpochMilli(),
                    start.getEpochSecond(),
                    0L,
                    start.plusSeconds(3000).toEpochMilli())) {
                Instant before = now;
                send(input, timestamp, SAMPLE, 1);
                assertThat(after(Duration.ofSeconds(2), watermark)).isEqualTo(new Backlog(1, before));
                assertThat(after(Duration.ofMinutes(5), watermark).isLong(now)).isTrue();
                commit(input, ++sent);
                assertThat(after(Duration.ofSeconds(2), watermark)).isNull();
            }
        }
    }

    @Test
    void aBacklogFromBeforeTheStartIsDatedInAnyUnitAndIsLongIfItCannotBe() throws Exception {
        send(input, hourAgo.getEpochSecond(), SAMPLE, 1);
        assertThat(cluster.backlogs().apply("m")).isEqualTo(new Backlog(1, hourAgo));
        int done = 0;
        for (long timestamp : List.of(0L, start.plusSeconds(3000).toEpochMilli())) {
            commit(input, ++done);
            send(input, timestamp, SAMPLE, 1);
            assertThat(cluster.backlogs().apply("m")).isEqualTo(new Backlog(1, Instant.EPOCH));
            try (var watermark = new Watermark(cluster, () -> now, (queues, time) -> {})) {
                assertThat(after(Duration.ZERO, watermark).isLong(now)).isFalse();
                assertThat(after(Duration.ofMinutes(1), watermark).isLong(now)).isTrue();
            }
        }
    }

    @Test
    void withoutAConfigurationTheOffsetsNameTheTopicsAndMarkersAndAbortedRecordsDoNotCount() throws Exception {
        try (var transactional = producer(Map.of("transactional.id", "test"));
                var bare = connect("")) {
            transactional.initTransactions();
            for (Runnable end : List.<Runnable>of(transactional::commitTransaction, transactional::abortTransaction)) {
                transactional.beginTransaction();
                transactional
                        .send(new ProducerRecord<>(input, 0, 1L, null, SAMPLE))
                        .get();
                end.run();
            }
            commit(input, 1);
            await().atMost(Duration.ofMinutes(1)).until(() -> bare.backlogs().apply("m") == null);

            send(input, hourAgo.toEpochMilli(), SAMPLE, 3);
            assertThat(bare.backlogs().apply("m")).isEqualTo(new Backlog(3, hourAgo));

            commit(input, 1000);
            assertThat(bare.backlogs().apply("m"))
                    .as("from an offset past the end")
                    .isEqualTo(new Backlog(7, Instant.EPOCH));
        }
    }

    @Test
    void aBusyStreamThatKeepsUpIsNotLongBehindThoughItsRecordsAreStampedOld(@TempDir Path folder) throws Exception {
        var stop = new CompletableFuture<Void>();
        var busy = CompletableFuture.runAsync(() -> {
            while (!stop.isDone()) {
                var unused = producer.send(new ProducerRecord<>(input, 0, hourAgo.toEpochMilli(), null, SAMPLE));
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        });
        try (var service = new MonitorService(
                        cluster, folder, new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)));
                var bare = connect("")) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(Arrays.asList(
                                    service.backlog("m"), bare.backlogs().apply("m")))
                            .allMatch(backlog -> backlog != null && !backlog.isLong(Instant.now())));
        } finally {
            stop.complete(null);
            busy.join();
        }
    }
}
