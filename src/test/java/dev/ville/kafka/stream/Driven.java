package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.config.Configuration;
import dev.ville.config.Revision;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;

/** The topology on one partition, with a configuration that can change and a processor whose speed the test sets. */
final class Driven implements AutoCloseable {
    private static final String HEAD = "partitions: 1\nkafka: {bootstrap.servers: '127.0.0.1:1'}\n";

    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final Instance instance;
    final TopologyTestDriver driver;
    Instant readUpTo = Instant.ofEpochMilli(Long.MAX_VALUE);

    /** How far the clock of work moves each time that it is read, which is once for each row. */
    long nanosPerLook;

    private long nanos;
    private Configuration configuration;

    @SuppressWarnings("deprecation")
    Driven(Path folder, String yaml) {
        Configuration file = Configurations.of(HEAD + yaml);
        configuration = file.with(file.revision().numbered(1));
        Properties settings = MonitorService.settings(configuration, folder);
        instance = new Instance(
                configuration,
                new Fleet(registry),
                monitor -> readUpTo,
                monitor -> null,
                revision -> {},
                () -> nanos += nanosPerLook);
        driver = new TopologyTestDriver(MonitorTopology.build(instance, settings), settings);
    }

    void apply(String yaml) {
        adopt(configuration.revision().applying(Configurations.settings(yaml)));
    }

    void delete(String monitor) {
        adopt(configuration
                .revision()
                .deleting(List.of(monitor), configuration.revision().number() + 1));
    }

    private void adopt(Revision next) {
        configuration = configuration.with(next.numbered(next.number() + 1));
        instance.adopt(configuration);
    }

    void send(String topic, String key, String value) {
        send(topic, key, value.getBytes(UTF_8));
    }

    void send(String topic, String key, byte[] value) {
        driver.createInputTopic(topic, new StringSerializer(), new ByteArraySerializer())
                .pipeInput(key, value);
    }

    void tick() {
        nanos += Duration.ofMillis(500).toNanos();
        driver.advanceWallClockTime(Duration.ofMillis(500));
    }

    List<JsonNode> read(String topic) {
        return driver
                .createOutputTopic(topic, new StringDeserializer(), new StringDeserializer())
                .readValuesToList()
                .stream()
                .map(Run::parse)
                .toList();
    }

    /** The last value of each key since the last call, which is null for a tombstone. */
    Map<String, byte[]> latest(String topic) {
        return driver.createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer())
                .readKeyValuesToMap();
    }

    List<String> keys(String store) {
        List<String> keys = new ArrayList<>();
        try (var all = driver.<String, byte[]>getKeyValueStore(store).all()) {
            all.forEachRemaining(entry -> keys.add(entry.key));
        }
        return keys;
    }

    @Override
    public void close() {
        driver.close();
    }
}
