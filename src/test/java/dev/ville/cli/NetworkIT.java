package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Samples;
import dev.ville.kafka.client.TestBroker;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A posterior of several megabytes, on a real broker with Kafka's default limits. */
class NetworkIT {
    @Test
    void aLargePosteriorArrivesWholeAndComesBackFromTheChangelog(@TempDir Path folder) throws Exception {
        List<String> samples = Samples.drifting("churn", 420, 0.05, 420, 0.05);
        try (var broker = TestBroker.start(folder)) {
            var ville = new Deployment(folder, broker.servers(), """
                    partitions: 1
                    defaults:
                      trainer: {every: 400, history: 400, model: mlp, width: 500, depth: 2, steps: 5, prior-steps: 30, draws: 2}
                    """);
            try (var monitor = ville.start("serve", "--data-dir=first").ready();
                    var trainer = ville.start("train")) {
                ville.send(samples.subList(0, 400));
                trainer.ready();
                monitor.awaitMetric("ville_posterior_version{age=\"0\",monitor=\"churn\"} 0.0");
            }
            assertThat(ville.read("posteriors", "churn")).hasSizeGreaterThan(4);

            try (var monitor = ville.start("serve", "--data-dir=second").ready()) {
                ville.send(samples.subList(400, 420));
                JsonNode live = ville.awaitSamples("churn", 420).at("/posteriors/0");
                assertThat(live.path("n").asInt()).isEqualTo(220);
                assertThat(live.path("certificate").asDouble()).isLessThan(0.5);
                monitor.awaitMetric("ville_posterior_samples{age=\"0\",monitor=\"churn\"} 220.0");

                JsonNode export = ville.run("export", "churn").json();
                assertThat(export.get("live")).isEqualTo(live);
                assertThat(export.at("/model/type").asText()).isEqualTo("mlp");
            }
            assertThat(ville.read("rejected", "churn")).isEmpty();
        }
    }
}
