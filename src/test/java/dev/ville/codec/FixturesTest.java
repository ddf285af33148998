package dev.ville.codec;

import static dev.ville.JsonAssertions.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.engine.Host;
import dev.ville.engine.Rig;
import dev.ville.engine.training.Job;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Posteriors;
import dev.ville.model.posterior.Recipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Bytes that the release stored, which every later build must read; {@code MigrationTest} goes on from its state. Never change
 * a file under {@code formats}.
 */
class FixturesTest {
    private static final List<String> RELEASES = List.of("1");
    private static final String SETTINGS =
            "threshold: 0.2, window: 100, trainer: {every: 200}, segment-by: [country], labels: {wait: 1m, missing: worst-case}";
    private static final int SAVED_AT = 700;
    private static final Envelope ENVELOPE = Envelope.of(
            "scored", 2, 17, 1_772_366_400_000L, "key".getBytes(UTF_8), "{}".getBytes(UTF_8), Map.of("ce_id", "e1"));

    static List<String> releases() {
        return RELEASES;
    }

    /** Challengers, segments, posteriors, incidents, a reset, and labels that are early, late or lost. */
    private static Rig live(Rig rig, int from, int to) {
        for (int t = from; t < to; t++) {
            rig.now = Rig.START.plusSeconds(t);
            rig.send("{'id': " + t + ", 'features': {'x': 1, 'country': 'c" + t % 2 + "'}, 'predictions': {'champion': "
                    + (t % 9 == 0 || (t > 600 && t < 750) ? 0 : 1) + ", 'v2': 1}}");
            if (t % 50 != 0) {
                rig.send("{'id': " + (t % 7 == 0 ? t + 14 : t - 21) + ", 'label': 1}");
            }
            if (t % 300 == 299) {
                rig.activate(Posteriors.answering(rig.jobs.get(rig.jobs.size() - 1), 0.1));
                rig.countRejected(UnusableRecord.Reason.MALFORMED);
            }

            if (t == 100) {
                rig.reset("new model");
            }
        }
        return rig;
    }

    private static Map<String, byte[]> written(Rig rig) {
        Map<String, byte[]> all = new TreeMap<>();

        rig.stored.forEach((version, candidate) -> all.put("posterior " + version, PosteriorFormat.write(candidate)));
        all.put("envelope", ENVELOPE.write());
        all.put("reset", ControlFormat.reset("why"));
        all.put("job", TrainingFormat.write(rig.jobs.get(0)));
        all.put("example", TrainingFormat.write("m", rig.examples.get(0), 400));
        all.put("record bound", OutputFormat.bound(rig.monitor.status().bound()));
        all.put("record status", OutputFormat.status(rig.monitor.status()));
        all.put("record alert", OutputFormat.alert(rig.alerts.get(0)));
        all.put("record rejected", ENVELOPE.rejection("m", UnusableRecord.invalid("label", 2, "1"), Rig.START));
        return all;
    }

