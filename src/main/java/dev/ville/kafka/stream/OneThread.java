package dev.ville.kafka.stream;

import dev.ville.kafka.pace.ThreadShare;
import dev.ville.kafka.patch.LongerTransactions;
import dev.ville.kafka.patch.LostPartitions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What a stream thread's consumer, producer and tasks share. No other thread may use it.
 *
 * @param reading the id of the topic to which each of the consumer's positions belongs
 */
record OneThread(
        ThreadShare share,
        LostPartitions lostPartitions,
        LongerTransactions transactions,
        Map<TopicPartition, Long> reading) {
    OneThread(LongSupplier nanos) {
        this(new ThreadShare(nanos), new LostPartitions(), new LongerTransactions(), new HashMap<>());
    }

    boolean isReadFrom(TopicPartition partition, Uuid topicId) {
        return Objects.equals(reading.get(partition), TopicIds.folded(topicId));
    }
}
