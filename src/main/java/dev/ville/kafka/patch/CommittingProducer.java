package dev.ville.kafka.patch;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
 * Kafka's producer tries for ever to commit an offset under the id of a topic that has been deleted, and the whole
 * transaction waits with it. This one gives up the offsets of a topic that is gone, and sends those of its successor again.
 */
public final class CommittingProducer extends KafkaProducer<byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(CommittingProducer.class);
    private static final Hidden METADATA = new Hidden(KafkaProducer.class, "metadata");
    private static final Hidden TRANSACTIONS = new Hidden(KafkaProducer.class, "transactionManager");
    private static final Hidden PENDING = new Hidden(TransactionManager.class, "pendingTxnOffsetCommits");
    private static final long PATIENCE_MILLIS = 500;
    private static final Duration CLOSING = Duration.ofSeconds(10);

    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(BasicThreadFactory.builder()
                    .namingPattern("ville-offsets")
                    .daemon(true)
                    .build());
    private final Admin admin;
    private final Predicate<String> isUsers;
    private final BiPredicate<TopicPartition, Uuid> isReadFrom;
    private volatile @Nullable Commit waiting;
    private @Nullable Commit seen;
    private final TransactionTimeout timeouts;
    private final Duration timeout;
    private volatile @Nullable Instant begun;

    /** Offsets on their way, and their topics' ids when they left. */
    private static final class Commit {
        final Set<TopicPartition> partitions;
        final Map<String, Uuid> ids;

        /** Those that were given up, and that exist under this other id. */
        final Map<TopicPartition, Uuid> succeeded = new ConcurrentHashMap<>();

        Commit(Set<TopicPartition> partitions, Map<String, Uuid> ids) {
            this.partitions = partitions;
            this.ids = ids;
        }
    }

    /**
     * Makes the producer of one stream thread.
     *
     * @param timeouts hears of the transactions that fail
     * @param isUsers whether a topic is one of those that may come and go
     * @param isReadFrom whether the calling thread's position in a partition is one in the topic of that id
     */
    public CommittingProducer(
            Map<String, Object> settings,
            TransactionTimeout timeouts,
            Admin admin,
            Predicate<String> isUsers,
            BiPredicate<TopicPartition, Uuid> isReadFrom) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.timeouts = timeouts;
        timeout = TransactionTimeout.of(settings);
        this.admin = admin;
        this.isUsers = isUsers;
        this.isReadFrom = isReadFrom;
        var unused =
                watcher.scheduleWithFixedDelay(this::watch, PATIENCE_MILLIS, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void beginTransaction() {
        super.beginTransaction();
        begun = Instant.now();
    }

    @Override
    public void commitTransaction() {
        super.commitTransaction();
        begun = null;
    }

    @Override
    public void abortTransaction() {
        noteFailure();
        super.abortTransaction();
    }

    private void noteFailure() {
        Instant start = begun;
        begun = null;
        if (start != null) {
            timeouts.failed(timeout, Duration.between(start, Instant.now()));
        }
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        Map<TopicPartition, OffsetAndMetadata> unsent = new HashMap<>(offsets);
        do {
            var commit = new Commit(Set.copyOf(unsent.keySet()), metadata().topicIds());
            waiting = commit;
            try {
                super.sendOffsetsToTransaction(Map.copyOf(unsent), group);
            } finally {
                waiting = null;
            }
            unsent.keySet().removeIf(partition -> {
                Uuid successor = commit.succeeded.get(partition);
                return successor == null || !isReadFrom.test(partition, successor);
            });
        } while (!unsent.isEmpty());
    }

    private Metadata metadata() {
        return (Metadata) METADATA.of(this);
    }

    private void watch() {
        Commit commit = waiting;
        if (commit != null && commit.equals(seen)) {
            commit.partitions.stream()
                    .filter(partition -> isUsers.test(partition.topic()))
                    .collect(Collectors.groupingBy(TopicPartition::topic))
                    .forEach((topic, partitions) -> check(topic, partitions, commit));
        }
        seen = commit;
    }

    private void check(String topic, List<TopicPartition> partitions, Commit commit) {
        try {
            TopicDescription now = Objects.requireNonNull(admin.describeTopics(List.of(topic))
                    .allTopicNames()
                    .get(10, TimeUnit.SECONDS)
                    .get(topic));
            for (TopicPartition partition : partitions) {
                if (partition.partition() >= now.partitions().size()) {
                    giveUp(partition, commit);
                } else if (!now.topicId().equals(commit.ids.get(topic))) {
                    var unused = metadata().requestUpdate(true);
                    commit.succeeded.put(partition, now.topicId());
                    giveUp(partition, commit);
                }
            }
        } catch (ExecutionException | TimeoutException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                partitions.forEach(partition -> giveUp(partition, commit));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void giveUp(TopicPartition partition, Commit commit) {
        Object transactions = TRANSACTIONS.of(this);
        synchronized (transactions) {
            if (commit.equals(waiting) && ((Map<?, ?>) PENDING.of(transactions)).remove(partition) != null) {
                LOG.debug("Gave up committing the offset of {}, whose topic was deleted.", partition);
            }
        }
    }

    /** Fails all that is unsent, and every later call, so that the open transaction is never committed. Any thread may call it. */
    public void abandon() {
        begun = null;
        close(Duration.ZERO);
    }

    /** Streams has committed or given up by now, so nothing is lost where it does not wait for ever. */
    @Override
    public void close(Duration patience) {
        noteFailure();
        watcher.shutdownNow();
        super.close(Collections.min(List.of(patience, CLOSING)));
    }
}
