package dev.ville.kafka.stream;

import dev.ville.error.Failure;
import dev.ville.kafka.pace.Stalls;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a stream thread that is stuck inside Kafka's clients or on a lock, so that a new one goes on from the last commit. No write of the
 * stream ever times out, so nothing else would end such a wait. One thread gives it looks.
 *
 * <p>A restart costs the thread's local state. So it leaves alone a stream that is restoring, and a thread that is in Ville's own
 * code, where it works or waits for a schema registry. Each restart that does not help doubles the time until the next.
 */
final class Restarts implements StateRestoreListener {
    private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);

    private static final String PRODUCER = "-producer";
    private static final int MOST_DOUBLINGS = 5;

    private final InstantSource clock;
    private final Supplier<Duration> transactionTimeout;
    private final Consumer<Failure> hopeless;
    private final Map<String, Runnable> producers = new ConcurrentHashMap<>();
    private final Set<Thread> ending = ConcurrentHashMap.newKeySet();
    private volatile Instant restored = Instant.EPOCH;
    private Instant restarted = Instant.EPOCH;
    private int doublings;

    /** @param hopeless is told of a thread that was ended, and still lives when the next restart is due */
    Restarts(InstantSource clock, Supplier<Duration> transactionTimeout, Consumer<Failure> hopeless) {
        this.hopeless = hopeless;
        this.clock = clock;
        this.transactionTimeout = transactionTimeout;
    }

    /** Takes the way to abandon a thread's newest producer, which Streams names after the thread. */
    void watch(String clientId, Runnable abandon) {
        producers.put(Strings.CS.removeEnd(clientId, PRODUCER), abandon);
    }

    /** Takes the threads that hold up a stalled partition, by name, with how long that has waited. */
    void take(Map<String, Duration> stuck) {
        Instant now = clock.instant();
        Duration patience = Stalls.LIMIT.plus(transactionTimeout.get()).multipliedBy(1L << doublings);
        if (now.isBefore(restarted.plus(patience)) || now.isBefore(restored.plus(patience))) {
            return;
        }
        ending.removeIf(thread -> !thread.isAlive());
        if (!ending.isEmpty()) {
            hopeless.accept(new Failure("a stream thread is stuck, and cannot be ended"));
        }
        if (stuck.isEmpty()) {
            doublings = 0;
        }
        List<Thread> threads = stuck.entrySet().stream()
                .filter(each -> each.getValue().compareTo(patience) >= 0)
                .flatMap(each -> ThreadUtils.findThreadsByName(each.getKey()).stream())
                .filter(thread -> thread.getState() == Thread.State.BLOCKED || isInKafka(thread))
                .toList();
        if (!threads.isEmpty()) {
            restarted = now;
            doublings = Math.min(MOST_DOUBLINGS, doublings + 1);
            for (Thread thread : threads) {
                LOG.warn(
                        "A stream thread is stuck, and starts again from its last commit. It was at:\n\t{}",
                        StringUtils.join(thread.getStackTrace(), "\n\t"));
                end(thread);
            }
        }
    }

    /** Ends the threads of these names, stuck or not. */
    void endAll(List<String> names) {
        restarted = clock.instant();
        names.forEach(name -> ThreadUtils.findThreadsByName(name).forEach(this::end));
    }

    private static boolean isInKafka(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .map(StackTraceElement::getClassName)
                .filter(name -> name.startsWith("org.apache.kafka.") || name.startsWith("dev.ville."))
                .limit(1)
                .anyMatch(name -> name.startsWith("org.apache.kafka."));
    }

    private void end(Thread thread) {
        ending.add(thread);
        // Without a producer it can commit nothing, even if something swallows the interruption.
        Optional.ofNullable(producers.get(thread.getName())).ifPresent(Runnable::run);
        thread.interrupt();
    }

    /** A thread calls it as it dies. Returns whether that was asked for, and then lets it clean up uninterrupted. */
    boolean ended() {
        producers.remove(Thread.currentThread().getName());
        boolean asked = ending.contains(Thread.currentThread());
        if (asked) {
            var unused = Thread.interrupted();
        }
        return asked;
    }

    @Override
    public void onRestoreStart(TopicPartition partition, String store, long first, long end) {
        restored = clock.instant();
    }

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {
        restored = clock.instant();
    }

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long records) {
        restored = clock.instant();
    }
}
