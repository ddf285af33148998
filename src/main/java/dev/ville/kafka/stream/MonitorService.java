package dev.ville.kafka.stream;

import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.Failure;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Group;
import dev.ville.kafka.client.InputOffsets;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.Queued;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.kafka.pace.Stalls;
import dev.ville.kafka.patch.TransactionTimeout;
import dev.ville.kafka.revision.Follower;
import dev.ville.observe.Fleet;
import dev.ville.report.Backlog;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.ThreadMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running monitor: its topics, its Kafka Streams application, and whether that is well. */
public final class MonitorService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MonitorService.class);
    private static final Duration CLOSING = Duration.ofSeconds(20);

    private final Cluster cluster;
    private final Follower follower;
    private final Instance instance;
    private final Stalls stalls = new Stalls(this::threads, this::hint);
    private final Restarts restarts;
    private final StreamClients clients;
    private final OwnTopics ownTopics;
    private final KafkaStreams streams;
    private final Watermark watermark;
    private volatile @Nullable Throwable failure;

    /** Creates what topics are missing, and starts. Local copies of the state go under {@code folder}. */
    public MonitorService(Cluster cluster, Path folder, Fleet fleet) {
        this(cluster, folder, fleet, InstantSource.system());
    }

    /** The clock measures backlogs and stalls. */
    MonitorService(Cluster cluster, Path folder, Fleet fleet, InstantSource clock) {
        this.cluster = cluster;
        var setup = new TopicSetup(cluster);
        Set<String> existing = setup.prepareMonitor();
        // Local state belongs to one cluster's changelogs.
        Path stateFolder = folder.resolve("state").resolve(cluster.id());
        follower = new Follower(cluster, stateFolder.resolve(cluster.topics().prefix() + "~monitors.json"));
        Configuration configuration = cluster.configuration();
        configuration.monitorsByTopic().forEach((topic, monitors) -> {
            if (!existing.contains(topic)) {
                LOG.warn("The topic {} of {} does not exist, or may not be read; waiting for it.", topic, monitors);
            }
        });
        if (existing.contains(cluster.topics().repartition())) {
            new InputOffsets(cluster)
                    .expired()
                    .forEach((topic, count) -> LOG.warn(
                            "Up to {} records of {} expired before Ville read them. Labels among them will be taken for missing.",
                            count,
                            topic));
        }
        Properties settings = settings(configuration, stateFolder);
        settings.putIfAbsent(StreamsConfig.REPLICATION_FACTOR_CONFIG, setup.replicationFactor());
        var timeout = new TransactionTimeout(InstantSource.system());
        restarts = new Restarts(clock, timeout::longest, cause -> failure = cause);
        watermark = new Watermark(cluster, clock, this::look);
        instance = new Instance(
                configuration, fleet, watermark::reached, watermark::backlog, follower::reach, System::nanoTime);
        ownTopics = new OwnTopics(
                cluster.topics(),
                TopicIds.in(cluster),
                new RememberedIds(
                        cluster.topics(), stateFolder.resolve(cluster.topics().prefix() + "~changelogs.txt")),
                new Remedies());
        clients = new StreamClients(cluster, instance, InputOffsets.unread(cluster), timeout, restarts);
        streams = Cluster.client(() -> new KafkaStreams(MonitorTopology.build(instance, settings), settings, clients));
        streams.setUncaughtExceptionHandler(this::died);
        streams.setGlobalStateRestoreListener(restarts);
        watermark.start();
        follower.start(next -> {
            watermark.follow();
            instance.adopt(next);
        });
        if (failure == null) {
            streams.start();
        }
    }

    private void look(Map<TopicPartition, Queued> queues, Instant now) {
        ownTopics.look(now);
        restarts.take(stalls.take(queues, now));
    }

    private final class Remedies implements OwnTopics.Remedies {
        @Override
        public void republishStatuses() {
            instance.republished.incrementAndGet();
        }

        @Override
        public void replaceThreads() {
            restarts.endAll(streams.metadataForLocalThreads().stream()
                    .map(ThreadMetadata::threadName)
                    .toList());
        }

        @Override
        public void rewriteConfiguration() {
            follower.rewrite();
        }

        @Override
        public void stop(Failure why) {
            failure = why;
        }
    }

    /** A new thread starts from what is committed, as a new process would. */
    private StreamThreadExceptionResponse died(Throwable cause) {
        if (restarts.ended()) {
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        if (TransactionTimeout.explains(cause)) {
            LOG.warn(
                    "A stream thread starts again from its last commit: {}", ExceptionUtils.getRootCauseMessage(cause));
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        failure = cause;
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    static Properties settings(Configuration configuration, Path stateFolder) {
        var settings = new Properties();
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());

        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreOptions.class);
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
        // These decide how soon a new input topic is found, and how soon a dead instance's monitors move.
        settings.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5000);
        settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        settings.put(
                StreamsConfig.NUM_STREAM_THREADS_CONFIG,
                Math.min(configuration.partitions(), Runtime.getRuntime().availableProcessors()));
        // Nothing depends on the order between input partitions, and waiting for it
        // formats a log line for every record.
        settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        // Monitors move to a new instance at once if their state restores in seconds, and else a minute after it has.
        settings.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 200_000L);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000L);
        settings.putAll(configuration.kafka());
        // When one task's write times out, Streams 4.4 commits the others, and with them that task's
        // outputs without its state: samples are then counted twice or lost. So no write times out.
        // It waits, and is committed or fenced whole.
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_BLOCK_MS_CONFIG), Integer.MAX_VALUE);
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG), Integer.MAX_VALUE);
        settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, false);
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, configuration.prefix());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG, true);
        return settings;
    }

    /** Null if the monitor is caught up. It asks no broker, and any thread may call it. */
    public @Nullable Backlog backlog(String monitor) {
        return instance.backlog(monitor);
    }

    public KafkaStreams.State state() {
        return streams.state();
    }

    public boolean isRunning() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Whether the stream runs, and commits what it is given. A stall elsewhere does not count, so that this instance goes on taking requests. */
    public boolean isReady() {
        return isRunning() && !stalls.isHere();
    }

    /** Whether any instance's partition has records and commits none. */
    public boolean isStalled() {
        return stalls.isAnywhere();
    }

    private List<Stalls.Holder> threads() {
        Map<String, Set<TopicPartition>> assigned = new HashMap<>();
        Group.members(cluster)
                .forEach(member -> assigned.computeIfAbsent(member.clientId(), id -> new HashSet<>())
                        .addAll(member.assignment().topicPartitions()));
        List<Stalls.Holder> threads = new ArrayList<>();
        for (ThreadMetadata own : streams.metadataForLocalThreads()) {
            threads.add(new Stalls.Holder(
                    own.threadName(), Objects.requireNonNullElse(assigned.remove(own.consumerClientId()), Set.of())));
        }
        // A thread that has died stays in the group until its session ends. Its partitions are nobody's.
        assigned.keySet().removeIf(clients::hasMade);
        assigned.values().forEach(partitions -> threads.add(new Stalls.Holder(null, partitions)));
        return threads;
    }

    private String hint(TopicPartition partition) {
        String state = "This instance's stream is " + streams.state().name().toLowerCase(Locale.ROOT) + ".";
        if (partition.topic().equals(cluster.topics().repartition())) {
            return state
                    + instance.lastTaken(partition.partition())
                            .map(last -> " The last record that it took up there is " + last + ".")
                            .orElse("");
        }
        List<String> monitors = cluster.configuration().monitorsByTopic().get(partition.topic());
        return state + (monitors == null ? "" : " The topic is that of " + Names.listed(monitors) + ".");
    }

    /** Throws if the stream has died. Nothing uncommitted survives that, so a restart goes on exactly. */
    public void requireAlive() {
        Optional.ofNullable(failure).ifPresent(cause -> {
            throw new KafkaFailure("the stream has stopped: " + ExceptionUtils.getRootCauseMessage(cause), cause);
        });
    }

    @Override
    public void close() {
        follower.close();
        watermark.close();
        streams.close(CloseOptions.timeout(CLOSING)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
}
