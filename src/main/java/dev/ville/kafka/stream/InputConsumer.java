package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.engine.Origin;
import dev.ville.kafka.patch.LenientConsumer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream's consumer. It gives every input record its topic's id as a header, and reads a topic that was made again
 * from its start: Kafka's own consumer keeps its position by name, and would skip as many records as it had read. It
 * subscribes to the topics of the latest revision, so a change of them costs a rebalance and no restart.
 */
final class InputConsumer extends LenientConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(InputConsumer.class);
    private static final String HEADER = "ville.topic";

    private final TopicIds ids;
    private final Instance instance;
    private final String repartition;
    private final Set<String> unread;
    private final RefusedTopics refused = new RefusedTopics();
    private final Set<TopicPartition> pausedByStreams = new HashSet<>();
    private Set<String> subscribed = Set.of();
    private @Nullable ConsumerRebalanceListener rebalances;

    /** @param unread the topics that the group has not read, though it has read others */
    InputConsumer(
            Map<String, Object> settings, TopicIds ids, Instance instance, String repartition, Set<String> unread) {
        super(settings, new Listener(ids));
        this.ids = ids;
        this.instance = instance;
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
    public void subscribe(Pattern anyTopic, ConsumerRebalanceListener listener) {
        rebalances = instance.thread().lostPartitions().after(listener);
        subscribeToInputs(rebalances);
    }

    private void subscribeToInputs(ConsumerRebalanceListener listener) {
        subscribed = instance.edition().inputs();
        super.subscribe(
                Pattern.compile(Stream.concat(subscribed.stream(), Stream.of(repartition))
                        .map(Pattern::quote)
                        .collect(Collectors.joining("|"))),
                listener);
    }

    @Override
    public void pause(Collection<TopicPartition> partitions) {
        pausedByStreams.addAll(partitions);
        super.pause(partitions);
    }

    @Override
    public void resume(Collection<TopicPartition> partitions) {
        partitions.forEach(pausedByStreams::remove);
        super.resume(partitions);
    }

    /** One user's topic that this login may see and may not read must not stop the others. */
    private ConsumerRecords<byte[], byte[]> pollReadable(Duration timeout) {
        refused.review(this::assignment, partition -> super.pause(List.of(partition)), partition -> {
            if (!pausedByStreams.contains(partition)) {
                super.resume(List.of(partition));
            }
        });
        try {
            return super.poll(timeout);
        } catch (TopicAuthorizationException e) {
            refused.add(e, instance.edition().configuration().monitorsByTopic());
            return ConsumerRecords.empty();
        }
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        Set<String> wanted = instance.edition().inputs();
        if (rebalances != null && !subscribed.equals(wanted)) {
            subscribeToInputs(rebalances);
        }
        ConsumerRecords<byte[], byte[]> polled = pollReadable(timeout);
        Set<TopicPartition> inputs = new HashSet<>(assignment());
        inputs.removeIf(partition -> partition.topic().equals(repartition));
        Map<String, Long> known =
                ids.of(inputs.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> kept = new HashMap<>();
        polled.partitions().forEach(partition -> kept.put(partition, polled.records(partition)));
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(polled.nextOffsets());
        // Streams pauses a partition until its task runs, and fails on any word of it before.
        inputs.removeAll(paused());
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
        Long before = id == Origin.NO_ID ? null : instance.thread().reading().put(partition, id);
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
