package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A process that stands in for a container, or a tool, with its output in a file. */
final class Program implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A JVM's exit status after SIGTERM. */
    static final int TERMINATED = 143;

    /** Debian has its own name for it. */
    static final String ALERTMANAGER = isInstalled("alertmanager") ? "alertmanager" : "prometheus-alertmanager";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Process process;
    private final Path log;

    Program(Path folder, ProcessBuilder builder) throws IOException {
        log = Files.createTempFile(folder, "program", ".log");
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    static boolean isInstalled(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
    }

    /** Runs a command that must succeed, and returns its output. */
    static String run(Path folder, ProcessBuilder builder) throws IOException, InterruptedException {
        try (var program = new Program(folder, builder)) {
            assertThat(program.exitStatus()).as(program.log()).isZero();
            return program.log();
        }
    }

    static HttpResponse<String> get(String address) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(address)).timeout(PATIENCE).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** The lines of a scrape that hold a value. */
    static List<String> series(String scrape) {
        return scrape.lines().filter(line -> !line.startsWith("#")).toList();
    }

    /** Waits for as long as the process lives, through refused connections. */
    ConditionFactory awaiting() {
        return await().atMost(PATIENCE)
                .failFast(() -> assertThat(process.isAlive()).as(log()).isTrue())
                .ignoreExceptionsInstanceOf(IOException.class);
    }

    void awaitOk(String address) {
        awaiting()
                .untilAsserted(
                        () -> assertThat(get(address).statusCode()).as(log()).isEqualTo(200));
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    int exitStatus() throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(log())
                .isTrue();
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    int terminate() throws IOException, InterruptedException {
        process.destroy();
        return exitStatus();
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
