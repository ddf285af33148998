package dev.ville.kafka.stream;

import dev.ville.config.Configuration;
import dev.ville.kafka.client.Backlogs;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.InputOffsets;
import dev.ville.kafka.client.QueueProbe;
import dev.ville.kafka.client.Queued;
import dev.ville.report.Backlog;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A time by which everything that was sent to the inputs has been processed, on all instances. Only up to it may a wait
 * end: a label that is still queued behind a backlog, or behind a stalled router, would else be taken for missing.
 *
 * <p>It notes the time and the inputs' ends. Once the group has committed those it notes the repartition topic's ends, and
 * once it has committed these too, the time is the new watermark. The same looks measure the backlogs.
 */
final class Watermark implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watermark.class);
    private static final Duration PERIOD = Duration.ofSeconds(2);

    /** For the stream to start and to pass what queued up during a restart. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /**
     * @param routed whether the ends are the repartition topic's
     * @param blind the monitors of which a topic has been out of sight since that time
     */
    private record Goal(Instant time, Map<TopicPartition, Long> ends, boolean routed, Set<String> blind) {}

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Cluster cluster;
    private final InstantSource clock;
    private final QueueProbe probe;
    private final Backlogs backlogs;
    private final BiConsumer<Map<TopicPartition, Queued>, Instant> looks;
    private @Nullable Goal goal;
    private volatile Goal reached = new Goal(Instant.EPOCH, Map.of(), true, Set.of());
    private Instant quietUntil;

    /** {@code looks} is given each look at the queues. */
    Watermark(Cluster cluster, InstantSource clock, BiConsumer<Map<TopicPartition, Queued>, Instant> looks) {
        this.looks = looks;
        this.cluster = cluster;
        this.clock = clock;
        probe = new QueueProbe(cluster);
        backlogs = new Backlogs(cluster.configuration(), clock.instant(), GRACE);
        quietUntil = clock.instant().plus(PATIENCE);
    }

    @Nullable
    Backlog backlog(String monitor) {
        return backlogs.of(monitor, clock.instant());
    }

    /** A topic that is missing may be misnamed, or hidden by an ACL while it fills. That holds up its own monitors alone. */
    Instant reached(String monitor) {
        Goal last = reached;
        return last.blind().contains(monitor) ? Instant.EPOCH : last.time();
    }

    /** Returns after the first look, so that no status is published without its backlog. */
    void start() {
        look();
        var unused =
                timer.scheduleWithFixedDelay(this::look, PERIOD.toMillis(), PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Looks at the topics of a new revision, so that their monitors' backlogs are known before their first record. */
    void follow() {
        look();
    }

    private synchronized void look() {
        try {
            advance();
        } catch (RuntimeException e) {
            // It stands still, which is safe. The watch on the lag asks the same, and reports why.
            LOG.debug("The watermark stands still.", e);
        }
        warnIfStuck();
    }

    private void warnIfStuck() {
        Instant now = clock.instant();
        if (now.isAfter(quietUntil) && now.isAfter(reached.time().plus(PATIENCE))) {
            quietUntil = now.plus(PATIENCE);
            LOG.warn(
                    "Records from over {} ago are still unprocessed. Until they are, no wait for a label ends.",
                    Figures.duration(PATIENCE));
        }
    }

    void advance() {
        Instant now = clock.instant();
        Configuration configuration = cluster.configuration();
        backlogs.follow(configuration, now);
        Map<TopicPartition, Queued> queues = probe.look(new InputOffsets(cluster, configuration, Set.of()), now);
        backlogs.take(queues, now);
        looks.accept(queues, now);
        queues.values().removeIf(Queued::refused);
        // With open transactions: one whose offsets are committed may still lack its markers.
        Map<TopicPartition, Long> ends = new HashMap<>();
        queues.forEach((partition, queued) -> ends.put(partition, queued.end()));
        var fresh = new Goal(now, only(ends, false), false, blind(configuration, ends));
        Goal next = goal == null ? fresh : goal;
        next.blind().addAll(fresh.blind());
        if (!next.routed() && isPassed(next, queues)) {
            next = new Goal(next.time(), only(ends, true), true, next.blind());
        }
        if (next.routed() && isPassed(next, queues)) {
            reached = new Goal(next.time(), Map.of(), true, Set.copyOf(next.blind()));
            next = fresh;
        }
        goal = next;
    }

    private static Set<String> blind(Configuration configuration, Map<TopicPartition, Long> ends) {
        Map<String, List<String>> unseen = configuration.monitorsByTopic();
        ends.keySet().forEach(partition -> unseen.remove(partition.topic()));
        return unseen.values().stream().flatMap(List::stream).collect(Collectors.toCollection(HashSet::new));
    }

    private Map<TopicPartition, Long> only(Map<TopicPartition, Long> ends, boolean routed) {
        Map<TopicPartition, Long> some = new HashMap<>(ends);
        some.keySet()
                .removeIf(partition -> partition.topic().equals(cluster.topics().repartition()) != routed);
        return some;
    }

    private static boolean isPassed(Goal wanted, Map<TopicPartition, Queued> queues) {
        // A topic may have been deleted, or made anew.
        return queues.entrySet().stream()
                .allMatch(each -> each.getValue().first()
                        >= Math.min(each.getValue().end(), wanted.ends().getOrDefault(each.getKey(), 0L)));
    }

    @Override
    public void close() {
        timer.shutdownNow();
        try {
            if (timer.awaitTermination(PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
                probe.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
