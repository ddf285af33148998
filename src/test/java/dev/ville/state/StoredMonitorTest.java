package dev.ville.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.engine.Rig;
import dev.ville.error.UnreadableState;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Posteriors;
import dev.ville.report.MonitorStatus;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoredMonitorTest {
    private static final String SETTINGS =
            "threshold: 0.2, window: 100, trainer: {every: 200}, segment-by: country, labels: {wait: 1m, missing: worst-case}";

    /** Drift, recovery, challengers, late and lost labels, posteriors, a reset and new settings; {@code between} runs after each event. */
    private static Rig life(Rig rig, Runnable between) {
        for (int t = 1; t <= 1500; t++) {
            rig.now = Rig.START.plusSeconds(t);
            int served = t % 10 == 0 || (t > 500 && t < 600) || t > 1400 ? 0 : 1;
            String challengers =
                    t % 3 == 0 ? "" : ", 'predictions': {'v" + t / 400 + "': " + (t % 7 == 0 ? "null" : t % 2) + "}";
            rig.send("{'id': " + t + ", 'features': {'x': 1, 'country': 'c" + t % 3 + "'}, 'prediction': " + served
                    + challengers + "}");
            between.run();
            if (t % 50 != 0) {
                rig.send("{'id': " + (t - 5) + ", 'label': 1}");
            }
            if (t % 300 == 0) {
                rig.activate(Posteriors.answering(rig.jobs.get(rig.jobs.size() - 1), 0.1));
                rig.countRejected(UnusableRecord.Reason.MALFORMED);
            }
            if (t == 1000) {
                rig.reset("new model");
            }
            if (t == 1200) {
                rig.configure(SETTINGS.replace("country", "[country, x], alarm: fast"));
            }
            between.run();
        }
        return rig;
    }

    @Test
    void aMonitorRestoredAfterEveryEventSaysExactlyTheSame() {
        Rig steady = life(new Rig(SETTINGS), () -> {});
        var rig = new Rig(SETTINGS);
        life(rig, () -> {
            MonitorStatus before = rig.monitor.status();
            assertThat(rig.restart().monitor.status()).isEqualTo(before);
        });
        assertThat(rig.bounds).isEqualTo(steady.bounds);
        assertThat(rig.alerts).hasSizeGreaterThan(6).isEqualTo(steady.alerts);
        assertThat(rig.jobs).isEqualTo(steady.jobs);
        assertThat(rig.states).containsExactlyInAnyOrderEntriesOf(steady.states);
        assertThat(rig.states.get("m")).hasSizeLessThan(2048);
    }

    /** The keys, without the monitor's name, that the record wrote to the store of states. */
    private static List<String> written(Rig rig, String record) {
        Map<String, byte[]> before = new HashMap<>(rig.states);
        rig.send(record);
        return rig.states.keySet().stream()
                .filter(key -> rig.states.get(key) != before.get(key))
                .map(key -> key.replaceFirst("m\0?", ""))
                .toList();
    }

    @Test
    void aRecordWritesTheHeadAndOnlyTheSeriesThatItChanged() {
        var rig = new Rig("threshold: 0.2, segment-by: country");
        String models = IntStream.range(1, 16).mapToObj(i -> "'v" + i + "': 1").collect(Collectors.joining(", "));
        Stream.of("DE", "FR")
                .forEach(country -> rig.send("{'country': '" + country
                        + "', 'label': 1, 'prediction': 1, 'predictions': {" + models + "}}"));

        assertThat(written(rig, "{'id': 1, 'country': 'FR', 'prediction': 1, 'predictions': {'v3': 0}}"))
                .containsExactly("");
        assertThat(written(rig, "{'id': 1, 'label': 1}")).containsExactlyInAnyOrder("", "s1", "m0", "m3", "p2", "e");
        assertThat(written(rig, "{'country': 'DE', 'prediction': 1, 'label': 1}"))
                .containsExactlyInAnyOrder("", "s0");
        assertThat(rig.states.get("m")).hasSizeLessThan(1000);

        rig.reset("new models");
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");
    }

    @Test
    void anEntryThatIsCutShortOrMissingIsRefusedWithTheMonitorsName() {
        Rig rig = life(new Rig(SETTINGS), () -> {});
        Map.copyOf(rig.states).forEach((key, bytes) -> {
            for (int length = 0; length < bytes.length; length += 7) {
                rig.states.put(key, Arrays.copyOf(bytes, length));
                assertThatThrownBy(rig::restart)
                        .isInstanceOf(UnreadableState.class)
                        .hasMessageContaining("monitor m is damaged");
            }
            if (!key.equals("m")) {
                rig.states.remove(key);
                assertThatThrownBy(rig::restart)
                        .isInstanceOf(UnreadableState.class)
                        .hasMessageContainingAll("monitor m is damaged", "missing");
            }
            rig.states.put(key, bytes);
        });
    }

    @Test
    void anEntryOfALaterFormatIsRefusedAndNotOverwritten() {
        Rig rig = life(new Rig(SETTINGS), () -> {});
        rig.entries.values().forEach(bytes -> bytes[0] = 9);
        Map<String, byte[]> entries = Map.copyOf(rig.entries);
        assertThatThrownBy(() -> rig.send("{'id': 1499, 'label': 1}"))
                .isInstanceOf(UnreadableState.class)
                .hasMessageContainingAll("format 9", "Run the newer Ville");
        assertThat(rig.entries).isEqualTo(entries);
        for (byte[] bytes : rig.states.values()) {
            bytes[0] = 9;
            assertThatThrownBy(rig::restart)
                    .isInstanceOf(UnreadableState.class)
                    .hasMessageContainingAll("format 9", "Run the newer Ville");
            bytes[0] = StateWriter.FORMAT;
        }
    }

    @Test
    void aKeyOfALaterVilleIsRefused() {
        var rig = new Rig("");
        rig.states.compute(
                "m\0c",
                (key, bytes) -> new String(bytes, StandardCharsets.ISO_8859_1)
                        .replace("window", "widget")
                        .getBytes(StandardCharsets.ISO_8859_1));
        assertThatThrownBy(rig::restart).hasMessageContainingAll("the key 'widget'", "Run the newer Ville");
    }
}
