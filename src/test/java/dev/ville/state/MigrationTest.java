package dev.ville.state;

import static dev.ville.JsonAssertions.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Run;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.Rig;
import dev.ville.error.UnreadableState;
import dev.ville.report.Epoch;
import dev.ville.report.MonitorStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * States of format 1 go on as they did under the release that wrote them. The expected values are that release's own, and {@code formats/Recorder.java} and {@code formats/Sequels.java} say how they were made. Never make them again.
 */
class MigrationTest {
    private static final Set<String> ADDED_KINDS = Set.of("burn", "doubt");

    private static JsonNode fixture(String name) throws IOException {
        try (var in = new GZIPInputStream(MigrationTest.class.getResourceAsStream("/formats/" + name))) {
            return Json.MAPPER.readTree(in);
        }
    }

    static Stream<Named<JsonNode>> lives() throws IOException {
        return fixture("1-lives.json.gz")
                .valueStream()
                .map(life -> Named.of(life.get("settings").asText(), life));
    }

    /** Under a rate, the release charged the top loss to unlabelled samples that cannot have it. */
    static Stream<Arguments> sequels() throws IOException {
        List<Named<JsonNode>> lives = lives().toList();
        JsonNode sequels = fixture("1-sequels.json.gz");
        return IntStream.range(0, lives.size())
                .filter(i -> !lives.get(i).getName().matches("loss: miss-rate.*worst-case.*"))
                .mapToObj(i -> Arguments.of(lives.get(i), sequels.get(i)));
    }

    private static byte[] bytes(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }

    private static Rig stored(JsonNode life) {
        // The release's order under worst-case, which is no longer the default.
        var rig = new Rig(life.get("settings")
                .asText()
                .replaceAll("(wait: \\w+), (missing: worst-case)", "$1, order: arrival, $2"));
        rig.states.clear();
        rig.states.put("m", bytes(life.get("state")));
        life.get("entries")
                .forEachEntry(
                        (key, value) -> (key.startsWith("m\0s") ? rig.states : rig.entries).put(key, bytes(value)));
        life.get("posteriors").forEach(each -> rig.put(PosteriorFormat.read(bytes(each))));
        rig.now = Rig.START.plusSeconds(life.at("/events/0/second").asLong());
        return rig;
    }

    private static void assertSaid(JsonNode life, String what, Stream<byte[]> records) {
        Stream<JsonNode> actual = records.map(bytes -> Run.parse(new String(bytes, UTF_8)));
        assertHolds(what, comparable(actual), comparable(life.get(what).valueStream()));
    }

    /** Messages may be reworded, and the coverage now allows for missing predictions. Alerts of the added kinds take numbers from the others' sequence. */
    private static JsonNode comparable(Stream<JsonNode> records) {
        Map<String, Integer> incidents = new HashMap<>();
        ArrayNode all = Json.MAPPER.createArrayNode();
        records.map(record -> ((ObjectNode) record).deepCopy()).forEach(record -> {
            record.remove(List.of("message", "label_coverage"));
            if (record.get("firing") instanceof ArrayNode firing) {
                firing.removeIf(kind -> ADDED_KINDS.contains(kind.asText()));
            }
            if (record.has("incident")) {
                String id = record.get("incident").asText();
                record.put(
                        "incident",
                        id.replaceAll("\\d+$", "") + incidents.computeIfAbsent(id, unused -> incidents.size()));
            }
            all.add(record);
        });
        return all;
    }

    private static Stream<byte[]> statuses(Rig rig) {
        MonitorStatus status = rig.monitor.status();
        return Stream.concat(
                Stream.of(OutputFormat.status(status)),
                // A hole now starts its segment.
                status.parts().stream()
                        .filter(part -> part.bound().series().n() > 0)
                        .map(OutputFormat::status));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sequels")
    void aMonitorGoesOnInItsEpochAndSaysWhatTheReleaseSaid(JsonNode life, JsonNode sequel) {
        Rig rig = stored(life).restart();
        assertSaid(life, "before", statuses(rig));

        for (JsonNode event : sequel.get("events")) {
            rig.now = Rig.START.plusSeconds(event.get("second").asLong());
            if (event.has("posterior")) {
                rig.activate(
                        PosteriorFormat.read(event.get("posterior").asText().getBytes(UTF_8)));
            }
            if (event.has("record")) {
                rig.send(event.get("record").asText());
            }
            if (event.get("second").asInt() % 20 == 0) {
                rig.restart();
            }
        }
        rig.pass(Duration.ofSeconds(100));

        assertHolds(
                "losses",
                Json.MAPPER.valueToTree(rig.bounds.stream()
                        .map(bound -> bound.name().text() + " " + bound.series().n() + " " + bound.loss())
                        .toList()),
                sequel.get("losses"));
        assertSaid(sequel, "after", statuses(rig));
        assertSaid(
                sequel,
                "alerts",
                rig.alerts.stream()
                        .filter(alert -> !ADDED_KINDS.contains(alert.kind().label()))
                        .map(OutputFormat::alert));
        assertSaid(sequel, "jobs", rig.jobs.stream().map(TrainingFormat::write));
        assertSaid(
                sequel, "examples", rig.examples.stream().limit(30).map(each -> TrainingFormat.write("m", each, 400)));
    }

    @ParameterizedTest
    @MethodSource("lives")
    void restoringWritesNothingAndTheFirstTickRewritesAllOfAQuietMonitor(JsonNode life) {
        Rig rig = stored(life);
        Map<String, byte[]> before = Map.copyOf(rig.states);
        rig.readUpTo = Instant.EPOCH;
        assertThat(rig.restart().states).isEqualTo(before);

        rig.host.tick(rig.now, false);

        assertThat(rig.states.values()).allMatch(bytes -> bytes[0] == StateWriter.FORMAT);
        assertThat(rig.alerts).isEmpty();
        assertSaid(life, "before", statuses(rig.restart()));
    }

    @Test
    void aChangeOfTheClaimThatComesWithTheUpgradeStillStartsAnEpoch() throws IOException {
        JsonNode life = lives().findFirst().orElseThrow().getPayload();
        Rig rig = stored(life).configure(life.get("settings").asText().replace("window: 100", "window: 200"));
        assertThat(rig.restart().monitor.status().bound().epoch())
                .extracting(Epoch::number, Epoch::reason)
                .containsExactly(2, "window changed from 100 to 200");
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");
    }

    @Test
    void stateOfFormatOneThatIsCutShortIsRefused() throws IOException {
        Rig rig = stored(lives().findFirst().orElseThrow().getPayload());
        byte[] whole = rig.states.get("m");
        for (int length = 0; length < whole.length; length += 13) {
            rig.states.put("m", Arrays.copyOf(whole, length));
            assertThatThrownBy(rig::restart)
                    .isInstanceOf(UnreadableState.class)
                    .hasMessageContaining("monitor m is damaged");
        }
    }
}
