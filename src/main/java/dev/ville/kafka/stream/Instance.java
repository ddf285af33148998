package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.kafka.pace.Lines;
import dev.ville.observe.Fleet;
import dev.ville.report.Backlog;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the stream's threads share. Any thread may call it. */
final class Instance implements Lines.Upstream {
    /** A record that a partition has taken up. */
    private record Taken(String monitor, Envelope record) {}

    final Fleet fleet;
    final LongSupplier nanos;
    final HeapShare heap;

    /** How often all statuses were asked for again. */
    final AtomicInteger republished = new AtomicInteger();

    /** By monitor, the records that were put off. */
    final Map<String, Backlog> deferred = new ConcurrentHashMap<>();

    private final Function<String, Instant> readUpTo;
    private final Function<String, @Nullable Backlog> queued;
    private final IntConsumer reach;
    private final AtomicReferenceArray<@Nullable Taken> taken;

    @SuppressWarnings("ThreadLocalUsage") // The threads end with the instance.
    private final ThreadLocal<OneThread> threads;

    private volatile Edition edition;

    /**
     * @param queued gives a monitor's backlog in Kafka
     * @param reach returns once {@link #adopt} has been called with the given revision or a later one
     */
    Instance(
            Configuration configuration,
            Fleet fleet,
            Function<String, Instant> readUpTo,
            Function<String, @Nullable Backlog> queued,
            IntConsumer reach,
            LongSupplier nanos) {
        this.fleet = fleet;
        this.readUpTo = readUpTo;
        this.queued = queued;
        this.reach = reach;
        this.nanos = nanos;
        edition = Edition.first(configuration);
        heap = new HeapShare(Runtime.getRuntime().maxMemory(), configuration.partitions());
        taken = new AtomicReferenceArray<>(configuration.partitions());
        threads = ThreadLocal.withInitial(() -> new OneThread(nanos));
    }

    synchronized void adopt(Configuration next) {
        Edition before = edition;
        edition = before.next(next);
    }

    Edition edition() {
        return edition;
    }

    /** Another instance may have been quicker to hear of a revision. Going back to an earlier one would start an epoch. */
    Edition editionOfAtLeast(int revision) {
        if (edition.number() < revision) {
            reach.accept(revision);
        }
        return edition;
    }

    /** The calling thread's. */
    OneThread thread() {
        return threads.get();
    }

    @Override
    public Instant readUpTo(String monitor) {
        return readUpTo.apply(monitor);
    }

    @Override
    public Instant asOf(String monitor) {
        Backlog backlog = queued.apply(monitor);
        return backlog == null ? Instant.now() : backlog.asOf();
    }

    /** In Kafka and put off. Null if the monitor is caught up. */
    @Nullable
    Backlog backlog(String monitor) {
        Backlog inKafka = queued.apply(monitor);
        Backlog putOff = deferred.get(monitor);
        if (inKafka == null || putOff == null) {
            return putOff == null ? inKafka : putOff;
        }
        return new Backlog(
                inKafka.records() + putOff.records(), Collections.min(List.of(inKafka.asOf(), putOff.asOf())));
    }

    void takeUp(int partition, String monitor, Envelope record) {
        taken.lazySet(partition, new Taken(monitor, record));
    }

    /** The last record that was taken up here in a partition of the monitors, in words. */
    Optional<String> lastTaken(int partition) {
        return Optional.ofNullable(taken.get(partition))
                .map(last -> last.record().words(last.monitor()));
    }
}
