package dev.ville.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.engine.Rig;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Posteriors;
import dev.ville.report.Count;
import dev.ville.state.Tally;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Bytes that earlier builds stored, which every later one must read. Never change a file under {@code formats}: give the
 * format a new number, keep a reader for the old one, and add the file that the failing test leaves in {@code target}.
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
                rig.monitor.activate(Posteriors.answering(rig.jobs.get(rig.jobs.size() - 1), 0.1));
                rig.monitor.countRejected(UnusableRecord.Reason.MALFORMED);
            }
            rig.monitor.noteRead(Envelope.of("scored", t % 2, t % 400, t, null, null, Map.of()));
            if (t == 100) {
                rig.monitor.startEpoch("new model", rig.now);
            }
        }
        return rig;
    }

    private static Map<String, byte[]> written(Rig rig) {
        Map<String, byte[]> all = new TreeMap<>();
        all.put("state", new StateFormat().write(rig.monitor));
        var strays = new Tally<>(UnusableRecord.Reason.class);
        strays.add(UnusableRecord.Reason.TOO_LARGE);
        all.put("strays", new StateFormat().write(strays));
        rig.entries.forEach((key, value) -> all.put("entry " + key, value));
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
    void aStoredMonitorGoesOnAsIfItHadNeverStopped(String release) throws IOException {
        Map<String, byte[]> fixture = fixture(release);
        Rig steady = live(new Rig(SETTINGS), 0, SAVED_AT);
        var restored = new Rig(SETTINGS);
        restored.jobs.addAll(steady.jobs);
        fixture.forEach((name, bytes) -> {
            if (name.startsWith("entry ")) {
                restored.entries.put(name.substring("entry ".length()), bytes);
            } else if (name.startsWith("posterior ")) {
                restored.put(PosteriorFormat.read(bytes));
            }
        });
        restored.monitor = StateFormat.read("m", fixture.get("state"), restored.around);
        assertThat(restored.monitor.status()).isEqualTo(steady.monitor.status());
        assertThat(Stream.of(Count.WAITING, Count.UNMATCHED, Count.UNLABELLED).map(restored::count))
                .allMatch(count -> count > 0);
        assertThat(Stream.of(398, 400)
                        .map(offset -> restored.monitor.skipIfReread(
                                Envelope.of("scored", 0, offset, 398, null, null, Map.of()))))
                .containsExactly(true, false);
        steady.bounds.clear();
        steady.alerts.clear();

        live(steady, SAVED_AT, 2 * SAVED_AT);
        live(restored, SAVED_AT, 2 * SAVED_AT);

        assertThat(restored.bounds).isEqualTo(steady.bounds);
        assertThat(restored.alerts).isNotEmpty().isEqualTo(steady.alerts);
        assertThat(restored.jobs).isEqualTo(steady.jobs);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void recordsThatWaitInTopicsAreStillRead(String release) throws IOException {
        Map<String, byte[]> fixture = fixture(release);
        Rig rig = live(new Rig(SETTINGS), 0, SAVED_AT);

        assertThat(Envelope.read(fixture.get("envelope")))
                .usingRecursiveComparison()
                .isEqualTo(ENVELOPE);
        assertThat(StateFormat.readTally(fixture.get("strays")).counts())
                .isEqualTo(Map.of(UnusableRecord.Reason.TOO_LARGE, 1L));
        assertThat(ControlFormat.resetReason(fixture.get("reset"))).hasValue("why");
        assertThat(TrainingFormat.read(fixture.get("job"))).isEqualTo(new TrainingFormat.JobItem(rig.jobs.get(0)));
        assertThat(TrainingFormat.read(fixture.get("example")))
                .isEqualTo(new TrainingFormat.SampleItem("m", 400, rig.examples.get(0)));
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
    void aChangeToStoredBytesNeedsANewFormatAndAFixture() throws IOException {
        Map<String, byte[]> today = written(live(new Rig(SETTINGS), 0, SAVED_AT));
        try (var out = new GZIPOutputStream(Files.newOutputStream(Path.of("target", "formats.json.gz")))) {
            Json.MAPPER.writeValue(out, today);
        }
        Map<String, byte[]> newest = fixture(RELEASES.get(RELEASES.size() - 1));

        assertThat(today.keySet()).isEqualTo(newest.keySet());
        assertThat(today.keySet())
                .filteredOn(name -> name.matches("state|strays|envelope|entry .*"))
                .allSatisfy(name -> assertThat(today.get(name)).as(name).isEqualTo(newest.get(name)));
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
        rig.entries.replaceAll((key, bytes) -> newer.get("entry " + key));
        List<ThrowingCallable> readers = List.of(
                () -> StateFormat.read("m", newer.get("state"), rig.around),
                () -> StateFormat.readTally(newer.get("strays")),
                () -> Envelope.read(newer.get("envelope")),
                () -> PosteriorFormat.read(newer.get("posterior 0")),
                () -> TrainingFormat.read(newer.get("job")),
                () -> ControlFormat.resetReason(newer.get("reset")),
                () -> OutputFormat.parse(newer.get("record status")),
                () -> rig.send("{'id': 699, 'label': 1}"));

        assertThat(readers)
                .allSatisfy(reader ->
                        assertThatThrownBy(reader).hasMessageContainingAll("format 9", "Run the newer Ville"));
        assertThat(rig.entries).allSatisfy((key, bytes) -> assertThat(bytes).isSameAs(newer.get("entry " + key)));
    }
}
