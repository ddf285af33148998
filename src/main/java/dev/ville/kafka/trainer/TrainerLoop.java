package dev.ville.kafka.trainer;

import dev.ville.engine.training.Trainer;
import dev.ville.history.Shelf;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.TopicReader;
import dev.ville.observe.TrainerMeters;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sidecar's loop. Trainers share monitors through a consumer group, and rebuild a partition's histories from its
 * start; the group's offset only marks which jobs are done, and which were begun. A job that is done twice, after a crash, gives a second
 * result that the monitor refuses.
 */
public final class TrainerLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrainerLoop.class);
    private static final Duration POLL = Duration.ofMillis(200);

    static final Duration LONGEST_JOB = Duration.ofMinutes(30);

    /** These two cap what reading takes of the heap. A record may have 1 MB, and is fetched compressed. */
    private static final int RECORDS_PER_POLL = 32;

    private static final int BYTES_PER_FETCH = 4 << 20;

    private final Cluster cluster;
    private final Shelf shelf;
    private final TrainerMeters meters;
    private final KafkaConsumer<String, byte[]> consumer;
    private final Worker worker;
    private final Map<TopicPartition, Backlog> backlogs = new HashMap<>();

    /** Where the topic ended when a job's turn came. Reading on to there first finds any job that overtakes it. */
    private Map<TopicPartition, Long> ends = Map.of();

    private Instant counted = Instant.EPOCH;
    private volatile boolean joined;
    private volatile boolean idle;

    /** The histories go to temporary files in the folder. */
    public TrainerLoop(Cluster cluster, Trainer trainer, TrainerMeters meters, Path folder) {
        this.cluster = cluster;
        shelf = new Shelf(folder);
        this.meters = meters;
        consumer = cluster.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                cluster.topics().prefix() + "-trainer",
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName(),
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                (int) LONGEST_JOB.toMillis(),
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                RECORDS_PER_POLL,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                BYTES_PER_FETCH,
                ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                5000,
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                10_000));
        worker = new Worker(cluster, trainer, meters);
    }

    /** Whether it has joined its group, which needs the topics that the monitor creates. */
    public boolean isReady() {
        return joined;
    }

    /** Whether its last look found neither records nor an open job. */
    public boolean isIdle() {
        return idle;
    }

    public void runUntil(BooleanSupplier stop) {
        consumer.subscribe(List.of(cluster.topics().training()), new Assignment());
        while (!stop.getAsBoolean()) {
            try {
                step();
            } catch (RetriableException | RebalanceInProgressException | CommitFailedException e) {
                LOG.warn("Trying again: {}", e.getMessage());
            } catch (KafkaFailure e) {
                if (!(e.getCause() instanceof RetriableException)) {
                    throw e;
                }
                LOG.warn("Trying again: {}", e.getMessage());
            }
        }
    }

    private void step() {
        ConsumerRecords<String, byte[]> records = consumer.poll(pendingJobs() > 0 ? Duration.ofMillis(10) : POLL);
        for (TopicPartition partition : records.partitions()) {
            records.records(partition).forEach(Objects.requireNonNull(backlogs.get(partition))::add);
        }
        int pending = pendingJobs();
        idle = records.isEmpty() && pending == 0;
        if (records.isEmpty() || Instant.now().isAfter(counted.plus(POLL))) {
            count();
        }
        if (pending == 0) {
            return;
        }
        if (ends.isEmpty()) {
            ends = consumer.endOffsets(backlogs.keySet());
        }
        if (TopicReader.hasReached(consumer, ends)) {
            ends = Map.of();
            count();
            Backlog.Pending next = backlogs.values().stream()
                    .flatMap(backlog -> backlog.longestWaiting().stream())
                    .min(Backlog.Pending.IN_TURN)
                    .orElseThrow();
            commit(next);
            worker.work(next);
            backlogs.values().forEach(backlog -> backlog.finish(next));
            commit(null);
        }
    }

    private void count() {
        counted = Instant.now();
        meters.holding(shelf.monitors(), shelf.samples(), shelf.bytes(), pendingJobs());
    }

    private void commit(Backlog.@Nullable Pending beginning) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        backlogs.forEach((partition, backlog) ->
                offsets.put(partition, backlog.progress(consumer.position(partition), beginning)));
        consumer.commitSync(offsets);
    }

    private int pendingJobs() {
        return backlogs.values().stream().mapToInt(Backlog::pendingJobs).sum();
    }

    private final class Assignment implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            if (!partitions.isEmpty()) {
                consumer.seekToBeginning(partitions);
                partitions.forEach(
                        partition -> backlogs.put(partition, new Backlog(new OffsetAndMetadata(0), shelf, meters)));
                consumer.committed(Set.copyOf(partitions)).forEach((partition, done) -> {
                    if (done != null) {
                        backlogs.put(partition, new Backlog(done, shelf, meters));
                    }
                });
            }
            ends = Map.of();
            joined = !consumer.partitionsFor(cluster.topics().training()).isEmpty();
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.stream().map(backlogs::remove).filter(Objects::nonNull).forEach(Backlog::close);
            ends = Map.of();
        }
    }

    @Override
    public void close() {
        try (shelf;
                worker) {
            consumer.close();
        }
    }
}
