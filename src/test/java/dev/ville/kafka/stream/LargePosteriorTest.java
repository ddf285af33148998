package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.codec.Envelope;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Trainer;
import dev.ville.kafka.client.Topics;
import dev.ville.observe.Fleet;
import dev.ville.train.BoundTrainer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargePosteriorTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private TopologyTestDriver driver;

    @BeforeEach
    @SuppressWarnings("deprecation")
    void start(@TempDir Path folder) {
        Configuration configuration = Configurations.of("""
                kafka: {bootstrap.servers: '127.0.0.1:1'}
                defaults:
                  window: 500
                  trainer:
                    {every: 400, history: 400, model: mlp, width: 300, depth: 2, steps: 3, prior-steps: 3, draws: 2, bound: kl}
                """);
        Properties settings = MonitorService.settings(configuration, folder);
        driver = new TopologyTestDriver(
                MonitorTopology.build(
                        new Instance(
                                configuration,
                                new Fleet(registry),
                                monitor -> Instant.now(),
                                monitor -> null,
                                revision -> {},
                                () -> 0),
                        settings),
                settings);
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    private void send(String topic, String key, byte[] value) {
        driver.createInputTopic(topic, new StringSerializer(), new ByteArraySerializer())
                .pipeInput(key, value);
    }

    private void send(String topic, String key, String value) {
        send(topic, key, value.getBytes(UTF_8));
    }

    private String scrape() {
        driver.advanceWallClockTime(Duration.ofSeconds(1));
        return registry.scrape();
    }

    @Test
    void aPosteriorLargerThanARecordIsActivatedWholeAndStoredInPiecesThatFit() throws Trainer.Skipped {
        IntStream.range(0, 400)
                .forEach(
                        i -> send("ville.samples", "network", "{\"features\": [" + i + "], \"label\": " + i % 2 + "}"));
        List<TrainingFormat.Item> items = driver
                .createOutputTopic("ville.training", new StringDeserializer(), new ByteArrayDeserializer())
                .readValuesToList()
                .stream()
                .map(TrainingFormat::read)
                .toList();
        Candidate candidate = new BoundTrainer()
                .train(
                        ((TrainingFormat.JobItem) items.get(400)).job(),
                        items.stream()
                                .limit(400)
                                .map(item -> ((TrainingFormat.SampleItem) item).example())
                                .toList());
        byte[] whole = PosteriorFormat.write(candidate);
        assertThat(whole.length).isGreaterThan(1 << 20);
        for (byte[] part : PosteriorParts.split("network", 0, whole)) {
            assertThat(scrape()).doesNotContain("ville_posterior_");
            send("ville.posteriors", null, part);
        }
        send("ville.samples", "network", "{\"features\": [7], \"label\": 1}");

        JsonNode posterior = Run.parse(
                        driver.createOutputTopic("ville.bounds", new StringDeserializer(), new StringDeserializer())
                                .readValue())
                .at("/posteriors/0");
        assertThat(posterior.path("n").asInt()).isEqualTo(201);
        assertThat(posterior.at("/objective/n").asInt()).isEqualTo(200);
        assertThat(posterior.at("/objective/guarantee").asText()).isEqualTo("fixed-n");
        assertThat(posterior.path("qsb_ratio").asDouble()).isStrictlyBetween(0.0, 1.0);
        assertThat(scrape())
                .contains("ville_posterior_flatness{age=\"0\",monitor=\"network\"}")
                .contains("ville_posterior_qsb_ratio{age=\"0\",monitor=\"network\"}")
                .contains(
                        "ville_posterior_objective_bound{age=\"0\",bound=\"kl\",guarantee=\"fixed-n\",monitor=\"network\"}");

        KeyValueStore<String, byte[]> store = driver.getKeyValueStore(Topics.POSTERIOR_STORE);
        var stored = new StoredPosteriors(new StoredEntries(store));
        assertThat(PosteriorFormat.write(stored.get("network", 0))).isEqualTo(whole);
        try (var all = store.all()) {
            all.forEachRemaining(entry -> assertThat(entry.value.length).isLessThan(Envelope.LARGEST_VALUE));
        }
        stored.delete("network", 0);
        try (var all = store.all()) {
            assertThat(all.hasNext()).isFalse();
        }
    }
}
