package dev.ville.kafka.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic's committed records from its start, outside any consumer group. */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final KafkaConsumer<String, byte[]> consumer;
    private final String topic;
    private final Predicate<ConsumerRecord<String, byte[]>> wanted;

    public TopicReader(Cluster cluster, String topic) {
        this(cluster, topic, record -> true);
    }

    TopicReader(Cluster cluster, String topic, Predicate<ConsumerRecord<String, byte[]>> wanted) {
        this.wanted = wanted;
        this.topic = topic;
        consumer = cluster.consumer(Map.of("fetch.max.wait.ms", 100));
        List<TopicPartition> partitions = partitions(consumer, topic);
        if (partitions.isEmpty()) {
            consumer.close();
            throw new KafkaFailure(
                    "there is no topic " + topic + ". Start 'ville serve' first, or check topic-prefix.");
        }
        consumer.assign(partitions);
    }

    /** Hands over each key and value that comes within a moment, and returns how many there were. */
    public int poll(BiConsumer<String, byte[]> receiver) {
        return poll(receiver, key -> {});
    }

    /** The same, with the keys of tombstones. */
    public int poll(BiConsumer<String, byte[]> receiver, Consumer<String> remover) {
        ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
        records.forEach(record -> {
            if (!wanted.test(record)) {
                return;
            }
            if (record.value() != null) {
                receiver.accept(record.key(), record.value());
            } else {
                remover.accept(record.key());
            }
        });
        return records.count();
    }

    /** Reads on to where the topic ends now. */
    public void drain(BiConsumer<String, byte[]> receiver) {
        drain(receiver, key -> {});
    }

    public void drain(BiConsumer<String, byte[]> receiver, Consumer<String> remover) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        Instant lastRecord = Instant.now();
        while (!hasReached(consumer, ends)) {
            if (poll(receiver, remover) > 0) {
                lastRecord = Instant.now();
            } else if (Instant.now().isAfter(lastRecord.plus(PATIENCE))) {
                throw new KafkaFailure("Kafka stopped answering while " + topic + " was being read");
            }
        }
    }

    public static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
        return consumer.partitionsFor(topic).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
    }

    public static boolean hasReached(KafkaConsumer<?, ?> consumer, Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    @Override
    public void close() {
        consumer.close();
    }
}
