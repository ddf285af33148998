package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.codec.OutputReader;
import dev.ville.config.MonitorConfiguration;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.TopicReader;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads what a monitor's input topics still hold, as the monitor would, outside any group and changing nothing. It reads
 * committed records up to where the topics end now, and merges the partitions by the records' timestamps.
 */
public final class HeldInputs {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Cluster cluster;
    private final String monitor;
    private final Payloads payloads;
    private final SampleReaders readers;

    /** The records of each partition that have been fetched, and are yet to have their turn. */
    private final Map<TopicPartition, Deque<ConsumerRecord<byte[], byte[]>>> fetched = new HashMap<>();

    private final PriorityQueue<Deque<ConsumerRecord<byte[], byte[]>>> earliestFirst = new PriorityQueue<>(
            Comparator.comparingLong(queue -> queue.element().timestamp()));

    private long rejected;

    public HeldInputs(Cluster cluster, String monitor) {
        this.cluster = cluster;
        this.monitor = monitor;
        payloads = new Payloads(cluster.configuration(), Duration.ZERO);
        readers = new SampleReaders(cluster.configuration());
    }

    /** The monitor's alerts that are still held, oldest first. */
    public List<Alert> alerts() {
        List<Alert> alerts = new ArrayList<>();
        try (var reader = new TopicReader(cluster, cluster.topics().alerts())) {
            reader.drain((key, value) -> {
                if (monitor.equals(key)) {
                    alerts.add(OutputReader.alert(value));
                }
            });
        }
        return alerts;
    }

    /** Feeds each of the monitor's rows to the sink that is given for it. Returns how many were rejected. */
    public long read(BiFunction<SampleReader, Row, SampleSink> sinks) {
        MonitorConfiguration own = cluster.configuration().monitor(monitor);
        try (var consumer = cluster.byteConsumer()) {
            List<TopicPartition> partitions = Stream.of(cluster.topics().samples(), own.topic(), own.labelTopic())
                    .filter(Objects::nonNull)
                    .distinct()
                    .flatMap(topic -> TopicReader.partitions(consumer, topic).stream())
                    .toList();
            consumer.assign(partitions);
            partitions.forEach(partition -> fetched.put(partition, new ArrayDeque<>()));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            for (fetch(consumer, ends); !earliestFirst.isEmpty(); ) {
                Deque<ConsumerRecord<byte[], byte[]>> queue = earliestFirst.remove();
                take(queue.remove(), sinks);
                if (queue.isEmpty()) {
                    fetch(consumer, ends);
                } else {
                    earliestFirst.add(queue);
                }
            }
        }
        return rejected;
    }

    /** Polls until each partition has a record in hand, or none left. The others pause, so that none piles up. */
    private void fetch(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            List<TopicPartition> wanted = ends.keySet().stream()
                    .filter(each -> queue(each).isEmpty() && consumer.position(each) < end(ends, each))
                    .toList();
            if (wanted.isEmpty()) {
                return;
            }
            if (Instant.now().isAfter(deadline)) {
                throw new KafkaFailure(
                        "Kafka stopped answering while " + wanted.get(0).topic() + " was being read");
            }
            consumer.pause(ends.keySet());
            consumer.resume(wanted);
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            for (TopicPartition partition : records.partitions()) {
                deadline = Instant.now().plus(PATIENCE);
                records.records(partition).stream()
                        .filter(record -> record.offset() < end(ends, partition))
                        .forEach(queue(partition)::add);
                if (!queue(partition).isEmpty()) {
                    earliestFirst.add(queue(partition));
                }
            }
        }
    }

    private Deque<ConsumerRecord<byte[], byte[]>> queue(TopicPartition partition) {
        return Objects.requireNonNull(fetched.get(partition));
    }

    private static long end(Map<TopicPartition, Long> ends, TopicPartition partition) {
        return ends.getOrDefault(partition, 0L);
    }

    private void take(ConsumerRecord<byte[], byte[]> record, BiFunction<SampleReader, Row, SampleSink> sinks) {
        Envelope envelope = Peek.envelope(record);
        SampleReader reader = readers.forRecord(monitor, envelope);
        Instant sent = Deliveries.sent(envelope, Instant.now());
        List<JsonRow> rows = rows(envelope);
        for (int number = 0; number < rows.size(); number++) {
            JsonRow row = rows.get(number);
            try {
                Routing.requireOf(monitor, row, number == 0);
                reader.feed(row, envelope.key(), payloads::key, sent, sinks.apply(reader, row));
            } catch (UnusableRecord e) {
                rejected++;
            }
        }
    }

    private List<JsonRow> rows(Envelope envelope) {
        boolean own = false;
        try {
            own = payloads.monitors(envelope).contains(monitor);
            return own ? payloads.rows(envelope) : List.of();
        } catch (UnusableRecord e) {
            rejected += own ? 1 : 0;
            return List.of();
        }
    }
}
