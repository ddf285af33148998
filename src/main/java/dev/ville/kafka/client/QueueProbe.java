package dev.ville.kafka.client;

import dev.ville.codec.Envelope;
import dev.ville.error.FormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first unprocessed record of each partition. The stream need not commit past markers and aborted records, so
 * only reading tells whether more lies ahead. It is not safe for use by several threads.
 */
public final class QueueProbe implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MOST_IDLE_POLLS = 30;

    /** How far a producer's clock may be ahead. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    /** An earlier timestamp is in seconds, or is no time at all. */
    private static final long FIRST_TIMESTAMP =
            Instant.parse("1980-01-01T00:00:00Z").toEpochMilli();

    private final String repartition;
    private final KafkaConsumer<String, byte[]> consumer;

    public QueueProbe(Cluster cluster) {
        repartition = cluster.topics().repartition();
        consumer = cluster.consumer(Map.of(
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1 << 16, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0));
    }

    /** For every partition that exists. */
    public Map<TopicPartition, Queued> look(InputOffsets offsets, Instant now) {
        Map<TopicPartition, Long> ends = offsets.ends(IsolationLevel.READ_UNCOMMITTED);
        Map<TopicPartition, Long> readable = offsets.ends(IsolationLevel.READ_COMMITTED);
        Map<TopicPartition, Queued> queues = new HashMap<>();
        ends.forEach((partition, end) -> queues.put(
                partition,
                new Queued(offsets.next(partition, end), Math.min(end, readable.getOrDefault(partition, end)), end)));
        try {
            read(queues, now);
        } finally {
            consumer.assign(List.of());
        }
        return queues;
    }

    /** Moves each queue's start up to its first record. */
    private void read(Map<TopicPartition, Queued> queues, Instant now) {
        Map<TopicPartition, Queued> open = new HashMap<>(queues);
        open.values().removeIf(queued -> queued.first() >= queued.readable());
        consumer.assign(open.keySet());
        open.forEach((partition, queued) -> consumer.seek(partition, queued.first()));
        for (int idle = 0; consumer.paused().size() < open.size() && idle < MOST_IDLE_POLLS; ) {
            try {
                ConsumerRecords<String, byte[]> polled = consumer.poll(POLL);
                idle += polled.nextOffsets().isEmpty() ? 1 : 0;
                polled.nextOffsets().forEach((partition, next) -> {
                    Queued queued = Objects.requireNonNull(open.get(partition));
                    List<ConsumerRecord<String, byte[]>> records = polled.records(partition);
                    long first = Math.min(
                            queued.readable(),
                            records.isEmpty() ? next.offset() : records.get(0).offset());
                    queues.put(
                            partition,
                            first == queued.readable() || records.isEmpty()
                                    ? queued.from(first, null, null)
                                    : queued.from(first, oldest(records, now), words(records.get(0))));
                    if (!records.isEmpty() || first == queued.readable()) {
                        consumer.pause(List.of(partition));
                    }
                });
            } catch (TopicAuthorizationException e) {
                idle++;
                open.forEach((partition, queued) -> {
                    if (e.unauthorizedTopics().contains(partition.topic())) {
                        consumer.pause(List.of(partition));
                        // A single offset is likely a transaction's marker.
                        queues.put(
                                partition,
                                queued.first() + 1 == queued.readable()
                                        ? queued.from(queued.readable(), null, null)
                                        : queued.asRefused());
                    }
                });
            }
        }
    }

    private String words(ConsumerRecord<String, byte[]> record) {
        String place = record.topic() + "-" + record.partition() + "@" + record.offset();
        try {
            return record.topic().equals(repartition) && record.key() != null
                    ? Envelope.read(record.value()).words(record.key())
                    : place;
        } catch (FormatException e) {
            return place;
        }
    }

    private @Nullable Instant oldest(List<ConsumerRecord<String, byte[]>> records, Instant now) {
        long oldest = Long.MAX_VALUE;
        for (ConsumerRecord<String, byte[]> record : records) {
            long sent = millis(record.timestamp(), now);
            // A routed record has the router's time, and may have waited long for that.
            oldest = Math.min(oldest, record.topic().equals(repartition) ? Math.min(sent, inside(record, now)) : sent);
        }
        return records.isEmpty() || oldest < 0 ? null : Instant.ofEpochMilli(oldest);
    }

    private static long inside(ConsumerRecord<String, byte[]> routed, Instant now) {
        try {
            return millis(Envelope.read(routed.value()).timestamp(), now);
        } catch (FormatException e) {
            return -1;
        }
    }

    /** Reads a timestamp in seconds or in any finer unit. Negative if it gives no time at which a record can have been sent. */
    private static long millis(long timestamp, Instant now) {
        long latest = now.plus(SKEW).toEpochMilli();
        long millis = timestamp < FIRST_TIMESTAMP / 10 ? 1000 * timestamp : timestamp;
        while (millis > 100 * latest) {
            millis /= 1000;
        }
        return millis < FIRST_TIMESTAMP || millis > latest ? -1 : Math.min(millis, now.toEpochMilli());
    }

    @Override
    public void close() {
        Cluster.close(consumer);
    }
}
