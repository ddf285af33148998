package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import dev.ville.config.Configuration;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Ids;
import dev.ville.report.Count;
import dev.ville.report.Verdict;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentityTest {
    private static String event(String source, int id, String data) {
        return "{'specversion': '1.0', 'type': 't', 'source': '" + source + "', 'id': '" + id + "', 'data': {" + data
                + "}}";
    }

    private static String response(String component, int id, int prediction) {
        return "{'specversion': '1.0', 'type': 'org.kubeflow.serving.inference.response', 'source': 's', 'component': '"
                + component + "', 'id': '" + id + "', 'data': {'predictions': [" + prediction + "]}}";
    }

    @Test
    void eachSourcesEventCountsOnceAlsoAfterARestart() {
        var rig = new Rig("threshold: 0.2");
        String[] events = {event("a", 1, "'prediction': 1, 'label': 1"), event("b", 1, "'prediction': 1, 'label': 0")};
        rig.send(events).restart().send(events);
        assertThat(rig.count(Count.SAMPLES)).isEqualTo(2);
        assertThat(rig.count(Count.DUPLICATES)).isEqualTo(2);
        assertThat(rig.last().series().mean()).isEqualTo(0.5);
    }

    @Test
    void aLabelFromAnotherSourceStillJoins() {
        var rig = new Rig("labels: {}").send(event("model", 1, "'prediction': 1"), event("shop", 1, "'label': 0"));
        assertThat(rig.last().series().mean()).isEqualTo(1);
    }

    @Test
    void aBadPodCannotHideBehindAGoodOnesIds() {
        var rig = new Rig("threshold: 0.2, window: 500, labels: {}");
        for (int id = 0; id < 1000; id++) {
            rig.send(
                    event("good", id, "'prediction': 1"),
                    event("bad", id, "'prediction': 0"),
                    "{'id': '" + id + "', 'label': 1}");
        }
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains("another source");
    }

    @ParameterizedTest
    @CsvSource({"1, CERTIFIED", "0, DOUBTFUL"})
    void aTransformerThatChangesTheAnswerIsADoubt(int answer, Verdict verdict) {
        var rig = new Rig("threshold: 0.2, window: 500, labels: {}");
        for (int id = 0; id < 1000; id++) {
            rig.send(
                    response("predictor", id, 1),
                    response("transformer", id, answer),
                    "{'id': '" + id + "', 'label': 1}");
        }
        assertThat(rig.verdict()).isEqualTo(verdict);
    }

    @Test
    void aResponseWithoutAnAnswerIsAHole() {
        Rig rig = new Rig("labels: {}").offer(response("predictor", 1, 1).replace("[1]", "[]"));
        assertThat(rig.judgement().holes()).isEqualTo(1);
    }

    @Test
    void noIdAndRowPassForAnother() {
        Set<String> ids = new HashSet<>();
        for (String id : List.of("a", "a#", "a#1", "a##1", "a#1#1", "#", "1")) {
            for (String row : List.of("0", "1", "#1", "1#1")) {
                assertThat(ids.add(Ids.of(id, row))).as("%s, row %s", id, row).isTrue();
                assertThat(Ids.hasRow(Ids.of(id, row))).isEqualTo(!row.equals("0"));
            }
        }
    }

    /** Turns the one id that the store knows into format 1's entry of a waiting prediction, under another spelling. */
    private static Rig waitingInFormatOne(String settings, String id) {
        var rig = new Rig(settings).send("{'id': 'x', 'prediction': 1}");
        String key = rig.entries.keySet().stream()
                .filter(each -> each.endsWith("ix"))
                .findFirst()
                .orElseThrow();
        rig.entries.remove(key);
        rig.entries.put(
                key.substring(0, key.length() - 1) + id,
                ByteBuffer.allocate(20)
                        .put((byte) 1)
                        .put((byte) 1)
                        .putLong(0)
                        .putLong(Long.MIN_VALUE)
                        .array());
        return rig.restart();
    }

    @Test
    void anIdWithAHashThatFormatOneStoredIsStillFoundAndCountsOnce() {
        Rig rig = waitingInFormatOne("labels: {}", "a#b");
        rig.send("{'id': 'a#b', 'label': 0}", "{'id': 'a#b', 'prediction': 1, 'label': 0}");
        assertThat(rig.count(Count.SAMPLES)).isEqualTo(1);
        assertThat(rig.count(Count.DUPLICATES)).isEqualTo(1);
    }

    @Test
    void soIsAKeyThatFormatOneStoredWithItsQuotes() {
        Rig rig = waitingInFormatOne("labels: {}", "\"a1\"");
        Configuration keyed = Configurations.of("defaults: {labels: {}, fields: {id: '@key'}}");
        PayloadDecoder decoder = JsonRow.decoder(keyed);
        JsonRow label = JsonRow.of(decoder.decode("{\"label\": 0}".getBytes(StandardCharsets.UTF_8), Map.of()))
                .get(0);
        rig.deliver(turn -> new SampleReader(keyed.defaults())
                .feed(label, "\"a1\"".getBytes(StandardCharsets.UTF_8), decoder::key, rig.now, turn));
        assertThat(rig.count(Count.SAMPLES)).isEqualTo(1);
    }
}
