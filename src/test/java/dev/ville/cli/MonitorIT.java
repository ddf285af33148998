package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.PublicData;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TestBroker;
import dev.ville.kafka.client.TopicReader;
import dev.ville.onnx.Deployed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The monitor and the sidecar, as processes, on a real broker. */
class MonitorIT {
    @TempDir
    static Path folder;

    private static TestBroker broker;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = TestBroker.start(folder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void boundsAndAlertsEqualReplaysThroughACrashALostStateFolderAndLostOffsets() throws Exception {
        var ville = new Deployment(folder, broker.servers(), "defaults: {threshold: 0.15, window: 1000}");
        List<String> samples = Samples.drifting("churn", 9000, 0.05, 5000, 0.4);
        try (var first = ville.start("serve", "--data-dir=first").ready()) {
            ville.send(samples.subList(0, 2000));
            ville.awaitSamples("churn", 2000);
            ville.run("status", "--gate").succeeded();
            // The kill falls inside a transaction, since samples are still coming.
            ville.send(samples.subList(2000, 5200), "--rate=3000");
            first.kill();
        }
        ville.send(samples.subList(5200, 9000));
        assertThat(ville.run("status").err()).contains("records are still queued");
        try (var second = ville.start("serve", "--data-dir=second").ready()) {
            ville.awaitSamples("churn", 9000);
            Path file = ville.file(samples);
            assertThat(ville.read("bounds", "churn"))
                    .isEqualTo(ville.run("replay", file, "--format=jsonl").lines());
            assertThat(ville.read("alerts", "churn"))
                    .hasSize(4)
                    .containsExactlyElementsOf(
                            ville.run("replay", file, "--format=json").json().get("alerts"));
            JsonNode live =
                    ville.run("explain", "--monitor=churn", "--format=json").json();
            JsonNode fromFile = ville.run("explain", file, "--format=json").json();
            assertThat(live.findValues("n")).isEqualTo(fromFile.findValues("n"));
            assertThat(live.get("summary")).isEqualTo(fromFile.get("summary"));
            second.awaitMetric("ville_samples_total{monitor=\"churn\"} 9000.0");
            assertThat(Run.parse(second.get("/api/v1/monitors").body())
                            .at("/0/state")
                            .asText())
                    .isEqualTo("breached");
            assertThat(ville.run("status").err()).isEmpty();
            assertThat(second.get("/health/live").statusCode()).isEqualTo(200);
            ville.run("status", "--gate").failedWith(3, "churn (breached)");
            ville.run("status", "chrun").failedWith(2, "Did you mean 'churn'?");

            assertThat(ville.run("reset", "churn", "--reason=model v2")
                            .succeeded()
                            .out())
                    .contains("epoch 1");
            assertThat(ville.awaitStatus("churn", status -> status.get("n").asInt() == 0)
                            .get("epoch_reason")
                            .asText())
                    .isEqualTo("model v2");
        }
        ville.loseOffsets();
        try (var third =
                ville.start("serve", "--data-dir=second", "--delta=0.01").ready()) {
            // The samples and the reset.
            JsonNode status = ville.awaitStatus(
                    "churn",
                    each -> each.get("reread").asInt() >= 9001
                            && each.get("epoch").asInt() == 2);
            assertThat(status.get("samples").asInt()).isEqualTo(9000);
            assertThat(third.log()).contains("that were read before");
            assertThat(status.get("epoch_reason").asText()).isEqualTo("delta changed from 0.05 to 0.01");
            assertThat(third.log()).doesNotContain("ERROR");
        }
        ville.run("serve", "--http-port=0", "--topic-prefix=" + ville.prefix, "--window=0")
                .failedWith(2, "--window");
    }

    @Test
    void theSidecarRebuildsItsHistoryAndTheMonitorWorksOnWithoutIt() throws Exception {
        var ville = new Deployment(
                folder, broker.servers(), "monitors: {churn: {threshold: 0.15, trainer: {every: 2000}}}");
        List<String> samples = Samples.drifting("churn", 6000, 0.05, 4000, 0.9);
        try (var monitor = ville.start("serve").ready()) {
            ville.send(samples.subList(0, 2500));
            ville.awaitSamples("churn", 2500);
            ville.run("export", "churn").failedWith(2, "no posterior yet");
            try (var trainer = ville.start("train").ready()) {
                trainer.awaitMetric("ville_trainer_jobs_total{outcome=\"published\"} 1.0");
                monitor.awaitMetric("ville_posterior_version{age=\"0\",monitor=\"churn\"} 0.0");
            }
            ville.send(samples.subList(2500, 6000));
            JsonNode before = ville.awaitSamples("churn", 6000);
            assertThat(before.at("/posteriors/0/n").asInt())
                    .as("1001 to 2000, and 2501 on")
                    .isEqualTo(1000 + 3500);

            try (var trainer = ville.start("train").ready()) {
                JsonNode after = ville.awaitStatus(
                        "churn", status -> status.get("posteriors").size() == 2);
                assertThat(after.get("state").asText()).isEqualTo("breached");
                assertThat(after.at("/posteriors/0/version").asInt()).isEqualTo(2);
                trainer.awaitMetric("ville_trainer_jobs_total{outcome=\"overtaken\"} 1.0");
                trainer.awaitMetric("ville_trainer_history_samples 6000.0");

                JsonNode export = ville.run("export", "churn").json();
                assertThat(export.at("/provenance/notes/cause").asText()).isEqualTo("breach");
                assertThat(export.get("live")).isEqualTo(after.at("/posteriors/0"));
                assertThat(export.get("certificate")).isEqualTo(after.at("/posteriors/0/certificate"));
                Path onnx = folder.resolve("churn.onnx");
                ville.run("export", "churn", "--output=" + onnx).succeeded();
                try (var deployed = new Deployed(Files.readAllBytes(onnx))) {
                    assertThat(deployed.json("certificate")).isEqualTo(((ObjectNode) export).without("weights"));
                    assertThat(deployed.text("about")).contains("no bound for this file", "did not recommend");
                    assertThat(deployed.text("certificate_about")).isEqualTo("randomised-predictor");
                    assertThat(deployed.predict(List.of(
                                    Run.parse("{\"features\":{\"x\":-2}}"), Run.parse("{\"features\":{\"x\":2}}"))))
                            .containsExactly("0", "1");
                }
                assertThat(ville.run("export", "churn", "--posterior=0").json().at("/weights/mean"))
                        .hasSize(2);
            }
            assertThat(ville.read("rejected", "churn")).isEmpty();
        }
    }

    @Test
    void thousandsOfMonitorsShareOneApplicationAndAMissingTopicStopsNone() throws Exception {
        var ville = new Deployment(
                folder, broker.servers(), "defaults: {threshold: 0.5}\nmonitors: {late: {topic: late.log}}");
        try (var monitor = ville.start("serve").ready()) {
            assertThat(monitor.log()).contains("late.log");
            ville.send(IntStream.range(0, 15_000)
                    .mapToObj(i -> "{\"monitor\": \"<m" + i % 3000 + ">\", \"loss\": 0}")
                    .toList());
            await().atMost(Service.PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    ville.run("status", "--format=jsonl").lines())
                            .filteredOn(status -> status.get("n").asInt() == 5)
                            .hasSize(3000));
            assertThat(monitor.get("/metrics").body().lines().filter(line -> line.startsWith("ville_samples_total")))
                    .hasSize(3001);
            await().atMost(Service.PATIENCE)
                    .untilAsserted(() -> assertThat(monitor.get("/").body())
                            .contains("\"total\":3001", "\\u003cm0>")
                            .doesNotContain("<m0>"));

            ville.send(List.of("{\"loss\": 1}"), "--topic=late.log");
            assertThat(ville.awaitSamples("late", 1).get("mean").asDouble()).isEqualTo(1);
        }
    }

