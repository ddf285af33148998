package dev.ville.kafka.pace;

import dev.ville.kafka.client.Queued;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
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

    /** A stream thread of any instance. {@code name} is null unless it is one of this instance's. */
    public record Holder(@Nullable String name, Set<TopicPartition> partitions) {}

    private record Wait(long offset, Duration length) {}

    private final Supplier<List<Holder>> group;
    private final Function<TopicPartition, String> hints;
    private final Map<TopicPartition, Instant> moved = new HashMap<>();
    private Map<TopicPartition, Wait> waits = Map.of();
    private Set<TopicPartition> stalled = Set.of();
    private Instant looked = Instant.EPOCH;
    private volatile boolean anywhere;
    private volatile boolean here;

    /**
     * @param group asks Kafka for the stream threads, of which none has partitions during a rebalance
     * @param hints gives what this instance knows of a partition, as sentences
     */
    public Stalls(Supplier<List<Holder>> group, Function<TopicPartition, String> hints) {
        this.group = group;
        this.hints = hints;
    }

    /** Returns this instance's threads that hold up a stalled partition and commit no other, with how long it has waited. */
    public Map<String, Duration> take(Map<TopicPartition, Queued> queues, Instant now) {
        Duration gap = Collections.min(List.of(Duration.between(looked, now), LONGEST_GAP));
        looked = now;
        Map<TopicPartition, Wait> next = new HashMap<>();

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
            }
        });
        waits = next;
        return judge(queues);
    }

    private Map<String, Duration> judge(Map<TopicPartition, Queued> queues) {
        Map<TopicPartition, Wait> overdue = new HashMap<>(waits);
        overdue.values().removeIf(wait -> wait.length().compareTo(LIMIT) < 0);
        List<Holder> threads = overdue.isEmpty() ? List.of() : group.get();
        Set<TopicPartition> found = new HashSet<>();
        Set<TopicPartition> own = new HashSet<>();
        Map<String, Duration> stuck = new HashMap<>();
        overdue.forEach((partition, wait) -> {
            Optional<Holder> holder = threads.stream()
                    .filter(each -> each.partitions().contains(partition))
                    .findFirst();
            boolean busy =
                    holder.isPresent() && !Collections.disjoint(holder.get().partitions(), moved.keySet());
            if (busy && wait.length().compareTo(LIMIT_IN_TURN) < 0) {
                return;
            }
            found.add(partition);
            if (holder.isEmpty() || holder.get().name() != null) {
                own.add(partition);
            }
            // A rebalance that does not end may be held up by any thread.
            for (Holder each : holder.map(List::of).orElse(threads)) {
                if (!busy && each.name() != null && Collections.disjoint(each.partitions(), moved.keySet())) {
                    stuck.merge(each.name(), wait.length(), BinaryOperator.maxBy(Comparator.naturalOrder()));
                }
            }
            if (!stalled.contains(partition)) {
                log(partition, wait, Objects.requireNonNull(queues.get(partition)));
            }
        });
        if (found.isEmpty() && !stalled.isEmpty()) {
            LOG.info("The stream makes progress again.");
        }
        stalled = found;
        anywhere = !found.isEmpty();
        here = !own.isEmpty();
        return stuck;
    }

    private void log(TopicPartition partition, Wait wait, Queued queued) {
        LOG.error(
                "The stream is stalled: nothing of {} has been committed for {}. The next record is {}. {}",
                partition,
                Figures.duration(wait.length().truncatedTo(ChronoUnit.MINUTES)),
                Objects.requireNonNullElse(queued.next(), partition + "@" + queued.first()),
                hints.apply(partition));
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