    private static Map<String, byte[]> fixture(String release) throws IOException {
        try (var in = new GZIPInputStream(FixturesTest.class.getResourceAsStream("/formats/" + release + ".json.gz"))) {
            return Json.MAPPER.readValue(in, new TypeReference<Map<String, byte[]>>() {});
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aStoredMonitorHasItsStatusItsPositionsAndItsStrays(String release) throws IOException {
        Map<String, byte[]> fixture = fixture(release);
        var rig = new Rig(SETTINGS);
        rig.states.clear();
        rig.states.putAll(Map.of("m", fixture.get("state"), Host.NOBODY, fixture.get("strays")));
        fixture.forEach((name, bytes) -> {
            if (name.startsWith("entry m\0s")) {
                rig.states.put(name.substring("entry ".length()), bytes);
            } else if (name.startsWith("posterior ")) {
                rig.put(PosteriorFormat.read(bytes));
            }
        });

        JsonNode status =
                OutputFormat.parse(OutputFormat.status(rig.restart().monitor.status()));

        // The sentence for people has the same figures, now as percentages.
        String stored = new String(fixture.get("record status"), UTF_8)
                .replace(
                        "0.5989, above the threshold 0.2 (observed: 0.8367)",
                        "59.89%, above the threshold 20% (observed: 83.67%)");
        assertHolds("status", status, OutputFormat.parse(stored.getBytes(UTF_8)));
        assertThat(rig.host.strays()).isEqualTo(Map.of(UnusableRecord.Reason.TOO_LARGE, 1L));
        assertThat(Stream.of(398, 400)
                        .map(offset -> rig.host.deliver(
                                "m", Envelope.of("scored", 0, offset, 398, null, null, Map.of()), rig.now, turn -> {})))
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void recordsThatWaitInTopicsAreStillRead(String release) throws IOException {
        Map<String, byte[]> fixture = fixture(release);
        assertThat(Envelope.read(fixture.get("envelope")))
                .usingRecursiveComparison()
                .isEqualTo(ENVELOPE);
        assertThat(ControlFormat.resetReason(fixture.get("reset"))).hasValue("why");
        assertThat(TrainingFormat.read(fixture.get("job")))
                .isEqualTo(new TrainingFormat.JobItem(new Job(
                        "m",
                        0,
                        1,
                        200,
                        50_000,
                        LossSettings.named("zero-one"),
                        0.05,
                        Recipe.DEFAULTS,
                        20,
                        "schedule")));
        assertThat(TrainingFormat.read(fixture.get("example")))
                .isEqualTo(new TrainingFormat.SampleItem(
                        "m",
                        400,
                        new Example(
                                1, Map.of("x", new Feature.Numeric(1), "country", new Feature.Category("c1")), "1")));
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyFieldThatUsersCouldReadIsStillWritten(String release) throws IOException {
        Map<String, byte[]> today = written(live(new Rig(SETTINGS), 0, SAVED_AT));
        fixture(release).forEach((name, bytes) -> {
            if (name.startsWith("record ") || name.startsWith("posterior ")) {
                assertThat(fields(name, OutputFormat.parse(today.get(name))))
                        .containsAll(fields(name, OutputFormat.parse(bytes)).toList());
            }
        });
    }

    private static Stream<String> fields(String path, JsonNode node) {
        Stream<String> inner = node.isArray()
                ? node.valueStream().limit(1).flatMap(item -> fields(path + "[]", item))
                : node.propertyStream().flatMap(field -> fields(path + "." + field.getKey(), field.getValue()));
        return Stream.concat(Stream.of(path + ": " + node.getNodeType()), inner);
    }

    @Test
    void aChangeToTheEnvelopesBytesNeedsANewFormat() throws IOException {
        assertThat(ENVELOPE.write()).isEqualTo(fixture("1").get("envelope"));
    }

    @Test
    void aNewerFormatOfAnyKindIsRefused() {
        Rig rig = live(new Rig(SETTINGS), 0, SAVED_AT);
        Map<String, byte[]> newer = written(rig);
        newer.replaceAll((name, bytes) -> bytes[0] == '{'
                ? new String(bytes, UTF_8)
                        .replace("\"format\":1", "\"format\":9")
                        .getBytes(UTF_8)
                : ByteBuffer.wrap(bytes.clone()).put((byte) 9).array());

        List<ThrowingCallable> readers = List.of(
                () -> Envelope.read(newer.get("envelope")),
                () -> PosteriorFormat.read(newer.get("posterior 0")),
                () -> TrainingFormat.read(newer.get("job")),
                () -> ControlFormat.resetReason(newer.get("reset")),
                () -> OutputFormat.parse(newer.get("record status")));

        assertThat(readers)
                .allSatisfy(reader ->
                        assertThatThrownBy(reader).hasMessageContainingAll("format 9", "Run the newer Ville"));
    }
}
