package dev.ville.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.Configurations;
import dev.ville.Samples;
import dev.ville.observe.Fleet;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Records a second from a backlog of samples to committed bound records, exactly-once. */
public final class Throughput {
    public static final int RECORDS = 1_000_000;
    public static final int MONITORS = 10;

    private final String servers;
    private final Path folder;
    private final AtomicReference<byte[]> boundRecord = new AtomicReference<>();

    public Throughput(String servers, Path folder) {
        this.servers = servers;
        this.folder = folder;
    }

    public double ofMonitor() {
        try (Cluster cluster = withBacklog();
                var service = new MonitorService(cluster, folder, new Fleet(new SimpleMeterRegistry()))) {
            return rate(cluster, service::requireAlive);
        }
    }

    /** The same hops and settings, with the monitor's last bound record for every output. */
    public double ofForwarding() {
        try (Cluster cluster = withBacklog()) {
            var builder = new StreamsBuilder();
            builder.stream(cluster.topics().samples(), Consumed.with(Serdes.String(), Serdes.ByteArray()))
                    .repartition(Repartitioned.with(Serdes.String(), Serdes.ByteArray())
                            .withName(Topics.REPARTITION)
                            .withNumberOfPartitions(cluster.configuration().partitions()))
                    .mapValues(sample -> boundRecord.get())
                    .to(cluster.topics().bounds(), Produced.with(Serdes.String(), Serdes.ByteArray()));
            try (var streams =
                    new KafkaStreams(builder.build(), MonitorService.settings(cluster.configuration(), folder))) {
                streams.start();
                return rate(cluster, () -> {});
            }
        }
    }

    private Cluster withBacklog() {
        Cluster cluster = Cluster.connect(Configurations.of("topic-prefix: b" + UUID.randomUUID()
                + "\nkafka: {bootstrap.servers: '" + servers + "'}\ndefaults: {threshold: 0.15}"));
        new TopicSetup(cluster).prepareMonitor();
        try (var sender = new Sender(cluster)) {
            for (int monitor = 0; monitor < MONITORS; monitor++) {
                String name = "model-" + monitor;
                List<String> samples = Samples.drifting(name, RECORDS / MONITORS, 0.1, 0, 0.1);
                samples.forEach(sample -> sender.send(cluster.topics().samples(), name, sample.getBytes(UTF_8)));
            }
        }
        return cluster;
    }

    /** From when the first hop starts to write until the last output is committed. */
    private double rate(Cluster cluster, Runnable check) {
        try (var hop = new TopicReader(cluster, cluster.topics().repartition());
                var bounds = new TopicReader(cluster, cluster.topics().bounds())) {
            while (hop.poll((key, value) -> {}) == 0) {
                check.run();
            }
            long start = System.nanoTime();
            for (int seen = 0; seen < RECORDS; seen += bounds.poll((key, value) -> boundRecord.set(value))) {
                check.run();
            }
            return RECORDS * 1e9 / (double) (System.nanoTime() - start);
        }
    }
}
