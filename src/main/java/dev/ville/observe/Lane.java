package dev.ville.observe;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.function.FailableConsumer;
import org.apache.commons.lang3.function.FailableSupplier;

/**
 * A few threads for the routes whose answers take time and memory. Requests for the same thing that wait together get one
 * answer. It is begun after the last of them came, so none gets figures from before it asked.
 */
final class Lane implements AutoCloseable {
    private static final int MOST_WAITING = 256;

    /** Gives one client the answer that has been worked out. */
    interface Answer extends FailableConsumer<Exchange, IOException> {}

    private final ExecutorService threads;
    private final Map<Object, List<Exchange>> waiting = new HashMap<>();

    Lane(String name, int size) {
        threads = Executors.newFixedThreadPool(
                size,
                BasicThreadFactory.builder()
                        .namingPattern(name + "-%d")
                        .daemon(true)
                        .build());
    }

    /** Requests with equal keys ask for the same thing. */
    void answer(Exchange exchange, Object key, FailableSupplier<Answer, IOException> work) {
        if (!enqueue(exchange, key, work)) {
            exchange.header("Retry-After", "1").text(503, "Too many requests are waiting for this route.");
        }
    }

    private synchronized boolean enqueue(Exchange exchange, Object key, FailableSupplier<Answer, IOException> work) {
        if (waiting.values().stream().mapToInt(List::size).sum() >= MOST_WAITING) {
            return false;
        }
        if (!waiting.containsKey(key)) {
            threads.execute(() -> run(begin(key), work));
        }
        waiting.computeIfAbsent(key, unused -> new ArrayList<>()).add(exchange);
        return true;
    }

    private synchronized List<Exchange> begin(Object key) {
        return Objects.requireNonNull(waiting.remove(key));
    }

    private static void run(List<Exchange> clients, FailableSupplier<Answer, IOException> work) {
        try {
            Answer answer = work.get();
            clients.forEach(client -> client.guarded(() -> answer.accept(client)));
        } catch (IOException | RuntimeException | Error e) {
            clients.forEach(client -> client.fail(e));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
