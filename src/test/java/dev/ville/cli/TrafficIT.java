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
            }
        }
    }
}
