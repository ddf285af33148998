package dev.ville.kafka.trainer;

import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TopicReader;
import dev.ville.observe.TrainerMeters;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sidecar's loop. Trainers share monitors through a consumer group, and rebuild a partition's histories from its
 * start; the group's offset only marks which jobs are done. A job that is done twice, after a crash, gives a second
 * result that the monitor refuses.
 */
public final class TrainerLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrainerLoop.class);
    private static final Duration POLL = Duration.ofMillis(200);

    private final Cluster cluster;
    private final Trainer trainer;
    private final TrainerMeters meters;
    private final KafkaConsumer<String, byte[]> consumer;
    private final Sender sender;
    private final Map<TopicPartition, Backlog> backlogs = new HashMap<>();

    /** Where the topic ended when a job's turn came. Reading on to there first finds any job that overtakes it. */
    private Map<TopicPartition, Long> ends = Map.of();

    private volatile boolean joined;
    private volatile boolean idle;

    public TrainerLoop(Cluster cluster, Trainer trainer, TrainerMeters meters) {
        this.cluster = cluster;
        this.trainer = trainer;
        this.meters = meters;
        consumer = cluster.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                cluster.topics().prefix() + "-trainer",
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName(),
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                (int) Duration.ofMinutes(30).toMillis(),
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                10_000,
                ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                5000,
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                10_000));
        sender = new Sender(cluster);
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
        meters.holding(
                backlogs.values().stream().mapToInt(Backlog::monitors).sum(),
                backlogs.values().stream().mapToLong(Backlog::samples).sum(),
                pending);
        if (pending == 0) {
            return;
        }
        if (ends.isEmpty()) {
            ends = consumer.endOffsets(backlogs.keySet());
        }
        if (TopicReader.hasReached(consumer, ends)) {
            ends = Map.of();
            Backlog.Pending next = backlogs.values().stream()
                    .flatMap(backlog -> backlog.longestWaiting().stream())
                    .min(Comparator.comparingLong(Backlog.Pending::timestamp))
                    .orElseThrow();
            work(next);
            backlogs.values().forEach(backlog -> backlog.finish(next));
            commit();
        }
    }

    private void work(Backlog.Pending pending) {
        Job job = pending.job();
        Instant start = Instant.now();
        Candidate candidate;
        byte[] bytes;
        try {
            candidate = trainer.train(job, pending.examples());
            bytes = PosteriorFormat.write(candidate);
        } catch (Trainer.Skipped e) {
            meters.ended(TrainerMeters.Outcome.SKIPPED);
            LOG.warn("{}: job {} is skipped: {}.", job.monitor(), job.version(), e.getMessage());
            return;
        } catch (RuntimeException e) {
            meters.ended(TrainerMeters.Outcome.FAILED);
            LOG.error("{}: job {} failed.", job.monitor(), job.version(), e);
            return;
        }
        for (byte[] part : PosteriorParts.split(job.monitor(), job.version(), bytes)) {
            sender.send(cluster.topics().posteriors(), job.monitor(), part);
        }
        sender.flush();
        meters.published(candidate, Duration.between(start, Instant.now()), Instant.now());
        LOG.info("{}: posterior {} is published. {}", job.monitor(), job.version(), certificateText(candidate));
    }

    private static String certificateText(Candidate candidate) {
        if (!candidate.posterior().certifiesTrainingSamples()) {
            return "Its certificate starts with the samples that follow its activation.";
        }
        return "Its randomised predictor's risk over "
                + Figures.count(candidate.certificate().n(), "covered sample") + " is at most "
                + Figures.upper(candidate.certificate().upper()) + ".";
    }

    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        backlogs.forEach((partition, backlog) ->
                offsets.put(partition, new OffsetAndMetadata(backlog.doneBefore(consumer.position(partition)))));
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
                partitions.forEach(partition -> backlogs.put(partition, new Backlog(0, meters)));
                consumer.committed(Set.copyOf(partitions)).forEach((partition, done) -> {
                    if (done != null) {
                        backlogs.put(partition, new Backlog(done.offset(), meters));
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
        try (sender) {
            consumer.close();
        }
    }
}
