package dev.ville.kafka.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Envelope;
import dev.ville.input.row.JsonRow;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads the first records of the monitor's inputs as the monitor would, outside any group and changing nothing. */
public final class Peek {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Takes one record. {@code monitors} and {@code rows} throw what the monitor would reject it for. */
    public interface Viewer {
        void show(Envelope envelope, Supplier<List<String>> monitors, Supplier<List<JsonRow>> rows);
    }

    private final Cluster cluster;
    private final Map<String, List<String>> monitorsByTopic;
    private final Payloads payloads;

    public Peek(Cluster cluster) {
        this.cluster = cluster;
        monitorsByTopic = cluster.configuration().monitorsByTopic();
        payloads = new Payloads(cluster.configuration(), Duration.ZERO);
    }

    public List<String> topics() {
        return Stream.concat(
                        monitorsByTopic.keySet().stream().sorted(),
                        Stream.of(cluster.topics().samples()))
                .toList();
    }

    /** Returns how many records it showed, or nothing if there is no such topic. */
    public OptionalInt first(String topic, int most, Viewer viewer) {
        try (var consumer = cluster.byteConsumer()) {
            List<TopicPartition> partitions = TopicReader.partitions(consumer, topic);
            if (partitions.isEmpty()) {
                return OptionalInt.empty();
            }
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Instant deadline = Instant.now().plus(PATIENCE);
            int shown = 0;
            while (shown < most
                    && !TopicReader.hasReached(consumer, ends)
                    && Instant.now().isBefore(deadline)) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (shown < most) {
                        shown++;
                        Envelope envelope = envelope(record);
                        viewer.show(envelope, () -> payloads.monitors(envelope), () -> payloads.rows(envelope));
                    }
                }
            }
            return OptionalInt.of(shown);
        }
    }

    static Envelope envelope(ConsumerRecord<byte[], byte[]> record) {
        return Envelope.of(
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                Payloads.headers(record.headers()));
    }

    /** The id that a record's key stands for. */
    public JsonNode key(byte[] key) {
        return payloads.key(key);
    }
}
