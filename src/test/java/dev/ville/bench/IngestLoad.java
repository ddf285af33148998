package dev.ville.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The same JSON Lines as a file for {@code send}, and as requests. Both senders run in this JVM, so neither pays for a start. */
final class IngestLoad {
    static final int BATCH = 100;

    final int rows;
    private final List<byte[]> bodies = new ArrayList<>();
    private final Path file;

    IngestLoad(Path folder, Traffic traffic, int batches) throws IOException {
        rows = batches * BATCH;
        file = folder.resolve("rows.jsonl");
        try (var out = Files.newOutputStream(file)) {
            while (bodies.size() < batches) {
                var body = new ByteArrayOutputStream();
                for (int row = 0; row < BATCH; row++) {
                    body.write(traffic.next("unused").value());
                    body.write('\n');
                }
                body.writeTo(out);
                bodies.add(body.toByteArray());
            }
        }
    }

    void send(Path configuration) {
        Run.of("send", file, "--config", configuration).succeeded();
    }

    /** Each sender keeps its connection, and waits for one answer before its next request. */
    void post(URL route, int senders) throws Exception {
        Queue<byte[]> left = new ConcurrentLinkedQueue<>(bodies);
        Callable<Void> sender = () -> {
            for (byte[] body = left.poll(); body != null; body = left.poll()) {
                post(route, body);
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(senders);
        try {
            for (Future<Void> each : threads.invokeAll(Collections.nCopies(senders, sender))) {
                each.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static void post(URL route, byte[] body) throws IOException {
        var connection = (HttpURLConnection) route.openConnection();
        connection.setDoOutput(true);
        try (var out = connection.getOutputStream()) {
            out.write(body);
        }
        try (var answer = connection.getInputStream()) {
            assertThat(answer.readAllBytes()).asString().startsWith("{\"accepted\":" + BATCH + ",");
        }
    }
}
