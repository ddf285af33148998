package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Jvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code serve} or {@code train} as a process of its own. */
final class Service extends Jvm {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final int port;

    Service(Path folder, Object... args) throws IOException {
        this(folder, freePort(), List.of(args));
    }

    private Service(Path folder, int port, List<Object> args) throws IOException {
        super(
                folder,
                SMALL,
                Main.class,
                Stream.concat(args.stream(), Stream.of("--http-port=" + port)).toArray());
        this.port = port;
    }

    private Service(Path folder, List<String> command, int port) throws IOException {
        super(folder, "launcher", command);
        this.port = port;
    }

    /** As the launcher of another checkout starts it. */
    static Service of(Path checkout, Path folder, Object... args) throws IOException {
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(
                "env",
                "JAVA_OPTS=" + String.join(" ", SMALL) + " -Djava.io.tmpdir=" + folder,
                checkout.resolve("bin/ville").toAbsolutePath().toString()));
        Stream.of(args).map(Object::toString).forEach(command::add);
        command.add("--http-port=" + port);
        return new Service(folder, command, port);
    }

    /** It listens before it connects to Kafka. */
    void awaitListening() {
        await().atMost(PATIENCE)
                .failFast(this::requireAlive)
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> get("/health/ready"));
    }

    Service ready() {
        await().atMost(PATIENCE)
                .failFast(this::requireAlive)
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> get("/health/ready").statusCode() == 200);
        return this;
    }

    HttpResponse<String> get(String path) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(PATIENCE);
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The headers come in pairs of name and value. */
    HttpResponse<String> post(String path, String body, String token, String... headers)
            throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    void awaitMetric(String line) {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(get("/metrics").body()).as(log()).contains(line));
    }
}
