package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.codec.ControlFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.engine.training.Job;
import dev.ville.error.UnreadableState;
import dev.ville.kafka.client.Topics;
import dev.ville.model.posterior.Posteriors;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTopologyTest {
    private static final String GOOD = "{\"prediction\": 1, \"label\": 1}";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private Instant readUpTo = Instant.ofEpochMilli(Long.MAX_VALUE);
    private Instance instance;
    private Topology topology;
    private TopologyTestDriver driver;

    @BeforeEach
    @SuppressWarnings("deprecation")
    void start(@TempDir Path folder) {
        Configuration configuration = Configurations.of("""
                kafka: {bootstrap.servers: '127.0.0.1:1'}
                defaults: {threshold: 0.2, stale-after: 1h}
                monitors:
                  errors: {topic: fraud.log, fields: {label: /truth/value}}
                  brier: {topic: fraud.log, loss: brier, fields: {label: /truth/value}}
                  trained: {trainer: {every: 200, history: 400}}
                  joined:
                    topic: served
                    fields: {id: /request/id}
                    labels: {topic: truth, wait: 10m, missing: {label: 0}, fields: {id: '@key'}}
                    segment-by: [country]
                  kserve: {topic: inferences, labels: {topic: outcomes}, segment-by: [plan]}
                max-monitors: 12
                """);
        Properties settings = MonitorService.settings(configuration, folder);
        instance = new Instance(
                configuration, new Fleet(registry), monitor -> readUpTo, monitor -> null, revision -> {}, () -> 0);
        topology = MonitorTopology.build(instance, settings);
        driver = new TopologyTestDriver(topology, settings);
    }

    @AfterEach
    void stop() {
        driver.close();
        assertThat(registry.scrape()).as("meters leave with their partition").doesNotContainPattern("monitor=\"[^\"]");
    }

    private void send(String topic, byte[] key, byte[] value) {
        driver.createInputTopic(topic, new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(key, value);
    }

    private void send(String topic, String key, String value) {
        send(topic, key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8));
    }

    private List<JsonNode> read(String topic) {
        return driver
                .createOutputTopic(topic, new StringDeserializer(), new StringDeserializer())
                .readValuesToList()
                .stream()
                .map(Run::parse)
                .toList();
    }

    private String scrape() {
        driver.advanceWallClockTime(Duration.ofSeconds(1));
        return registry.scrape();
    }

    @Test
    void theMonitorIsTheFieldElseTheKeyButOnAUsersTopicNeverTheKey() {
        send("ville.samples", "key", "{\"label\": 1, \"Monitor\": \"field\", \"prediction\": 1}");
        send("ville.samples", "key", GOOD);
        send("ville.samples", null, GOOD);
        send("fraud.log", "request-17", "{\"probability\": 0.5, \"truth\": {\"value\": 0}}");
        send("fraud.log", "request-18", "{\"monitor\": \"brier\", \"probability\": 1, \"truth\": {\"value\": 1}}");
        assertThat(read("ville.bounds"))
                .extracting(record -> record.get("monitor").asText() + " " + record.get("loss"))
                .containsExactly("field 0.0", "key 0.0", "default 0.0", "errors 1.0", "brier 0.25", "brier 0.0");
    }

    @Test
    void anUnusableRecordIsKeptWithItsReasonAndStopsNothing() throws IOException {
        byte[] binary = {(byte) 0xff, 0, 1};
        byte[] key = "m".getBytes(UTF_8);
        send("ville.samples", "m", GOOD);
        send("ville.samples", key, binary);
        send("ville.samples", key, new byte[0]);
        send("ville.samples", key, new byte[1_000_000]);
        send("ville.samples", "m", "{\"label\": 1}");
        send("ville.samples", binary, GOOD.getBytes(UTF_8));
        send("ville.samples", "m", "{\"monitor\": \"a\\u0000b\", \"label\": 1}");
        send("ville.samples", "new", "not JSON");
        send("ville.posteriors", "m", "{\"format\": 99}");
        send("ville.control", "absent".getBytes(UTF_8), ControlFormat.reset("why"));
        send("ville.samples", "m", GOOD);

        List<JsonNode> rejected = read("ville.rejected");
        assertThat(rejected)
                .extracting(record -> record.get("reason").asText())
                .containsExactly(
                        "malformed",
                        "malformed",
                        "too_large",
                        "missing_field",
                        "malformed",
                        "invalid_value",
                        "malformed",
                        "malformed",
                        "unknown_monitor");
        assertThat(rejected.get(0).get("bytes").binaryValue()).isEqualTo(binary);
        assertThat(rejected.get(0).get("topic").asText()).isEqualTo("ville.samples");
        assertThat(rejected.get(0).get("offset").asInt()).isEqualTo(1);
        assertThat(rejected.get(2).toString()).hasSizeLessThan((1 << 20) - 2000);
        assertThat(read("ville.bounds"))
                .extracting(record -> record.get("n").asInt())
                .containsExactly(1, 2);
        assertThat(scrape())
                .contains("ville_rejected_total{monitor=\"m\",reason=\"malformed\"} 3.0")
                .contains("ville_rejected_total{monitor=\"\",reason=\"malformed\"} 1.0")
                .contains("ville_rejected_total{monitor=\"new\",reason=\"malformed\"} 1.0")
                .doesNotContain("absent");
    }

    @Test
    void aBatchThatCannotBeDecodedIsAHoleForEachRowThatItProbablyHeld() {
        send("ville.samples", "m", "[" + String.join(",", Collections.nCopies(300, GOOD)) + "]");
        send("ville.samples", "m", "[" + GOOD + ", {");
        send("ville.samples", null, "{\"monitor\": \"m\", \"time\": \"soon\", \"prediction\": 0, \"label\": 1}");
        send("ville.posteriors", "m", "{\"format\": 99}");
        driver.advanceWallClockTime(Duration.ofSeconds(1));

        assertThat(read("ville.status")).last().satisfies(status -> {
            assertThat(status.get("state").asText()).isEqualTo("certified");
            assertThat(status.get("verdict").asText()).isEqualTo("doubtful");
            assertThat(status.get("holes").asInt()).isEqualTo(301);
        });
    }

    @Test
    void aTimestampInSecondsIsNoDayOf1970() {
        driver.createInputTopic("ville.samples", new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(null, GOOD.getBytes(UTF_8), 1_772_366_400L);

        assertThat(read("ville.bounds").get(0).get("time").asText()).isEqualTo("2026-03-01T12:00:00Z");
    }

    @Test
    void aJobsResultIsActivatedOnceAndShownByAge() {
        List<String> samples = Samples.drifting("trained", 500, 0, 0, 0);
        samples.subList(0, 499).forEach(sample -> send("ville.samples", null, sample));
        var training = driver.createOutputTopic("ville.training", new StringDeserializer(), new ByteArrayDeserializer())
                .readKeyValuesToMap();
        assertThat(training).as("400 slots and the last job").hasSize(401);
        Job job = ((TrainingFormat.JobItem) TrainingFormat.read(training.get("trained#job"))).job();
        byte[] posterior = PosteriorFormat.write(Posteriors.answering(job, 10));
        send("ville.posteriors", null, posterior);
        send("ville.posteriors", null, posterior);
        send("ville.samples", null, samples.get(499));

        assertThat(read("ville.bounds").get(499).at("/posteriors/0/n").asInt()).isEqualTo(301);
        assertThat(read("ville.rejected"))
                .extracting(record -> record.get("reason").asText())
                .containsExactly("unexpected_posterior");
        String metrics = scrape();
        for (String name :
                List.of("certificate", "kl", "quadratic_variation", "predictable_variation", "variation_upper_bound")) {
            assertThat(metrics).contains("ville_posterior_" + name + "{age=\"0\",monitor=\"trained\"}");
        }
        for (String name : List.of(
                "risk_threshold",
                "quadratic_variation",
                "predictable_variation",
                "variation_upper_bound",
                "last_sample_timestamp_seconds")) {
            assertThat(metrics).contains("ville_" + name + "{monitor=\"trained\"}");
        }
        assertThat(metrics)
                .contains("ville_samples_total{monitor=\"trained\"} 500.0")
                .contains("ville_state{monitor=\"trained\",state=\"certified\"} 1.0")
                .contains("ville_risk_mean{monitor=\"trained\",range=\"recent\"} 0.0")
                .contains("ville_risk_lower_bound{monitor=\"trained\",range=\"lifetime\"} 0.0")
                .contains("ville_risk_upper_bound{monitor=\"trained\",range=\"recent\"} 0.0");
    }

    @Test
    void aConfiguredMonitorThatNeverHearsAnythingGoesStale() {
        send("ville.control", "errors".getBytes(UTF_8), ControlFormat.announce());
        assertThat(scrape()).doesNotContain("ville_risk_upper_bound");
        assertThat(read("ville.status"))
                .singleElement()
                .matches(status -> status.get("upper").isNull());
        driver.advanceWallClockTime(Duration.ofMinutes(61));
        assertThat(read("ville.alerts"))
                .extracting(alert -> alert.get("kind").asText())
                .containsExactly("stale");
        assertThat(read("ville.status"))
                .singleElement()
                .matches(status -> status.get("stale").asBoolean());
    }

    @Test
    void labelsJoinAcrossTopicsByTheirKeyAndTheRestGetTheDefaultLabel() {
        send("truth", "a", "{\"label\": 1}");
        for (String id : List.of("a", "b", "c")) {
            send("served", "user-7", "{\"request\": {\"id\": \"" + id + "\"}, \"prediction\": 1, \"country\": \"DE\"}");
        }
        send("truth", "b", "{\"label\": 1, \"prediction\": 0}");
        send("truth", "b", "{\"label\": 0}");
        send("truth", "b".getBytes(UTF_8), null);
        assertThat(scrape())
                .contains(
                        "ville_waiting{monitor=\"joined\"} 1.0",
                        "ville_corrections_total{monitor=\"joined\"} 1.0",
                        "ville_ignored_total{monitor=\"joined\"} 1.0",
                        "ville_label_coverage{monitor=\"joined\"} 0.666");
        driver.advanceWallClockTime(Duration.ofMinutes(11));

        assertThat(read("ville.bounds"))
                .extracting(record -> record.get("segment").asText("all") + " " + record.get("loss"))
                .containsExactly("all 0.0", "country=DE 0.0", "all 0.0", "country=DE 0.0", "all 1.0", "country=DE 1.0");
        assertThat(read("ville.rejected")).isEmpty();
        assertThat(scrape())
                .contains(
                        "ville_samples_total{monitor=\"joined\"} 3.0",
                        "ville_samples_total{monitor=\"joined\",segment=\"country=DE\"} 3.0",
                        "ville_state{monitor=\"joined\",segment=\"country=DE\",state=\"warming_up\"} 1.0");
    }

    @Test
    void aResetWithdrawsTheStatusAndTheMetricsOfSegments() {
        send("served", null, "{\"prediction\": 1, \"label\": 1, \"country\": \"DE\"}");
        assertThat(scrape()).contains("country=DE");
        send("ville.control", "joined".getBytes(UTF_8), ControlFormat.reset("why"));

        assertThat(scrape()).doesNotContain("country=DE");
        assertThat(driver.createOutputTopic("ville.status", new StringDeserializer(), new StringDeserializer())
                        .readKeyValuesToMap())
                .hasSize(2)
                .containsEntry("joined\tsegment\tcountry=DE", null);
    }

    @Test
    void aKserveSampleIsAnIdAndARowNumber() {
        sendEvent("request", "{\"instances\": [{\"plan\": \"a\"}, {\"plan\": \"b\"}, {\"plan\": \"b\"}]}");
        sendEvent("response", "{\"predictions\": [1, 0, 1]}");
        send("outcomes", null, "{\"id\": \"e1\", \"row\": 2, \"label\": 0}");
        send("outcomes", null, "{\"id\": \"e1\", \"label\": [1, 0, 0]}");

        assertThat(read("ville.bounds"))
                .filteredOn(record -> record.hasNonNull("segment"))
                .extracting(record -> record.get("segment").asText() + " " + record.get("loss"))
                .containsExactly("plan=b 1.0", "plan=a 0.0", "plan=b 0.0");
        assertThat(scrape()).contains("ville_duplicates_total{monitor=\"kserve\"} 1.0");
    }

    private void sendEvent(String type, String body) {
        var headers = new RecordHeaders()
                .add("ce_specversion", "1.0".getBytes(UTF_8))
                .add("ce_id", "e1".getBytes(UTF_8))
                .add("ce_type", ("org.kubeflow.serving.inference." + type).getBytes(UTF_8));
        driver.createInputTopic("inferences", new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(new TestRecord<>(null, body.getBytes(UTF_8), headers));
    }

    @Test
    void theRowsOfABatchStandOrFallEachOnItsOwn() {
        send("ville.samples", "m", "[" + GOOD + ", {\"probability\": 2, \"label\": 1}, {\"label\": 1}, " + GOOD + "]");

        assertThat(read("ville.bounds")).hasSize(2);
        assertThat(read("ville.rejected"))
                .singleElement()
                .satisfies(record -> assertThat(record.get("message").asText())
                        .contains("row 1: probability is '2.0'", "2 of 4 rows"));
        assertThat(scrape())
                .contains(
                        "reason=\"invalid_value\"} 1.0",
                        "ville_rejected_total{monitor=\"m\",reason=\"missing_field\"} 1.0");
    }

    @Test
    void pastTheCapOnlyConfiguredAndKnownMonitorsAreServed() {
        List.of("a", "b", "c", "d", "trained", "a").forEach(name -> send("ville.samples", name, GOOD));

        assertThat(read("ville.bounds"))
                .extracting(record -> record.get("monitor").asText())
                .containsExactly("a", "b", "c", "trained", "a");
        assertThat(read("ville.rejected"))
                .extracting(record -> record.get("reason").asText())
                .containsExactly("too_many_monitors");
    }

    @Test
    void aStaleMonitorIsNotShownAsCertified() {
        Samples.drifting("m", 300, 0, 0, 0).forEach(sample -> send("ville.samples", null, sample));
        assertThat(scrape()).contains("ville_state{monitor=\"m\",state=\"certified\"} 1.0");
        driver.advanceWallClockTime(Duration.ofHours(2));

        assertThat(scrape())
                .contains(
                        "ville_state{monitor=\"m\",state=\"certified\"} 0.0",
                        "ville_state{monitor=\"m\",state=\"stale\"} 1.0");
    }

    @Test
    void noWriteOfTheStreamTimesOutWhateverTheUserSets() {
        Configuration impatient = Configurations.of(
                "kafka: {bootstrap.servers: '127.0.0.1:1', max.block.ms: 5, producer.delivery.timeout.ms: 40000}");

        assertThat(new StreamsConfig(MonitorService.settings(impatient, Path.of("state"))).getProducerConfigs("client"))
                .containsEntry("max.block.ms", Integer.MAX_VALUE)
                .containsEntry("delivery.timeout.ms", Integer.MAX_VALUE);
    }

    @Test
    void theNamesUnderWhichStateIsFoundNeverChange() {
        assertThat(topology.describe().toString()).contains("by-monitor-repartition");
        assertThat(driver.getAllStateStores()).containsOnlyKeys("monitors", "entries", "weights", "before-commit");
        assertThat(new Topics("ville").all())
                .containsKeys(
                        "ville-by-monitor-repartition",
                        "ville-monitors-changelog",
                        "ville-entries-changelog",
                        "ville-weights-changelog");
    }

    @Test
    void aFieldOfAnEnvelopeDoesNotTakeASampleFromItsMonitor() {
        send(
                "ville.samples",
                null,
                "{\"monitor\":\"outer\",\"specversion\":\"1.0\",\"type\":\"t\",\"id\":\"a\",\"data\":{\"monitor\":\"inner\",\"prediction\":1,\"label\":1}}");

        assertThat(read("ville.bounds"))
                .extracting(record -> record.get("monitor").asText())
                .containsExactly("inner");
    }

    @Test
    void namesAndClassesFromTheDataCannotForgeALineOfTheLog() {
        var log = new ByteArrayOutputStream();
        PrintStream usual = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            for (int i = 0; i < 3; i++) {
                String sample = "{\"prediction\": \"p" + i + "\\nERROR forged\", \"label\": \"\\u001b[2Jl\\rx\"}";
                send("ville.samples", "m{}%n", sample);
                send("ville.samples", "m\nERROR forged", sample);
            }
            scrape();
        } finally {
            System.setErr(usual);
        }

        assertThat(log.toString(UTF_8).lines())
                .singleElement()
                .asString()
                .contains("m{}%n: ", "'p0 ERROR forged'")
                .doesNotContainPattern("\\p{Cc}");
    }

    @Test
    void noWaitEndsWhileItsLabelMayStillBeQueued() {
        readUpTo = Instant.EPOCH;
        send("served", null, "{\"request\": {\"id\": \"a\"}, \"prediction\": 0}");
        driver.advanceWallClockTime(Duration.ofDays(8));
        assertThat(read("ville.bounds")).isEmpty();

        send("truth", "a", "{\"label\": 1}");
        assertThat(read("ville.bounds").get(0).get("loss").asInt()).isEqualTo(1);
    }

    @Test
    void theLargestRejectionFitsARecordWhateverItsHeaders() {
        var headers = new RecordHeaders();
        for (String name : List.of(
                "specversion", "type", "id", "time", "source", "component", "iodebeziumop", "iodebeziumsnapshot")) {
            headers.add("ce_" + name, new byte[5000]).add("ce-" + name, new byte[5000]);
        }
        headers.add("__value_schema_id", new byte[5000]);
        driver.createInputTopic("ville.samples", new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(new TestRecord<>(new byte[5000], new byte[800_000], headers));

        assertThat(read("ville.rejected")).singleElement().asString().hasSizeLessThan((1 << 20) - 2000);
    }

    @Test
    void aMonitorsNameIsStrippedAsInAFile() {
        send("ville.samples", null, "{\"monitor\": \"\\ufeffm\\u00a0\", \"loss\": 0}");

        assertThat(read("ville.bounds").get(0).get("monitor").asText()).isEqualTo("m");
    }

    @Test
    void aFieldThatIsNoSingleNameLeavesItToTheTopicOrTheKeyAndNeverToTheDefault() {
        String record = "{\"monitor\": {\"name\": \"churn\"}, \"prediction\": 1, \"label\": 1}";
        send("ville.samples", "key", record);
        send("served", null, record);
        send("ville.samples", null, record);
        assertThat(read("ville.bounds"))
                .filteredOn(bound -> !bound.hasNonNull("segment"))
                .extracting(bound -> bound.get("monitor").asText())
                .containsExactly("key", "joined");
        assertThat(read("ville.rejected"))
                .singleElement()
                .satisfies(rejected ->
                        assertThat(rejected.get("message").asText()).contains("monitor is", "a single value"));
    }

    @Test
    void damagedStateStopsTheStreamAndRejectsNoSample() {
        driver.<String, byte[]>getKeyValueStore(Topics.ENTRY_STORE).put("m\0ia", new byte[] {2, 9});
        assertThatThrownBy(() -> send("ville.samples", "m", "{\"id\": \"a\", \"prediction\": 1, \"label\": 1}"))
                .hasRootCauseInstanceOf(UnreadableState.class);
        assertThat(read("ville.rejected")).isEmpty();
    }
}
