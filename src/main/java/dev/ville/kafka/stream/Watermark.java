package dev.ville.kafka.stream;

import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.InputOffsets;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A time by which everything that was sent to the inputs has been processed, on all instances. Only up to it may a wait
 * end: a label that is still queued behind a backlog, or behind a stalled router, would else be taken for missing.
 *
 * <p>It notes the time and the inputs' ends. Once the group has committed those it notes the repartition topic's ends, and
 * once it has committed these too, the time is the new watermark.
 */
final class Watermark implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watermark.class);
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration PROBE = Duration.ofMillis(100);
    private static final int MOST_IDLE_PROBES = 30;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /**
     * @param routed whether the ends are the repartition topic's
     * @param blind the monitors of which a topic has been out of sight since that time
     */
    private record Goal(Instant time, Map<TopicPartition, Long> ends, boolean routed, Set<String> blind) {}

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Cluster cluster;
    private final KafkaConsumer<String, byte[]> probe;
    private @Nullable Goal goal;
    private volatile Goal reached = new Goal(Instant.EPOCH, Map.of(), true, Set.of());
    private Instant quietUntil = Instant.now().plus(PATIENCE);

    Watermark(Cluster cluster) {
        this.cluster = cluster;
        probe = cluster.consumer(
                Map.of(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 16, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0));
    }

    /** A topic that is missing may be misnamed, or hidden by an ACL while it fills. That holds up its own monitors alone. */
    Instant reached(String monitor) {
        Goal last = reached;
        return last.blind().contains(monitor) ? Instant.EPOCH : last.time();
    }

    void start() {
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        advance();
                    } catch (RuntimeException e) {
                        // It stands still, which is safe. The watch on the lag asks the same, and reports why.
                        LOG.debug("The watermark stands still.", e);
                    }
                    warnIfStuck();
                },
                0,
                PERIOD.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void warnIfStuck() {
        Instant now = Instant.now();
        if (now.isAfter(quietUntil) && now.isAfter(reached.time().plus(PATIENCE))) {
            quietUntil = now.plus(PATIENCE);
            LOG.warn(
                    "Records from over {} ago are still unprocessed. Until they are, no wait for a label ends.",
                    Figures.duration(PATIENCE));
        }
    }

    void advance() {
        Instant now = Instant.now();
        var offsets = new InputOffsets(cluster);
        // With open transactions: one whose offsets are committed may still lack its markers.
        Map<TopicPartition, Long> ends = offsets.ends(IsolationLevel.READ_UNCOMMITTED);
        var fresh = new Goal(now, only(ends, false), false, blind(ends));
        Goal next = goal == null ? fresh : goal;
        next.blind().addAll(fresh.blind());
        if (!next.routed() && isPassed(next, offsets, ends)) {
            next = new Goal(next.time(), only(ends, true), true, next.blind());
        }
        if (next.routed() && isPassed(next, offsets, ends)) {
            reached = new Goal(next.time(), Map.of(), true, Set.copyOf(next.blind()));
            next = fresh;
        }
        goal = next;
    }

    private Set<String> blind(Map<TopicPartition, Long> ends) {
        Map<String, List<String>> unseen = cluster.configuration().monitorsByTopic();
        ends.keySet().forEach(partition -> unseen.remove(partition.topic()));
        return unseen.values().stream().flatMap(List::stream).collect(Collectors.toCollection(HashSet::new));
    }

    private Map<TopicPartition, Long> only(Map<TopicPartition, Long> ends, boolean routed) {
        Map<TopicPartition, Long> some = new HashMap<>(ends);
        some.keySet()
                .removeIf(partition -> partition.topic().equals(cluster.topics().repartition()) != routed);
        return some;
    }

    private boolean isPassed(Goal wanted, InputOffsets offsets, Map<TopicPartition, Long> endsNow) {
        Map<TopicPartition, Long> ahead = new HashMap<>(wanted.ends());
        // A topic may have been deleted, or made anew.
        ahead.replaceAll((partition, end) -> Math.min(end, endsNow.getOrDefault(partition, 0L)));
        ahead.entrySet().removeIf(end -> offsets.next(end.getKey()) >= end.getValue());
        return ahead.isEmpty() || holdsNoRecord(ahead, offsets);
    }

    /** The stream need not commit past markers and aborted records, so only reading tells whether more lies ahead. */
    private boolean holdsNoRecord(Map<TopicPartition, Long> ends, InputOffsets offsets) {
        probe.assign(ends.keySet());
        ends.keySet().forEach(partition -> probe.seek(partition, offsets.next(partition)));
        try {
            long left = Long.MAX_VALUE;
            for (int idle = 0; idle < MOST_IDLE_PROBES; ) {
                for (ConsumerRecord<String, byte[]> record : probe.poll(PROBE)) {
                    if (record.offset()
                            < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                        return false;
                    }
                }
                long before = left;
                left = ends.entrySet().stream()
                        .mapToLong(end -> Math.max(0, end.getValue() - probe.position(end.getKey())))
                        .sum();
                if (left == 0) {
                    return true;
                }
                idle += left < before ? 0 : 1;
            }
            return false;
        } finally {
            probe.assign(List.of());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        try {
            if (timer.awaitTermination(PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
                Cluster.close(probe);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
