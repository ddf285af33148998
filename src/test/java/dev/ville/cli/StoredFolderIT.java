package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Jvm;
import dev.ville.Run;
import dev.ville.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The embedded broker's folder as an earlier build left it, which every later one must open and go on from. Never
 * change such a file. When Kafka's version or the layout of a store changes, {@link #main} writes one more.
 */
class StoredFolderIT {
    private static final int STORED = 700;
    private static final String CONFIGURATION = """
        defaults: {threshold: 0.2, window: 200, stale-after: 36500d, id-horizon: 36500d}
        monitors:
          trained: {trainer: {every: 500}}
          late: {segment-by: [country], labels: {wait: 36500d}}
        """;

    private final List<String> samples = Samples.drifting("trained", 2 * STORED, 0.05, 900, 0.6);
    private final String port = "--kafka-port=" + Jvm.freePort();

    @TempDir
    Path folder;

    StoredFolderIT() throws IOException {}

    @ParameterizedTest
    @ValueSource(strings = "1")
    void itsMonitorsSegmentsIdsWaitingPredictionsAndPosteriorsGoOn(String release) throws Exception {
        try (var zip =
                new ZipInputStream(StoredFolderIT.class.getResourceAsStream("/formats/folder-" + release + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve("ville-data").resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        try (var serve = start("serve")) {
            send(samples.subList(STORED, 2 * STORED));
            send(labels(50, 200));

            JsonNode trained =
                    awaitStatus("trained", status -> status.get("samples").asInt() == 2 * STORED);
            JsonNode late = awaitStatus("late", status -> status.get("waiting").asInt() == 0);
            JsonNode replayed = Run.of("replay", file(samples), "--threshold=0.2", "--window=200", "--format=json")
                    .json()
                    .at("/series/0");
            replayed.<ObjectNode>deepCopy()
                    .<ObjectNode>without("posteriors")
                    .forEachEntry((field, value) ->
                            assertThat(trained.get(field)).as(field).isEqualTo(value));
            assertThat(trained.at("/posteriors/0/deployed_n").asInt()).isEqualTo(STORED);
            assertThat(Run.of("export", "trained", port)
                            .json()
                            .at("/provenance/last_index")
                            .asInt())
                    .isEqualTo(500);
            assertThat(Stream.of("n", "duplicates", "unmatched")
                            .map(field -> late.get(field).asInt()))
                    .containsExactly(200, 50, 0);
            serve.awaitMetric("ville_samples_total{monitor=\"late\",segment=\"country=c1\"} 100.0");
        }
    }

    /** Takes the file to write. */
    public static void main(String[] args) throws Exception {
        var test = new StoredFolderIT();
        test.folder = Files.createTempDirectory("ville");
        test.fill();
        Path data = test.folder.resolve("ville-data");
        try (var zip = new ZipOutputStream(Files.newOutputStream(Path.of(args[0])));
                var files = Files.walk(data.resolve("kafka"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(data.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    private void fill() throws Exception {
        try (var serve = start("serve")) {
            send(samples.subList(0, STORED));
            send(IntStream.range(0, 200)
                    .mapToObj(id ->
                            "{\"monitor\":\"late\",\"id\":" + id + ",\"country\":\"c" + id % 2 + "\",\"prediction\":1}")
                    .toList());
            send(labels(0, 100));
            awaitStatus("late", status -> status.get("n").asInt() == 100);
            awaitStatus("trained", status -> status.get("n").asInt() == STORED);
            try (var trainer = start("train")) {
                awaitStatus("trained", status -> status.get("posteriors").size() == 1);
            }
        }
    }

    private static List<String> labels(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> "{\"monitor\":\"late\",\"id\":" + id + ",\"label\":1}")
                .toList();
    }

    private Service start(String command) throws IOException {
        return new Service(
                        folder,
                        command,
                        port,
                        "--config",
                        Files.writeString(folder.resolve("ville.yaml"), CONFIGURATION))
                .ready();
    }

    private Path file(List<String> rows) throws IOException {
        return Files.write(folder.resolve("rows.jsonl"), rows);
    }

    private void send(List<String> rows) throws IOException {
        Run.of("send", file(rows), port).succeeded();
    }

    private JsonNode awaitStatus(String monitor, Predicate<JsonNode> condition) {
        return await().atMost(Service.PATIENCE)
                .ignoreExceptions()
                .until(
                        () -> Run.of("status", monitor, port, "--format=json")
                                .json()
                                .get(0),
                        condition);
    }
}
