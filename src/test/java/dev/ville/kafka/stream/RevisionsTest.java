package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Samples;
import dev.ville.codec.Envelope;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Job;
import dev.ville.kafka.client.Topics;
import dev.ville.model.posterior.Posteriors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevisionsTest {
    private static final String SAMPLES = "ville.samples";
    private static final String BAD = "{\"prediction\": 0, \"label\": 1}";

    private Driven ville;

    @BeforeEach
    void start(@TempDir Path folder) {
        ville = new Driven(folder, """
                defaults: {threshold: 0.2}
                max-monitors: 1
                monitors:
                  m: {segment-by: [country], window: 100, labels: {wait: 1d}, trainer: {every: 200, history: 400}}
                  m2: {labels: {wait: 1d}}
                  own: {topic: scored}
                """);
    }

    @AfterEach
    void stop() {
        ville.close();
    }

    private void send(String monitor, int count, IntFunction<String> row) {
        ville.send(
                SAMPLES, monitor, IntStream.range(0, count).mapToObj(row).collect(Collectors.joining(",", "[", "]")));
    }

    private static String waiting(int id) {
        return "{\"id\": " + id + ", \"prediction\": 1, \"country\": \"BR\"}";
    }

    @Test
    void configuredMonitorsExistBeforeTheirFirstSampleAndThePartitionConfirmsEachRevisionOnce() {
        ville.tick();
        ville.tick();
        assertThat(ville.latest("ville.status")).containsOnlyKeys("m", "m2", "own");
        ville.apply("monitors: {m2: {threshold: 0.1}, fresh: {}}");
        ville.tick();
        ville.tick();
        assertThat(ville.latest("ville.status")).containsOnlyKeys("m2", "fresh");
        assertThat(ville.read("ville.control"))
                .extracting(record -> record.get("revision").asInt())
                .containsExactly(1, 2);
        assertThat(ville.read("ville.rejected")).isEmpty();
    }

    @Test
    void recordsThatCannotBeDecodedAreHolesAlsoBeforeTheirMonitorsFirstGoodOne() {
        for (int record = 0; record < 30; record++) {
            ville.send(SAMPLES, "new", "{\"prediction\": nan, \"label\": 1}");
        }
        ville.tick();
        assertThat(ville.latest("ville.status")).containsKey("new");

        send("new", 100, row -> "{\"prediction\": " + row % 2 + ", \"label\": " + row % 2 + "}");
        ville.tick();
        JsonNode status = OutputFormat.parse(ville.latest("ville.status").get("new"));
        assertThat(status.get("holes").asInt()).isEqualTo(30);
        assertThat(status.get("verdict").asText()).isEqualTo("doubtful");
    }

    @Test
    void aMentionInABrokenRecordIsAHoleInAMonitorThatExistsAndMakesNone() {
        ville.send(SAMPLES, "new", "{\"prediction\": 1, \"label\": 1}");
        for (int record = 0; record < 30; record++) {
            ville.send(
                    SAMPLES,
                    null,
                    "{\"item\": \"27\" screen\", \"monitor\": \"new\", \"features\": {\"monitor\": \"dell\"}}");
        }
        ville.tick();

        var statuses = ville.latest("ville.status");
        assertThat(statuses).doesNotContainKeys("dell", "default");
        assertThat(OutputFormat.parse(statuses.get("new")).get("holes").asInt()).isEqualTo(30);
    }

    @Test
    void deletingLeavesNoStatusMetricIncidentIdOrTrainingSample() {
        send("m", 300, row -> "{\"prediction\": 0, \"label\": 1, \"x\": 1, \"country\": \"BR\"}");
        send("m", 1500, RevisionsTest::waiting);
        send("m2", 3, RevisionsTest::waiting);
        ville.tick();
        Set<String> statuses = new HashSet<>(ville.latest("ville.status").keySet());
        statuses.removeAll(List.of("m2", "own"));
        Set<String> training = ville.latest("ville.training").keySet();
        List<String> firing = ville.read("ville.alerts").stream()
                .map(alert -> alert.get("incident").asText())
                .toList();
        List<String> others = ville.keys(Topics.ENTRY_STORE).stream()
                .filter(key -> key.startsWith("m2\0"))
                .toList();
        assertThat(List.of(statuses, training, firing, others)).allMatch(each -> each.size() > 1);

        ville.delete("m");
        ville.tick();

        assertThat(ville.latest("ville.status"))
                .containsOnlyKeys(statuses)
                .allSatisfy((key, value) -> assertThat(value).isNull());
        assertThat(ville.latest("ville.training"))
                .containsKeys(training.toArray(String[]::new))
                .allSatisfy((key, value) -> assertThat(value).isNull());
        assertThat(ville.read("ville.alerts"))
                .allMatch(alert -> alert.get("status").asText().equals("resolved"))
                .extracting(alert -> alert.get("incident").asText())
                .containsExactlyInAnyOrderElementsOf(firing);
        assertThat(ville.registry.scrape()).contains("monitor=\"m2\"").doesNotContain("monitor=\"m\"");
        assertThat(ville.keys(Topics.ENTRY_STORE)).isEqualTo(others);
        assertThat(ville.keys(Topics.STATE_STORE))
                .contains("m2")
                .noneMatch(key -> key.equals("m") || key.startsWith("m\0"));
    }

    @Test
    void aMonitorThatIsMadeAgainInheritsNoIdAndNoPosteriorAndLosesNothingToTheSweep() {
        Samples.drifting("m", 200, 0, 0, 0).forEach(sample -> ville.send(SAMPLES, null, sample));
        send("m", 5, RevisionsTest::waiting);
        Job job = ((TrainingFormat.JobItem)
                        TrainingFormat.read(ville.latest("ville.training").get("m#job")))
                .job();

        ville.delete("m");
        ville.apply("monitors: {m: {window: 100, labels: {wait: 1d}, trainer: {every: 200, history: 400}}}");
        ville.read("ville.bounds");
        send("m", 5, id -> "{\"id\": " + id + ", \"prediction\": 0}");
        Samples.drifting("m", 200, 0, 0, 0).forEach(sample -> ville.send(SAMPLES, null, sample));
        ville.tick();
        ville.send("ville.posteriors", "m", PosteriorFormat.write(Posteriors.answering(job, 10)));
        send("m", 5, id -> "{\"id\": " + id + ", \"label\": 1}");

        List<JsonNode> bounds = ville.read("ville.bounds");
        assertThat(bounds).hasSize(205).allMatch(bound -> bound.get("epoch").asInt() == 1);
        assertThat(bounds.subList(200, 205)).allMatch(bound -> bound.get("loss").asInt() == 1);
        assertThat(ville.read("ville.rejected"))
                .extracting(record -> record.get("reason").asText())
                .containsExactly("unexpected_posterior");
        assertThat(ville.latest("ville.training")).hasSize(206).doesNotContainValue(null);
    }

    @Test
    void recordsStillOnTheirWayBringNoDeletedMonitorBackAndGoToNoOther() {
        ville.send("scored", "request-1", BAD);
        ville.delete("own");
        ville.send("scored", "request-2", BAD);
        ville.tick();

        assertThat(ville.read("ville.bounds")).hasSize(1);
        assertThat(ville.read("ville.rejected"))
                .singleElement()
                .satisfies(record -> assertThat(record.toString()).contains("\"own\"", "was deleted"));
        assertThat(ville.registry.scrape()).doesNotContain("monitor=\"own\"", "request-2");
    }

    @Test
    void aRecordThatADeletedMonitorHadIsNotCountedAgainWhenTheOffsetsAreLost() {
        byte[] routed = Envelope.of(SAMPLES, 0, 7, 1000, null, BAD.getBytes(UTF_8), Map.of())
                .write();
        byte[] numbered = Envelope.read(routed).routedBy(1).write();
        ville.send("ville-by-monitor-repartition", "old", routed);
        ville.delete("old");
        ville.tick();
        ville.send("ville-by-monitor-repartition", "old", routed);
        ville.tick();
        ville.send("ville-by-monitor-repartition", "old", numbered);
        assertThat(ville.read("ville.rejected")).isEmpty();
        assertThat(ville.registry.scrape()).doesNotContain("monitor=\"old\"");
        ville.apply("monitors: {old: {}}");
        ville.tick();
        ville.send("ville-by-monitor-repartition", "old", routed);

        assertThat(ville.read("ville.bounds")).hasSize(1);
    }

    @Test
    void aMonitorThatIsMadeAgainGivesItsIncidentsOtherIds() {
        send("m", 300, row -> BAD);
        List<String> ids = new ArrayList<>();
        for (int life = 0; life < 3; life++) {
            ville.read("ville.alerts").forEach(alert -> ids.add(alert.get("incident") + " " + alert.get("status")));
            ville.delete("m");
            send("m", 300, row -> BAD);
        }
        assertThat(ids).hasSizeGreaterThan(5).doesNotHaveDuplicates();
    }

    @Test
    void deletingMakesRoomUnderTheCap() {
        ville.send(SAMPLES, "tpyo", BAD);
        ville.send(SAMPLES, "typo", BAD);
        ville.delete("tpyo");
        ville.tick();
        ville.send(SAMPLES, "typo", BAD);

        assertThat(ville.read("ville.bounds"))
                .extracting(bound -> bound.get("monitor").asText())
                .containsExactly("tpyo", "typo");
    }
}
