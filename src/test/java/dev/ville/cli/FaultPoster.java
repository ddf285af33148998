package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.Failable;

/** Posts rows in their order, each batch until it is accepted, as the manual's client does. Their ids make a repeat harmless. */
final class FaultPoster implements AutoCloseable {
    static final String TOKEN = UUID.randomUUID().toString();

    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int REPEAT_EVERY = 10;

    private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    private final Supplier<Service> instance;
    private final CompletableFuture<Void> running;
    private volatile boolean closing;
    private volatile boolean abandoned;

    FaultPoster(Supplier<Service> instance) {
        this.instance = instance;
        running = CompletableFuture.runAsync(Failable.asRunnable(this::run), task -> new Thread(task).start());
    }

    void add(String row) {
        queue.add(row);
    }

    private void run() throws InterruptedException {
        for (int batch = 1; !abandoned && !(closing && queue.isEmpty()); batch++) {
            Thread.sleep(PAUSE.toMillis());
            List<String> rows = new ArrayList<>();
            queue.drainTo(rows);
            // Now and then the answer gets lost.
            for (int copies = batch % REPEAT_EVERY == 0 ? 2 : 1; copies > 0 && !rows.isEmpty(); copies--) {
                while (!abandoned && !isAccepted(rows)) {
                    Thread.sleep(PAUSE.toMillis());
                }
            }
        }
    }

    private boolean isAccepted(List<String> rows) throws InterruptedException {
        Service service = instance.get();
        try {
            if (!service.isAlive() || !service.log().contains("Taking samples at")) {
                return false;
            }
            HttpResponse<String> answer = service.post("/api/v1/samples", String.join("\n", rows), TOKEN);
            assertThat(answer.statusCode()).as(answer.body()).isIn(202, 408, 503);
            if (answer.statusCode() != 202) {
                return false;
            }
            assertThat(Run.parse(answer.body()).get("accepted").asInt()).isEqualTo(rows.size());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Waits until all is accepted. */
    @Override
    public void close() {
        closing = true;
        try {
            running.orTimeout(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        } finally {
            abandoned = true;
        }
    }
}
