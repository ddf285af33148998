package dev.ville.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.input.payload.StandInRegistry;
import dev.ville.kafka.client.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Late labels in other systems' formats, on a real broker. */
class TrafficIT {
    private static final int SAMPLES = 2000;
    private static final String SCHEMA = """
            {"type": "record", "name": "Scored", "fields": [{"name": "order", "type": "long"},
              {"name": "country", "type": "string"}, {"name": "predictions", "type": {"type": "map", "values": "int"}}]}""";

    @TempDir
    Path folder;

    @Test
    void avroPredictionsJoinDebeziumLabelsAcrossUnlikeTopicsThroughARegistryOutage() throws Exception {
        try (var broker = TestBroker.start(folder);
                var registry = new StandInRegistry();
                var admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.servers()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            admin.createTopics(List.of(new NewTopic("scored", 3, (short) 1), new NewTopic("outcomes", 5, (short) 1)))
                    .all()
                    .get();
            var ville = new Deployment(
                    folder, broker.servers(), "schema-registry: {url: '" + registry.url() + "'}\n" + """
                    monitors:
                      fraud:
                        topic: scored
                        fields: {id: order}
                        labels: {topic: outcomes, wait: 15s, missing: {label: 0}, fields: {id: order_id, label: charged_back}}
                        segment-by: [country]
                        threshold: 0.5
                        # In order of arrival the chargebacks all count first, which would be a burn.
                        allowance: 1000
                      churn:
                        fields: {model-version: release}
                        metrics: {recall: 0.6, precision: 0.7}
                        outlook: true
                        retire-after: 2s
                    """);
            // Every fifth order is charged back, each is reported twice, and the champion never expects it.
            for (int order = 0; order < SAMPLES; order++) {
                byte[] key = {(byte) order, (byte) 0xff};
                boolean bad = order % 5 == 0;
                String scored = "{\"order\": %d, \"country\": \"c%d\", \"predictions\": {\"champion\": 0, \"v2\": %d}}"
                        .formatted(order, order % 2, bad ? 1 : 0);
                var unused = producer.send(new ProducerRecord<>("scored", key, registry.avro(SCHEMA, scored)));
                for (String op : bad ? List.of("c", "r") : List.<String>of()) {
                    String change =
                            "{\"op\": \"%s\", \"source\": {\"connector\": \"postgresql\"}, \"after\": {\"order_id\": \"%d\", \"charged_back\": true}}"
                                    .formatted(op, order);
                    unused = producer.send(new ProducerRecord<>("outcomes", change.getBytes(UTF_8)));
                }
            }
            producer.flush();
            assertThat(ville.run("check", "--records=1").succeeded().out())
                    .contains("models 'champion, v2'", "a label, to be joined", ".samples\n  does not exist");

            registry.fail(503, "away");
            try (var monitor = ville.start("serve")) {
                await().atMost(Service.PATIENCE).until(() -> monitor.log().contains("Waiting, with nothing lost"));
                // Longer than a transaction may stay open.
                Thread.sleep(11_000);
                registry.recover();
                monitor.ready();

                JsonNode status = ville.awaitSamples("fraud", SAMPLES);
                assertThat(Stream.of("mean", "label_coverage", "duplicates", "waiting", "unmatched")
                                .map(field -> status.get(field).asDouble()))
                        .containsExactly(0.2, 0.2, 400.0, 0.0, 0.0);
                assertThat(status.get("rejected")).isEmpty();
                assertThat(ville.run("status", "fraud", "--gate", "--challenger=v2")
                                .succeeded()
                                .out())
                        .containsPattern("country=c1 +certified +1,000")
                        .contains("20% of 2,000 predictions got a label");
                monitor.awaitMetric("ville_challenger_verdict{model=\"v2\",monitor=\"fraud\",verdict=\"better\"} 1.0");

                ville.send(List.of("{\"order_id\": 1, \"charged_back\": true}"), "--labels", "--monitor=fraud");
                assertThat(ville.awaitStatus("fraud", each -> each.get("late").asInt() == 1)
                                .get("n")
                                .asInt())
                        .isEqualTo(SAMPLES);

                releasesAreJudgedApartAndRetired(ville, monitor);
            }
        }
    }

    /** The old release calls everything positive. It stays for as long as one of its predictions waits. */
    private static void releasesAreJudgedApartAndRetired(Deployment ville, Service monitor) throws Exception {
        String row = "{\"monitor\": \"churn\", \"id\": %d, \"release\": \"%s\", \"probability\": %s}";
        ville.send(IntStream.range(0, 1201)
                .mapToObj(id -> row.formatted(id, id <= 600 ? "old" : "new", id <= 600 || id % 2 == 1 ? 0.9 : 0.1))
                .toList());
        ville.send(
                IntStream.range(1, 1201)
                        .mapToObj(id -> "{\"id\": %d, \"label\": %d}".formatted(id, id % 2))
                        .toList(),
                "--labels",
                "--monitor=churn");
        assertThat(ville.awaitSamples("churn", 600).at("/outlook/n").asInt()).isEqualTo(1201);
        ville.awaitStatus("churn", status -> status.get("waiting").asInt() == 1);

        ville.run("status", "churn", "--for-version=new").succeeded();
        ville.run("status", "churn", "--for-version=old").failedWith(3, "version old is breached on precision");
        monitor.awaitMetric("ville_version_verdict{monitor=\"churn\",verdict=\"breached\",version=\"old\"} 1.0");

        ville.send(List.of("{\"id\": 0, \"label\": 0}"), "--labels", "--monitor=churn");
        monitor.awaitMetric("ville_versions{monitor=\"churn\"} 1.0");
        assertThat(monitor.get("/metrics").body()).doesNotContain("\"old\"");
        await().atMost(Service.PATIENCE)
                .untilAsserted(() -> ville.run("status", "churn", "--for-version=old")
                        .failedWith(3, "no monitor has the version 'old'"));
    }
}
