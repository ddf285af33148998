package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.ControlFormat;
import dev.ville.kafka.client.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlowMonitorTest {
    private static final String SAMPLES = "ville.samples";
    private static final String GOOD = "{\"prediction\": 1, \"label\": 1}";
    private static final long ROW = Duration.ofMillis(5).toNanos();

    private Driven ville;

    @BeforeEach
    void start(@TempDir Path folder) {
        ville = new Driven(
                folder, "defaults: {threshold: 0.2}\nmonitors: {joined: {labels: {wait: 1s, missing: {label: 0}}}}");
    }

    @AfterEach
    void stop() {
        ville.close();
    }

    private void send(String monitor, int count, IntFunction<String> row) {
        ville.send(
                SAMPLES, monitor, IntStream.range(0, count).mapToObj(row).collect(Collectors.joining(",", "[", "]")));
    }

    /** Ticks until the monitor has caught up, and returns the bounds. No tick may take the time of a second. */
    private List<JsonNode> finish(String monitor) {
        List<JsonNode> bounds = new ArrayList<>();
        for (int ticks = 0; ville.instance.backlog(monitor) != null; ticks++) {
            assertThat(ticks).isLessThan(500);
            ville.tick();
            List<JsonNode> more = ville.read("ville.bounds");
            assertThat(more).hasSizeLessThan(200);
            bounds.addAll(more);
        }
        return bounds;
    }

    @Test
    void aLongRecordGoesOnInTurnsWhileOthersPassAndItsMonitorKeepsItsOrder() {
        ville.nanosPerLook = ROW;
        send(
                "slow",
                1000,
                row -> row % 300 == 299 ? "{\"label\": 1}" : "{\"prediction\": 1, \"label\": " + row % 2 + "}");
        ville.send("ville.control", "slow", ControlFormat.reset("a new model"));
        ville.send(SAMPLES, "slow", GOOD);
        ville.send(SAMPLES, "other", GOOD);

        List<JsonNode> bounds = new ArrayList<>(ville.read("ville.bounds"));
        assertThat(bounds).hasSizeLessThan(100);
        assertThat(bounds.remove(bounds.size() - 1).get("monitor").asText()).isEqualTo("other");
        assertThat(ville.instance.backlog("slow").records()).isEqualTo(3);

        bounds.addAll(finish("slow"));
        assertThat(bounds.subList(0, 997))
                .extracting(bound -> bound.get("loss").asInt())
                .isEqualTo(IntStream.range(0, 1000)
                        .filter(row -> row % 300 != 299)
                        .mapToObj(row -> 1 - row % 2)
                        .toList());
        assertThat(bounds.subList(997, bounds.size()))
                .extracting(bound -> bound.get("epoch") + " " + bound.get("n"))
                .containsExactly("1 1");
        assertThat(ville.read("ville.rejected"))
                .singleElement()
                .satisfies(record -> assertThat(record.get("message").asText()).contains("row 299", "3 of 1000 rows"));
        assertThat(ville.keys(Topics.ENTRY_STORE)).isEmpty();
    }

    @Test
    void manySlowRecordsInOneBatchAreBoundedToo() {
        ville.nanosPerLook = 10 * ROW;
        for (int record = 0; record < 100; record++) {
            ville.send(SAMPLES, "slow", GOOD);
        }
        int first = ville.read("ville.bounds").size();
        assertThat(first).isBetween(1, 40);
        assertThat(finish("slow")).hasSize(100 - first);
    }

    @Test
    void aLabelThatWasPutOffIsNotTakenForMissing() {
        ville.readUpTo = Instant.EPOCH;
        ville.send(SAMPLES, "joined", "{\"id\": \"a\", \"prediction\": 1}");
        ville.nanosPerLook = ROW;
        send("joined", 1000, row -> GOOD);
        ville.send(SAMPLES, "joined", "{\"id\": \"a\", \"label\": 1}");
        ville.readUpTo = Instant.ofEpochMilli(Long.MAX_VALUE);

        List<JsonNode> bounds = new ArrayList<>(ville.read("ville.bounds"));
        bounds.addAll(finish("joined"));
        assertThat(bounds).hasSize(1001).allMatch(bound -> bound.get("loss").asInt() == 0);
    }

    @Test
    void aTickEndsOnlyAsManyWaitsAsItHasTimeFor() {
        ville.readUpTo = Instant.EPOCH;
        send("joined", 1000, id -> "{\"id\": " + id + ", \"prediction\": 1}");
        ville.readUpTo = Instant.ofEpochMilli(Long.MAX_VALUE);
        ville.nanosPerLook = 8 * ROW;
        List<Integer> settled = new ArrayList<>();
        for (int ticks = 0; ticks < 60; ticks++) {
            ville.tick();
            settled.add(ville.read("ville.bounds").size());
        }
        assertThat(settled).allMatch(count -> count <= 100);
        assertThat(settled.stream().mapToInt(count -> count).sum()).isEqualTo(1000);
    }
}
