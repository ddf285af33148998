package dev.ville.kafka.pace;

import dev.ville.kafka.client.Queued;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds partitions that have records and whose committed offset stands still, whatever the stream says of itself. One
 * thread gives it looks, and any may ask.
 */
public final class Stalls {
    private static final Logger LOG = LoggerFactory.getLogger(Stalls.class);

    /** Longer than it takes for a dead instance's partitions to move. */
    public static final Duration LIMIT = Duration.ofSeconds(60);

    /** A longer time between two looks is one in which Kafka was away, which has an alert of its own. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(10);

    /** A thread takes a megabyte of each partition in turn, so with a backlog one may wait for minutes while the others move. */
    private static final Duration LIMIT_IN_TURN = Duration.ofMinutes(10);

    private record Wait(long offset, Duration length) {}

    private final Function<Set<TopicPartition>, Set<TopicPartition>> own;
    private final Function<TopicPartition, Set<TopicPartition>> sameThread;
    private final Function<TopicPartition, String> hints;
    private final Map<TopicPartition, Instant> moved = new HashMap<>();
    private Map<TopicPartition, Wait> waits = Map.of();
    private Set<TopicPartition> stalled = Set.of();
    private Instant looked = Instant.EPOCH;
    private volatile boolean anywhere;
    private volatile boolean here;

    /**
     * @param own leaves those of the partitions that no other instance answers for
     * @param sameThread gives the partitions of the stream thread that has this one
     * @param hints gives what this instance knows of a partition, as sentences
     */
    public Stalls(
            Function<Set<TopicPartition>, Set<TopicPartition>> own,
            Function<TopicPartition, Set<TopicPartition>> sameThread,
            Function<TopicPartition, String> hints) {
        this.sameThread = sameThread;
        this.own = own;
        this.hints = hints;
    }

    public void take(Map<TopicPartition, Queued> queues, Instant now) {
        Duration gap = Collections.min(List.of(Duration.between(looked, now), LONGEST_GAP));
        looked = now;
        Map<TopicPartition, Wait> next = new HashMap<>();
        Set<TopicPartition> found = new HashSet<>();
        waits.forEach((partition, before) -> {
            if (queues.containsKey(partition) && queues.get(partition).first() > before.offset()) {
                moved.put(partition, now);
            }
        });
        moved.values().removeIf(now.minus(LIMIT)::isAfter);
        queues.forEach((partition, queued) -> {
            if (queued.first() < queued.readable() && !queued.refused()) {
                Wait before = waits.get(partition);
                Duration length = before == null || before.offset() != queued.first()
                        ? Duration.ZERO
                        : before.length().plus(gap);
                next.put(partition, new Wait(queued.first(), length));
                if (isStall(partition, length) && found.add(partition) && !stalled.contains(partition)) {
                    LOG.error(
                            "The stream is stalled: nothing of {} has been committed for {}. The next record is {}. {}",
                            partition,
                            Figures.duration(length.truncatedTo(ChronoUnit.MINUTES)),
                            Objects.requireNonNullElse(queued.next(), partition + "@" + queued.first()),
                            hints.apply(partition));
                }
            }
        });
        if (found.isEmpty() && !stalled.isEmpty()) {
            LOG.info("The stream makes progress again.");
        }
        waits = next;
        stalled = found;
        anywhere = !found.isEmpty();
        here = !found.isEmpty() && !own.apply(found).isEmpty();
    }

    private boolean isStall(TopicPartition partition, Duration wait) {
        return wait.compareTo(LIMIT_IN_TURN) >= 0
                || (wait.compareTo(LIMIT) >= 0 && Collections.disjoint(sameThread.apply(partition), moved.keySet()));
    }

    /** Whether any partition of the application is stalled. */
    public boolean isAnywhere() {
        return anywhere;
    }

    /** Whether one is that this instance has, or that none has. */
    public boolean isHere() {
        return here;
    }
}
