package dev.ville.kafka.client;

import dev.ville.codec.OutputFormat;
import dev.ville.observe.page.Archive;
import dev.ville.report.SeriesName;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Finds a series' past in the one partition that its key hashes to. The bounds topic may hold a billion records, so it
 * is probed at a fixed number of offsets, closer together towards its end. The status topic is probed too: it still
 * has a monitor that is too quiet to be found among the bounds.
 */
final class TopicArchive implements Archive, AutoCloseable {
    private static final int PROBES_OF_STATUS = 60;
    private static final int PROBES_OF_BOUNDS = 200;
    private static final int OFFSETS_PER_PROBE = 3000;
    private static final int MOST_ALERT_OFFSETS = 200_000;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Extent(TopicPartition partition, long start, long end) {
        /** The offset that lies the square of this share of the way back from the end. */
        long back(double share) {
            return end - Math.round(share * share * (double) (end - start));
        }
    }

    private final KafkaConsumer<String, byte[]> consumer;
    private final Topics topics;
    private final Deque<ConsumerRecord<String, byte[]>> fetched = new ArrayDeque<>();

    /** Whether the consumer has been given a position since the partition was opened. */
    private boolean placed;

    TopicArchive(Cluster cluster) {
        topics = cluster.topics();
        // A probe needs few batches, and must not queue behind a fetch that waits at the topic's end.
        consumer = cluster.consumer(Map.of(
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                256 << 10,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                (int) PATIENCE.toMillis()));
    }

    @Override
    public void sampleStatuses(SeriesName series, Predicate<byte[]> reader) {
        probe(topics.status(), OutputFormat.statusKey(series), PROBES_OF_STATUS, reader);
    }

    @Override
    public void sampleBounds(String monitor, Predicate<byte[]> reader) {
        probe(topics.bounds(), monitor, PROBES_OF_BOUNDS, reader);
    }

    private void probe(String topic, String key, int probes, Predicate<byte[]> reader) {
        Extent extent = open(topic, key);
        for (int left = probes; left > 0; left--) {
            long from = extent.back((double) left / probes);
            long until = Math.min(from + OFFSETS_PER_PROBE, extent.back((left - 1.0) / probes));
            read(extent.partition(), key, from, until, record -> reader.test(record.value()));
        }
    }

    @Override
    public long alerts(String monitor, long position, ObjLongConsumer<byte[]> reader) {
        Extent extent = open(topics.alerts(), monitor);
        long from = Math.max(position, Math.max(extent.start(), extent.end() - MOST_ALERT_OFFSETS));
        read(extent.partition(), monitor, from, extent.end(), record -> {
            reader.accept(record.value(), record.offset() + 1);
            return false;
        });
        return extent.end();
    }

    private Extent open(String topic, String key) {
        int partitions = TopicReader.partitions(consumer, topic).size();
        if (partitions == 0) {
            throw new KafkaFailure("there is no topic " + topic);
        }
        var partition = new TopicPartition(
                topic, Utils.toPositive(Utils.murmur2(key.getBytes(StandardCharsets.UTF_8))) % partitions);
        List<TopicPartition> only = List.of(partition);
        consumer.assign(only);
        placed = false;
        return new Extent(
                partition,
                consumer.beginningOffsets(only).getOrDefault(partition, 0L),
                consumer.endOffsets(only).getOrDefault(partition, 0L));
    }

    /** Offers the key's records between two offsets, until one is taken. Calls must move forward through the partition. */
    private void read(
            TopicPartition partition,
            String key,
            long from,
            long until,
            Predicate<ConsumerRecord<String, byte[]>> reader) {
        // A seek throws away what has been fetched, so a short way is read through.
        if (from < until && (!placed || from - consumer.position(partition) > OFFSETS_PER_PROBE)) {
            consumer.seek(partition, from);
            fetched.clear();
            placed = true;
        }
        while (from < until && fetch(partition, until) && fetched.element().offset() < until) {
            ConsumerRecord<String, byte[]> record = fetched.remove();
            if (record.offset() >= from && key.equals(record.key()) && record.value() != null && reader.test(record)) {
                return;
            }
        }
    }

    /** Returns false if no record is in hand, and none is left before the offset. */
    private boolean fetch(TopicPartition partition, long until) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (fetched.isEmpty() && consumer.position(partition) < until) {
            if (System.nanoTime() - deadline > 0) {
                throw new KafkaFailure("Kafka stopped answering while " + partition.topic() + " was being read");
            }
            consumer.poll(POLL).forEach(fetched::add);
        }
        return !fetched.isEmpty();
    }

    @Override
    public void close() {
        Cluster.close(consumer);
    }
}
