package dev.ville.kafka.patch;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * When a topic leaves the subscription, the consumer gives up its partitions as the rebalance begins, and the tasks of
 * Streams learn of it as the rebalance ends. In between they ask about partitions that are no longer here. Kafka's own
 * consumer then throws, and this one answers that there is nothing to read.
 */
public class LenientConsumer extends KafkaConsumer<byte[], byte[]> {
    protected LenientConsumer(Map<String, Object> settings, Deserializer<byte[]> values) {
        super(settings, new ByteArrayDeserializer(), values);
    }

    /**
     * Streams asks for this only to commit past markers, so it never commits the 0. Kafka's own consumer would wait a
     * minute for the position of a partition that no longer exists.
     */
    @Override
    public long position(TopicPartition partition) {
        try {
            return assignment().contains(partition) ? super.position(partition, Duration.ZERO) : 0;
        } catch (TimeoutException e) {
            return 0;
        }
    }

    @Override
    public OptionalLong currentLag(TopicPartition partition) {
        return assignment().contains(partition) ? super.currentLag(partition) : OptionalLong.of(0);
    }

    @Override
    public void pause(Collection<TopicPartition> partitions) {
        super.pause(assigned(partitions));
    }

    @Override
    public void resume(Collection<TopicPartition> partitions) {
        super.resume(assigned(partitions));
    }

    private List<TopicPartition> assigned(Collection<TopicPartition> partitions) {
        return partitions.stream().filter(assignment()::contains).toList();
    }
}
