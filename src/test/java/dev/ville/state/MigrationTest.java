package dev.ville.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.Rig;
import dev.ville.error.UnreadableState;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Epoch;
import dev.ville.report.MonitorStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * States of format 1 go on as they did under the release that wrote them. The expected values are that release's own, and
 * {@code formats/Recorder.java} says how they were made. Never make them again.
 */
class MigrationTest {
    static Stream<Named<JsonNode>> lives() throws IOException {
        try (var in = new GZIPInputStream(MigrationTest.class.getResourceAsStream("/formats/1-lives.json.gz"))) {
            return Json.MAPPER
                    .readTree(in)
                    .valueStream()
                    .map(life -> Named.of(life.get("settings").asText(), life));
        }
    }

    private static byte[] bytes(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }

    private static Rig stored(JsonNode life) {
        var rig = new Rig(life.get("settings").asText());
        rig.states.clear();
        rig.states.put("m", bytes(life.get("state")));
        life.get("entries")
                .forEachEntry(
                        (key, value) -> (key.startsWith("m\0s") ? rig.states : rig.entries).put(key, bytes(value)));
        life.get("posteriors").forEach(each -> rig.put(PosteriorFormat.read(bytes(each))));
        rig.now = Rig.START.plusSeconds(life.at("/events/0/second").asLong());
        return rig;
    }

    /** Later releases may add fields. */
    private static void assertHolds(String path, JsonNode actual, JsonNode expected) {
        if (expected.isObject()) {
            expected.forEachEntry((name, value) -> assertHolds(path + "." + name, actual.path(name), value));
        } else if (expected.isArray()) {
            assertThat(actual).as(path).hasSameSizeAs(expected);
            IntStream.range(0, expected.size())
                    .forEach(i -> assertHolds(path + "." + i, actual.get(i), expected.get(i)));
        } else {
            assertThat(actual).as(path).isEqualTo(expected);
        }
    }

    private static void assertSaid(JsonNode life, String what, Stream<byte[]> records) {
        assertHolds(
                what,
                Json.MAPPER
                        .createArrayNode()
                        .addAll(records.map(bytes -> Run.parse(new String(bytes, UTF_8)))
                                .toList()),
                life.get(what));
    }

    private static Stream<byte[]> statuses(Rig rig) {
        MonitorStatus status = rig.monitor.status();
        return Stream.concat(
                Stream.of(OutputFormat.status(status)), status.parts().stream().map(OutputFormat::status));
    }

    @ParameterizedTest
    @MethodSource("lives")
    void aMonitorGoesOnInItsEpochAndSaysWhatTheReleaseSaid(JsonNode life) {
        Rig rig = stored(life).restart();
        assertSaid(life, "before", statuses(rig));
        for (JsonNode event : life.get("events")) {
            rig.now = Rig.START.plusSeconds(event.get("second").asLong());
            if (event.has("posterior")) {
                rig.activate(
                        PosteriorFormat.read(event.get("posterior").asText().getBytes(UTF_8)));
            }
            String rejected = null;
            try {
                rig.send(event.get("record").asText());
            } catch (UnusableRecord e) {
                rejected = e.reason().label();
            }
            assertThat(rejected)
                    .as("%s", event)
                    .isEqualTo(event.path("rejected").textValue());
            rig.pass(Duration.ZERO);
            if (event.get("second").asInt() % 20 == 0) {
                rig.restart();
            }
        }
        assertHolds(
                "losses",
                Json.MAPPER.valueToTree(rig.bounds.stream()
                        .map(bound -> bound.name().text() + " " + bound.series().n() + " " + bound.loss())
                        .toList()),
                life.get("losses"));
        assertSaid(life, "after", statuses(rig));
        assertSaid(life, "alerts", rig.alerts.stream().map(OutputFormat::alert));
        assertSaid(life, "jobs", rig.jobs.stream().map(TrainingFormat::write));
        assertSaid(life, "examples", rig.examples.stream().limit(30).map(each -> TrainingFormat.write("m", each, 400)));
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
