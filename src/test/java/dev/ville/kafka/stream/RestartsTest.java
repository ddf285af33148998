package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.error.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.junit.jupiter.api.Test;

class RestartsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(70);

    private Instant now = Instant.parse("2026-03-01T12:00:00Z");
    private final List<Failure> failures = new ArrayList<>();
    private final Restarts restarts = new Restarts(() -> now, () -> Duration.ofSeconds(10), failures::add);
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final KafkaFutureImpl<Void> answer = new KafkaFutureImpl<>();

    private Thread start(String name, Callable<?> waiting) {
        var thread = new Thread(
                () -> {
                    try {
                        waiting.call();
                    } catch (Exception e) {
                        Thread.currentThread().interrupt();
                        events.add(name + " ended " + restarts.ended() + ", interrupted " + Thread.interrupted());
                    }
                },
                name);
        restarts.watch(name + "-producer", () -> events.add(name + " abandoned"));
        thread.start();
        await().pollInterval(Duration.ofMillis(5)).until(() -> thread.getState() != Thread.State.RUNNABLE);
        return thread;
    }

    private void stalled(Thread thread, Duration length) {
        restarts.take(Map.of(thread.getName(), length));
    }

    @Test
    void aThreadThatWaitsInKafkaIsEndedOnceItsTransactionCannotSucceedAndTheNextGetsTwiceAsLong() throws Exception {
        Thread first = start("first", answer::get);
        stalled(first, PATIENCE.minusSeconds(1));
        assertThat(events).isEmpty();
        stalled(first, PATIENCE);
        first.join();
        assertThat(events).containsExactly("first abandoned", "first ended true, interrupted false");

        Thread second = start("second", answer::get);
        now = now.plus(PATIENCE);
        stalled(second, PATIENCE.multipliedBy(2));
        assertThat(events).hasSize(2);
        now = now.plus(PATIENCE);
        stalled(second, PATIENCE.multipliedBy(3));
        second.join();
        assertThat(events).hasSize(4);
        assertThat(failures).isEmpty();
    }

    @Test
    void aStreamThatRestoresAndAThreadThatWaitsInVillesOwnCodeAreLeftAlone() {
        var registry = new CompletableFuture<Void>();
        stalled(start("own", registry::get), Duration.ofHours(1));
        restarts.onBatchRestored(new TopicPartition("changelog", 0), "monitors", 5, 5);
        now = now.plus(PATIENCE).minusSeconds(1);
        stalled(start("restoring", answer::get), Duration.ofHours(1));

        assertThat(events).isEmpty();
        registry.complete(null);
        answer.complete(null);
    }

    @Test
    void aThreadThatCannotBeEndedStopsTheStream() {
        synchronized (this) {
            Thread blocked = start("blocked", () -> {
                synchronized (this) {
                    return null;
                }
            });
            stalled(blocked, PATIENCE);
            assertThat(failures).isEmpty();
            now = now.plus(PATIENCE.multipliedBy(2));
            stalled(blocked, PATIENCE.multipliedBy(3));
        }
        assertThat(failures).hasSize(1);
    }
}
