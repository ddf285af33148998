package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.codec.OutputFormat;
import dev.ville.config.Configuration;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** One configuration, under a prefix of its own, driven through the commands as a user would. */
final class Deployment {
    final String prefix = "t" + UUID.randomUUID();

    private final Path folder;
    private final Path file;
    private final String servers;
    private final String head;

    Deployment(Path folder, String servers, String settings) throws IOException {
        this(folder, servers, "", settings);
    }

    /** @param kafka further entries under {@code kafka}, with commas between them */
    Deployment(Path folder, String servers, String kafka, String settings) throws IOException {
        this.folder = folder;
        this.servers = servers;
        this.head = "topic-prefix: " + prefix + "\nkafka: {bootstrap.servers: '" + servers + "', " + kafka + "}\n";
        this.file = folder.resolve(prefix + ".yaml");
        configure(settings);
    }

    /** For the processes that start from now on. */
    void configure(String settings) throws IOException {
        Files.writeString(file, head + settings);
    }

    Service start(Object... args) throws IOException {
        return new Service(folder, withConfiguration(args));
    }

    /** The same, with the launcher of another checkout. */
    Service startOf(Path checkout, Object... args) throws IOException {
        return Service.of(checkout, folder, withConfiguration(args));
    }

    /** Runs a command that prints too much to keep, and hands over its lines. */
    void stream(Consumer<String> lines, Object... args) throws IOException {
        Path printed = Files.createTempFile(folder, "printed", ".txt");
        var err = new StringWriter();
        try (var out = new PrintWriter(Files.newBufferedWriter(printed))) {
            String[] words =
                    Stream.of(withConfiguration(args)).map(Object::toString).toArray(String[]::new);
            assertThat(Main.run(out, new PrintWriter(err), words)).as("%s", err).isZero();
        }
        try (var all = Files.lines(printed)) {
            all.forEach(lines);
        }
        Files.delete(printed);
    }

    Run run(Object... args) {
        return Run.of(withConfiguration(args));
    }

    Path file(List<String> rows) throws IOException {
        return Files.write(Files.createTempFile(folder, "rows", ".jsonl"), rows);
    }

    void send(List<String> rows, Object... flags) throws IOException {
        run(Stream.concat(Stream.of("send", file(rows)), Stream.of(flags)).toArray())
                .succeeded();
    }

    JsonNode awaitStatus(String monitor, Predicate<JsonNode> condition) {
        List<JsonNode> seen = new ArrayList<>();
        await().atMost(Service.PATIENCE).untilAsserted(() -> {
            seen.add(0, run("status", monitor, "--format=json").json().get(0));
            assertThat(condition).accepts(seen.get(0));
        });
        return seen.get(0);
    }

    JsonNode awaitSamples(String monitor, long count) {
        return awaitStatus(
                monitor,
                status ->
                        status.get("samples").asLong() + status.get("unscored").asLong() == count);
    }

    /** As Kafka does to a group that has been away for a week. The monitor must have stopped. */
    void loseOffsets() {
        try (var admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            await().atMost(Service.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(() ->
                            admin.deleteConsumerGroups(List.of(prefix)).all().get());
        }
    }

    Configuration configuration(String settings) {
        return Configurations.of(head + settings);
    }

    Cluster connect() {
        return Cluster.connect(Configurations.of(head));
    }

    /** A monitor's committed records in one of Ville's topics. */
    List<JsonNode> read(String topic, String monitor) {
        List<JsonNode> records = new ArrayList<>();
        try (var cluster = connect();
                var reader = new TopicReader(cluster, prefix + "." + topic)) {
            reader.drain((key, value) -> {
                if (key.equals(monitor)) {
                    records.add(OutputFormat.parse(value));
                }
            });
        }
        return records;
    }

    private Object[] withConfiguration(Object... args) {
        return Stream.concat(Stream.of(args), Stream.of("--config", file)).toArray();
    }
}
