package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.kafka.stream.MonitorService;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker that refuses what hosted services do. */
class HostedKafkaIT {
    /** The prefix {@code least} has a least size of segments, {@code fixed} takes none, and {@code plain} allows no compaction. */
    public static final class Policy implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata request) {
            String bytes = request.configs().get("segment.bytes");
            if (bytes != null && request.topic().startsWith("least") && Long.parseLong(bytes) < 52_428_800) {
                throw new PolicyViolationException("segment.bytes is under the least");
            }
            if (bytes != null && request.topic().startsWith("fixed")) {
                throw new PolicyViolationException("segment.bytes cannot be set");
            }
            if (request.topic().startsWith("plain")
                    && "compact".equals(request.configs().get("cleanup.policy"))) {
                throw new PolicyViolationException("this tier has no compaction");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @TempDir
    private static Path folder;

    private static EmbeddedBroker broker;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start(folder, 0, Map.of("create.topic.policy.class.name", Policy.class.getName()));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Cluster connect(String prefix, String kafka) {
        return Cluster.connect(Configurations.of("{topic-prefix: " + prefix
                + ", partitions: 1, kafka: {bootstrap.servers: '" + broker.bootstrapServers() + "'" + kafka + "}}"));
    }

    @Test
    void theMonitorRunsWhereSegmentsCannotBeSet() {
        var fleet = new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
        try (var cluster = connect("fixed", "");
                var service = new MonitorService(cluster, folder, fleet);
                var sender = new Sender(cluster)) {
            sender.send(cluster.topics().samples(), "m", "{\"loss\": 1}".getBytes(StandardCharsets.UTF_8));

            await().atMost(Duration.ofMinutes(2))
                    .failFast(service::requireAlive)
                    .untilAsserted(() -> assertThat(fleet.statuses())
                            .extracting(status -> status.bound().series().n())
                            .containsExactly(1L));
        }
    }

    @Test
    void topicsThatLoseTheirSegmentSizeAreStillCompacted() {
        try (var cluster = connect("least", "")) {
            new TopicSetup(cluster).prepareMonitor();

            var status = new ConfigResource(
                    ConfigResource.Type.TOPIC, cluster.topics().status());
            await().ignoreExceptions()
                    .untilAsserted(() -> assertThat(cluster.admin()
                                    .describeConfigs(List.of(status))
                                    .all()
                                    .get()
                                    .get(status)
                                    .get("cleanup.policy")
                                    .value())
                            .isEqualTo("compact"));
        }
    }

    @Test
    void aRefusalOfAnythingElseIsReported() {
        try (var cluster = connect("plain", "")) {
            assertThatThrownBy(() -> new TopicSetup(cluster).prepareMonitor())
                    .hasMessageContainingAll("this tier has no compaction", "plain.status cleanup.policy=compact");
        }
    }

    @Test
    void brokersThatDoNotShowTheirSettingsAreNotChecked() {
        try (var cluster = connect("other", "")) {
            for (Exception refusal :
                    List.of(new InvalidRequestException(""), new UnknownTopicOrPartitionException(""))) {
                assertThatCode(() ->
                                new TopicSetup(cluster).requireTransactions(CompletableFuture.failedFuture(refusal)))
                        .doesNotThrowAnyException();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sasl.client.callback.handler.class: com.example.Handler",
                "sasl.jaas.config: 'com.example.Module required;'"
            })
    void aPluginThatIsMissingSaysHowToAddIt(String setting) {
        assertThatThrownBy(() ->
                        connect("other", ", security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, " + setting))
                .hasMessageContainingAll("com.example", "VILLE_CLASSPATH");
    }
}