    @Test
    void stateOfANewerVilleStopsTheMonitorWithNothingOverwritten() throws Exception {
        var ville = new Deployment(folder, broker.servers(), "");
        try (var cluster = ville.connect();
                var sender = new Sender(cluster)) {
            String changelog = ville.prefix + "-monitors-changelog";
            sender.send(changelog, "churn", new byte[] {9, 9, 9});
            sender.flush();
            ville.send(Samples.drifting("churn", 10, 0, 0, 0));

            try (var monitor = ville.start("serve", "--data-dir=newer");
                    var reader = new TopicReader(cluster, changelog)) {
                await().atMost(Service.PATIENCE).until(() -> !monitor.isAlive());
                assertThat(monitor.finish()).isEqualTo(1);
                assertThat(monitor.log()).contains("ville: the stream has stopped", "monitor churn has format 9");
                List<byte[]> stored = new ArrayList<>();
                reader.drain((key, value) -> stored.add(value));
                assertThat(stored).containsExactly(new byte[] {9, 9, 9});
            }
        }
    }

    @Test
    void realLogsGoThroughBrokerMonitorAndSidecar() throws Exception {
        String hotel = PublicData.file("logs/hotel_booking_reference_march.csv");
        String electricity = PublicData.file("streams/elec2.csv.gz");
        var ville = new Deployment(
                folder,
                broker.servers(),
                "monitors: {hotel: {threshold: 0.2}, elec: {threshold: 0.35, trainer: true}}");
        try (var monitor = ville.start("serve");
                var trainer = ville.start("train")) {
            monitor.ready();
            trainer.ready();
            ville.run("send", hotel, "--monitor=hotel", "--label=is_canceled").succeeded();
            JsonNode status = ville.awaitSamples("hotel", 16_913);
            assertThat(status.get("state").asText()).isEqualTo("certified");
            assertThat(status.get("mean").asDouble()).isCloseTo(0.1692, within(5e-5));
            assertThat(ville.read("alerts", "hotel"))
                    .extracting(alert -> alert.get("kind").asText())
                    .doesNotContain("breach");

            ville.run("send", electricity, "--monitor=elec", "--rate=2000").succeeded();
            status = ville.awaitSamples("elec", 45_312);
            assertThat(status.get("subject").asText()).isEqualTo("posterior");
            assertThat(ville.read("bounds", "elec")).hasSize(status.get("n").asInt());
            assertThat(status.get("rejected")).isEmpty();
        }
    }

