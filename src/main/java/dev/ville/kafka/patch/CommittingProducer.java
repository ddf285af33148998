package dev.ville.kafka.patch;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.internals.TransactionManager;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka's producer tries for ever to commit an offset of a topic that has been deleted, and the whole transaction waits
 * with it. This one gives up such an offset. It says nothing any more, since the records that it counts are gone.
 */
public final class CommittingProducer extends KafkaProducer<byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(CommittingProducer.class);
    private static final Hidden METADATA = new Hidden(KafkaProducer.class, "metadata");
    private static final Hidden TRANSACTIONS = new Hidden(KafkaProducer.class, "transactionManager");
    private static final Hidden PENDING = new Hidden(TransactionManager.class, "pendingTxnOffsetCommits");
    private static final long PATIENCE_MILLIS = 500;

    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(BasicThreadFactory.builder()
                    .namingPattern("ville-offsets")
                    .daemon(true)
                    .build());
    private final Admin admin;
    private final Predicate<String> isUsers;
    private volatile @Nullable Commit waiting;
    private @Nullable Commit seen;

    /** Offsets on their way, and their topics' ids when they left. */
    private static final class Commit {
        final Set<TopicPartition> partitions;
        final Map<String, Uuid> ids;

        Commit(Set<TopicPartition> partitions, Map<String, Uuid> ids) {
            this.partitions = partitions;
            this.ids = ids;
        }
    }

    /** Only the topics that {@code isUsers} accepts may come and go. */
    public CommittingProducer(Map<String, Object> settings, Admin admin, Predicate<String> isUsers) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.admin = admin;
        this.isUsers = isUsers;
        var unused =
                watcher.scheduleWithFixedDelay(this::watch, PATIENCE_MILLIS, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        waiting = new Commit(Set.copyOf(offsets.keySet()), ((Metadata) METADATA.of(this)).topicIds());
        try {
            super.sendOffsetsToTransaction(offsets, group);
        } finally {
            waiting = null;
        }
    }

    private void watch() {
        Commit commit = waiting;
        if (commit != null && commit.equals(seen)) {
            commit.partitions.stream()
                    .map(TopicPartition::topic)
                    .distinct()
                    .filter(isUsers)
                    .filter(topic -> isGone(topic, commit))
                    .forEach(topic -> giveUp(topic, commit));
        }
        seen = commit;
    }

    /** An id that the producer did not know counts as changed. At worst, records are read again, and known as such. */
    private boolean isGone(String topic, Commit commit) {
        try {
            TopicDescription now = admin.describeTopics(List.of(topic))
                    .allTopicNames()
                    .get(10, TimeUnit.SECONDS)
                    .values()
                    .iterator()
                    .next();
            return !now.topicId().equals(commit.ids.get(topic));
        } catch (ExecutionException | TimeoutException e) {
            return e.getCause() instanceof UnknownTopicOrPartitionException;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void giveUp(String topic, Commit commit) {
        Object transactions = TRANSACTIONS.of(this);
        synchronized (transactions) {
            if (commit.equals(waiting)
                    && ((Map<?, ?>) PENDING.of(transactions))
                            .keySet()
                            .removeIf(each -> ((TopicPartition) each).topic().equals(topic))) {
                LOG.info("Committing without the offsets of {}, which is no longer the topic that was read.", topic);
            }
        }
    }

    @Override
    public void close(Duration timeout) {
        watcher.shutdownNow();
        super.close(timeout);
    }
}
