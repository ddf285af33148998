package dev.ville.kafka;

import dev.ville.observe.PipelineMeters;
import dev.ville.observe.PipelineMeters.StreamState;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the pipeline's metrics current. The lag is asked of the brokers, because a consumer's own figure stands still
 * when its thread is stuck, and leaves out partitions that nobody reads.
 */
public final class PipelineWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineWatch.class);
    private static final Duration STATE_PERIOD = Duration.ofMillis(250);
    private static final Duration LAG_PERIOD = Duration.ofSeconds(5);
    private static final String ACTION = "measure the consumer lag";

    /** Two threads, so that a broker that does not answer holds up no change of state. */
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);

    private final Cluster cluster;
    private final PipelineMeters meters;
    private boolean failing;

    public PipelineWatch(Cluster cluster, Supplier<KafkaStreams.State> state, PipelineMeters meters) {
        this.cluster = cluster;
        this.meters = meters;
        every(STATE_PERIOD, () -> meters.stream(simplified(state.get())));
        every(LAG_PERIOD, this::measure);
    }

    private void every(Duration period, Runnable task) {
        var unused = timer.scheduleWithFixedDelay(task, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static StreamState simplified(KafkaStreams.State state) {
        return switch (state) {
            case CREATED, REBALANCING -> StreamState.REBALANCING;
            case RUNNING -> StreamState.RUNNING;
            default -> StreamState.STOPPED;
        };
    }

    private void measure() {
        try {
            meters.answered(lag(cluster));
            failing = false;
        } catch (RuntimeException e) {
            meters.unanswered();
            if (!failing && !timer.isShutdown()) {
                LOG.warn("Still trying, but {}", e.getMessage());
            }
            failing = true;
        }
    }

    /** By topic. Records that retention has deleted, and those of open transactions, do not count. */
    static Map<String, Long> lag(Cluster cluster) {
        Admin admin = cluster.admin();
        Map<TopicPartition, OffsetAndMetadata> committed = Cluster.await(
                ACTION,
                admin.listConsumerGroupOffsets(cluster.topics().prefix()).partitionsToOffsetAndMetadata());
        List<TopicPartition> partitions = partitions(cluster);
        Map<TopicPartition, Long> starts = offsets(admin, partitions, OffsetSpec.earliest());
        Map<String, Long> lag = new HashMap<>();
        offsets(admin, partitions, OffsetSpec.latest()).forEach((partition, end) -> {
            OffsetAndMetadata done = committed.get(partition);
            long next = Math.max(starts.getOrDefault(partition, 0L), done == null ? 0 : done.offset());
            lag.merge(partition.topic(), Math.max(0, end - next), Long::sum);
        });
        return lag;
    }

    /** Of the topics that the stream reads, and that exist. */
    private static List<TopicPartition> partitions(Cluster cluster) {
        Topics own = cluster.topics();
        Set<String> topics = new HashSet<>(List.of(own.samples(), own.posteriors(), own.control(), own.repartition()));
        topics.addAll(Router.monitorsByTopic(cluster.configuration()).keySet());
        Admin admin = cluster.admin();
        topics.retainAll(Cluster.await(ACTION, admin.listTopics().names()));
        var described = admin.describeTopics(topics);
        return Cluster.await(ACTION, described.allTopicNames()).values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(each -> new TopicPartition(topic.name(), each.partition())))
                .toList();
    }

    private static Map<TopicPartition, Long> offsets(Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
        var listed = admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        return Cluster.await(ACTION, listed.all()).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
