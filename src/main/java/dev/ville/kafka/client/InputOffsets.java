package dev.ville.kafka.client;

import dev.ville.config.Configuration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What the brokers say of the partitions that the stream reads, and that exist. */
public final class InputOffsets {
    static final String ACTION = "measure the consumer lag";

    private final Admin admin;
    private final Map<TopicPartition, OffsetAndMetadata> committed;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> starts;

    public InputOffsets(Cluster cluster) {
        this(cluster, cluster.configuration(), Set.of());
    }

    /** With further topics than the configuration names. */
    public InputOffsets(Cluster cluster, Configuration configuration, Set<String> further) {
        admin = cluster.admin();
        committed = committed(cluster);
        Set<String> topics = inputs(configuration);
        topics.addAll(further);
        topics.retainAll(Cluster.await(ACTION, admin.listTopics().names()));
        partitions = Cluster.await(ACTION, admin.describeTopics(topics).allTopicNames()).values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(each -> new TopicPartition(topic.name(), each.partition())))
                .toList();
        starts = offsets(OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED);
    }

    static Map<TopicPartition, OffsetAndMetadata> committed(Cluster cluster) {
        return Cluster.await(
                ACTION,
                cluster.admin()
                        .listConsumerGroupOffsets(cluster.topics().prefix())
                        .partitionsToOffsetAndMetadata());
    }

    /**
     * The inputs without offsets, if the group has any. Kafka deletes a topic's offsets with it, and a stopped group's all
     * at once, so these were made since the group last read them.
     */
    public static Set<String> unread(Cluster cluster) {
        Set<String> read =
                committed(cluster).keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
        Set<String> unread = inputs(cluster.configuration());
        unread.removeAll(read);
        return read.contains(cluster.topics().repartition()) ? unread : Set.of();
    }

    private static Set<String> inputs(Configuration configuration) {
        var own = new Topics(configuration.prefix());
        Set<String> topics = new HashSet<>(own.ownInputs());
        topics.add(own.repartition());
        topics.addAll(configuration.monitorsByTopic().keySet());
        return topics;
    }

    boolean isAnyCommitted() {
        return !committed.isEmpty();
    }

    /** Where the stream would go on. From an offset past the end, as an earlier topic of the name may leave, it starts again. */
    long next(TopicPartition partition, long end) {
        long next = next(partition);
        return next > end ? starts.getOrDefault(partition, 0L) : next;
    }

    private long next(TopicPartition partition) {
        OffsetAndMetadata done = committed.get(partition);
        return Math.max(starts.getOrDefault(partition, 0L), done == null ? 0 : done.offset());
    }

    /** Asks anew, so these are no older than the committed offsets. */
    Map<TopicPartition, Long> ends(IsolationLevel level) {
        return offsets(OffsetSpec.latest(), level);
    }

    /** By topic. Records that retention has deleted, and those of open transactions, do not count. */
    Map<String, Long> lag() {
        Map<String, Long> lag = new HashMap<>();
        ends(IsolationLevel.READ_COMMITTED)
                .forEach((partition, end) ->
                        lag.merge(partition.topic(), Math.max(0, end - next(partition)), Long::sum));
        return lag;
    }

    /** By topic, the offsets that retention deleted before they were read. A single one is likely a transaction's marker. */
    public Map<String, Long> expired() {
        Map<String, Long> expired = new TreeMap<>();
        committed.forEach((partition, done) -> {
            if (done != null && next(partition) > done.offset() + 1) {
                expired.merge(partition.topic(), next(partition) - done.offset(), Long::sum);
            }
        });
        return expired;
    }

    private Map<TopicPartition, Long> offsets(OffsetSpec which, IsolationLevel level) {
        var listed = admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions(level));
        return Cluster.await(ACTION, listed.all()).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().offset()));
    }
}
