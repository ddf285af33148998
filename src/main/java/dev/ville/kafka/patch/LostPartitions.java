package dev.ville.kafka.patch;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorContextImpl;
import org.apache.kafka.streams.processor.internals.StreamTask;

/**
 * A task of Kafka Streams that loses one of its input partitions goes on trying to commit its offset, which
 * ends the stream. This makes one thread's tasks forget such partitions. Only that thread may call it.
 */
public final class LostPartitions {
    private static final Hidden TASK = new Hidden(ProcessorContextImpl.class, "streamTask");
    private static final List<Hidden> BY_PARTITION = Stream.of(
                    "consumedOffsets",
                    "nextOffsetsAndMetadataToBeConsumed",
                    "committedOffsets",
                    "highWatermark",
                    "resetOffsetsForPartitions",
                    "partitionsToResume")
            .map(name -> new Hidden(StreamTask.class, name))
            .toList();

    private final Set<StreamTask> tasks = new HashSet<>();

    /** Looks after a processor's task, until what it returns is run. */
    public Runnable watch(ProcessorContext<?, ?> context) {
        var task = (StreamTask) TASK.of(context);
        tasks.add(task);
        forget(task);
        return () -> tasks.remove(task);
    }

    /** The listener of Streams gives the tasks their new partitions, so this follows it. */
    public ConsumerRebalanceListener after(ConsumerRebalanceListener streams) {
        return new ConsumerRebalanceListener() {
            private final Set<TopicPartition> revoked = new HashSet<>();

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                revoked.clear();
                try {
                    streams.onPartitionsAssigned(partitions);
                } finally {
                    tasks.forEach(LostPartitions::forget);
                }
            }

            /** A task may lose some partitions as a rebalance begins and the rest as it ends. Streams stops it only if it hears of all at once. */
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                revoked.addAll(partitions);
                streams.onPartitionsRevoked(Set.copyOf(revoked));
            }

            @Override
            public void onPartitionsLost(Collection<TopicPartition> partitions) {
                streams.onPartitionsLost(partitions);
            }
        };
    }

    private static void forget(StreamTask task) {
        for (Hidden field : BY_PARTITION) {
            Object held = field.of(task);
            Collection<?> partitions = held instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) held;
            partitions.retainAll(task.inputPartitions());
        }
    }
}
