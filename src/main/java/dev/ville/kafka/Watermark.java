package dev.ville.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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
    private static final int MOST_PROBES = 30;

    /** With {@code routed}, the ends are the repartition topic's. */
    private record Goal(Instant time, Map<TopicPartition, Long> ends, boolean routed) {}

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Cluster cluster;
    private final KafkaConsumer<String, byte[]> probe;
    private @Nullable Goal goal;
    private volatile Instant reached = Instant.EPOCH;

    Watermark(Cluster cluster) {
        this.cluster = cluster;
        probe = cluster.consumer(
                Map.of(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 16, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0));
    }

    Instant reached() {
        return reached;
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
                },
                0,
                PERIOD.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void advance() {
        Instant now = Instant.now();
        var offsets = new InputOffsets(cluster);
        // With open transactions: one whose offsets are committed may still lack its markers.
        Map<TopicPartition, Long> ends = offsets.ends(IsolationLevel.READ_UNCOMMITTED);
        Goal next = goal == null ? new Goal(now, only(ends, false), false) : goal;
        if (!next.routed() && isPassed(next, offsets, ends)) {
            next = new Goal(next.time(), only(ends, true), true);
        }
        if (next.routed() && isPassed(next, offsets, ends)) {
            reached = next.time();
            next = new Goal(now, only(ends, false), false);
        }
        goal = next;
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
            for (int probes = 0; probes < MOST_PROBES; probes++) {
                for (ConsumerRecord<String, byte[]> record : probe.poll(PROBE)) {
                    if (record.offset()
                            < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                        return false;
                    }
                }
                if (TopicReader.hasReached(probe, ends)) {
                    return true;
                }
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