    /** The status and the alerts are a replay's, which the first test shows to be the monitor's. */
    @Test
    void explainReadsWhatTheTopicsStillHoldAndChangesNothing() throws Exception {
        var ville = new Deployment(
                folder,
                broker.servers(),
                "monitors: {shop: {threshold: 0.1, topic: why-predictions, labels: {topic: why-labels}}}");
        List<String> predictions = IntStream.range(0, 1500)
                .mapToObj(i -> "{\"id\":%d,\"time\":%d,\"shop\":\"s%d\",\"prediction\":0}"
                        .formatted(i, 1_772_366_400L + i, i % 3))
                .toList();
        List<String> labels = IntStream.range(0, 1500)
                .mapToObj(i ->
                        "{\"id\":%d,\"label\":%d}".formatted(i, i % 23 == 0 || (i >= 1000 && i % 3 == 1) ? 1 : 0))
                .toList();
        Object[] files = {ville.file(predictions), "--labels=" + ville.file(labels), "--format=json"};
        JsonNode replayed = ville.run("replay", files[0], files[1], files[2]).json();
        JsonNode expected = ville.run("explain", files[0], files[1], files[2]).json();
        Map<String, Object> client =
                Map.of("bootstrap.servers", broker.servers(), "max.in.flight.requests.per.connection", 1);
        try (var admin = Admin.create(client);
                var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            String status = ville.prefix + ".status";
            String alerts = ville.prefix + ".alerts";
            admin.createTopics(Stream.of(status, alerts, "why-predictions", "why-labels")
                            .map(topic -> new NewTopic(topic, 2, (short) 1))
                            .toList())
                    .all()
                    .get();
            long sent = System.currentTimeMillis() - 1500;
            for (int i = 0; i < 1500; i++) {
                var unused = producer.send(
                        new ProducerRecord<>("why-predictions", i % 2, sent + i, null, predictions.get(i)));
                unused = producer.send(new ProducerRecord<>("why-labels", i / 7 % 2, sent + i, null, labels.get(i)));
            }
            for (JsonNode alert : replayed.get("alerts")) {
                var unused = producer.send(new ProducerRecord<>(alerts, "shop", alert.toString()));
            }
            var unused = producer.send(new ProducerRecord<>(
                    status, "shop", replayed.at("/series/0").toString()));
            producer.flush();
            var groups = admin.listGroups().all().get();

            JsonNode whole =
                    ville.run("explain", "--monitor=shop", "--format=json").json();
            assertThat(whole.findValuesAsText("condition")).containsExactly("shop = s1");
            assertThat(whole.findValues("n")).isEqualTo(expected.findValues("n"));
            assertThat(whole.at("/slices/0/part").asDouble())
                    .isCloseTo(expected.at("/slices/0/part").asDouble(), within(1e-9));

            loseFirst(admin, 400);
            JsonNode rest =
                    ville.run("explain", "--monitor=shop", "--format=json").json();
            assertThat(rest.at("/before/n").asInt())
                    .isEqualTo(whole.at("/before/n").asInt() - 400);
            assertThat(rest.get("after")).isEqualTo(whole.get("after"));
            assertThat(rest.get("notes").toString()).contains("The topics still hold " + rest.at("/before/n"));

            loseFirst(admin, 1200);
            ville.run("explain", "--monitor=shop").failedWith(2, "are no longer held", "still hold 300 samples");
            ville.run("explain", "--monitor=shop", "--loss=miss-rate").failedWith(2, "measures the error rate");
            assertThat(admin.listGroups().all().get())
                    .map(group -> group.groupId())
                    .isSubsetOf(groups.stream().map(group -> group.groupId()).toList());
        }
    }

    private static void loseFirst(Admin admin, int predictions) throws Exception {
        var half = RecordsToDelete.beforeOffset(predictions / 2);
        admin.deleteRecords(Map.of(
                        new TopicPartition("why-predictions", 0), half, new TopicPartition("why-predictions", 1), half))
                .all()
                .get();
    }
}
