package dev.ville.kafka;

import dev.ville.codec.OutputFormat;
import dev.ville.engine.SeriesName;
import dev.ville.observe.page.Archive;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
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

    private record Extent(TopicPartition partition, long start, long end) {}

    private final KafkaConsumer<String, byte[]> consumer;
    private final Topics topics;

    TopicArchive(Cluster cluster) {
        topics = cluster.topics();
        // A probe needs one batch, and must not queue behind a fetch that waits at the topic's end.
        consumer = cluster.consumer(Map.of(
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                64 << 10,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                100,
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                (int) PATIENCE.toMillis()));
    }

    @Override
    public void sample(SeriesName series, Function<byte[], Use> reader) {
        probe(topics.status(), OutputFormat.statusKey(series), PROBES_OF_STATUS, reader);
        probe(topics.bounds(), series.monitor(), PROBES_OF_BOUNDS, reader);
    }

    private void probe(String topic, String key, int probes, Function<byte[], Use> reader) {
        Extent extent = open(topic, key);
        long until = extent.end();
        Use use = Use.PASSED;
        for (int probe = 1; probe <= probes && use != Use.TOO_OLD; probe++) {
            double depth = Math.pow((double) probe / probes, 2);
            long from = extent.end() - Math.round(depth * (double) (extent.end() - extent.start()));
            use = read(
                    extent.partition(),
                    key,
                    from,
                    Math.min(until, from + OFFSETS_PER_PROBE),
                    record -> reader.apply(record.value()));
            until = from;
        }
    }

    @Override
    public long alerts(String monitor, long position, ObjLongConsumer<byte[]> reader) {
        Extent extent = open(topics.alerts(), monitor);
        long from = Math.max(position, Math.max(extent.start(), extent.end() - MOST_ALERT_OFFSETS));
        read(extent.partition(), monitor, from, extent.end(), record -> {
            reader.accept(record.value(), record.offset() + 1);
            return Use.PASSED;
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
        return new Extent(
                partition,
                consumer.beginningOffsets(only).getOrDefault(partition, 0L),
                consumer.endOffsets(only).getOrDefault(partition, 0L));
    }

    /** Offers the key's records between two offsets, until one is not passed over. */
    private Use read(
            TopicPartition partition,
            String key,
            long from,
            long until,
            Function<ConsumerRecord<String, byte[]>, Use> reader) {
        consumer.seek(partition, from);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (consumer.position(partition) < until) {
            if (System.nanoTime() - deadline > 0) {
                throw new KafkaFailure("Kafka stopped answering while " + partition.topic() + " was being read");
            }
            for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                if (record.offset() < until && key.equals(record.key()) && record.value() != null) {
                    Use use = reader.apply(record);
                    if (use != Use.PASSED) {
                        return use;
                    }
                }
            }
        }
        return Use.PASSED;
    }

    @Override
    public void close() {
        PageFeed.close(consumer);
    }
}
