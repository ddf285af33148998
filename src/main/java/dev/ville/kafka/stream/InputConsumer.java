package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.engine.Origin;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream's consumer. It gives every input record its topic's id as a header, and reads a topic that was made again
 * from its start: Kafka's own consumer keeps its position by name, and would skip as many records as it had read.
 */
final class InputConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(InputConsumer.class);
    private static final String HEADER = "ville.topic";

    private final TopicIds ids;
    private final String repartition;
    private final Set<String> unread;

    /** The id of the topic to which each position belongs. */
    private final Map<TopicPartition, Long> reading = new HashMap<>();

    /** @param unread the topics that the group has not read, though it has read others */
    InputConsumer(Map<String, Object> settings, TopicIds ids, String repartition, Set<String> unread) {
        super(settings, new ByteArrayDeserializer(), new Listener(ids));
        this.ids = ids;
        this.repartition = repartition;
        this.unread = new HashSet<>(unread);
    }

    /** Only a consumer's plug-ins hear of its metadata. It fetches by id, so it reaches a new topic only after such news. */
    private static final class Listener extends ByteArrayDeserializer implements ClusterResourceListener {
        private final TopicIds ids;

        Listener(TopicIds ids) {
            this.ids = ids;
        }

        @Override
        public void onUpdate(ClusterResource cluster) {
            ids.expire();
        }
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
        Set<TopicPartition> inputs = new HashSet<>(assignment());
        inputs.removeIf(partition -> partition.topic().equals(repartition));
        Map<String, Long> known =
                ids.of(inputs.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> kept = new HashMap<>();
        polled.partitions().forEach(partition -> kept.put(partition, polled.records(partition)));
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(polled.nextOffsets());
        for (TopicPartition partition : inputs) {
            List<ConsumerRecord<byte[], byte[]>> records = kept.getOrDefault(partition, List.of());
            Long id = known.get(partition.topic());
            if (id == null) {
                // They are fetched again, until it is known where they come from.
                kept.remove(partition);
                next.remove(partition);
                if (!records.isEmpty()) {
                    seek(partition, records.get(0).offset());
                }
            } else if (isMadeAgain(partition, id)) {
                LOG.warn(
                        "The topic {} was made again; reading its partition {} from the start.",
                        partition.topic(),
                        partition.partition());
                unread.add(partition.topic());
                kept.remove(partition);
                // The stream would else commit the old topic's offset for the new one.
                next.put(partition, new OffsetAndMetadata(0));
                seekToBeginning(List.of(partition));
            } else if (!records.isEmpty()) {
                Header header = header(id, unread.contains(partition.topic()));
                records.forEach(record -> record.headers().add(header));
            }
        }
        return new ConsumerRecords<>(kept, next);
    }

    private boolean isMadeAgain(TopicPartition partition, long id) {
        Long before = id == Origin.NO_ID ? null : reading.put(partition, id);
        return before != null && before != id;
    }

    static Header header(long topicId, boolean topicIsNew) {
        return new RecordHeader(
                HEADER,
                ByteBuffer.allocate(Long.BYTES + 1)
                        .putLong(topicId)
                        .put((byte) (topicIsNew ? 1 : 0))
                        .array());
    }

    /** Adds what the header says. It is the last of its name, so a producer's cannot pass for it. */
    static Envelope identified(Envelope envelope, Headers headers) {
        Header header = headers.lastHeader(HEADER);
        if (header == null) {
            return envelope;
        }
        var in = ByteBuffer.wrap(header.value());
        return envelope.from(in.getLong(), in.get() != 0);
    }
}
