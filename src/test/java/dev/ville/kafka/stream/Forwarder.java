package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.Configurations;
import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.kafka.client.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;

/**
 * The baseline of the benchmarks: the monitor's hops, record sizes and settings, and for each sample the next of some records that the
 * monitor really wrote. It works nothing out and keeps no state.
 */
public final class Forwarder {
    private Forwarder() {}

    /** Takes the configuration's file, a file of bound records, one of training records, which may be empty, and whether labels come apart. */
    public static void main(String[] args) throws IOException {
        Configuration configuration = Configurations.of(Files.readString(Path.of(args[0])));
        var topics = new Topics(configuration.prefix());
        try (var cluster = Cluster.connect(configuration)) {
            new TopicSetup(cluster).prepareMonitor();
        }
        // The monitor's samples cross the repartition topic in an envelope.
        int envelope =
                Envelope.of(topics.samples(), 0, 0, 0, null, null, Map.of()).write().length;
        var builder = new StreamsBuilder();
        var samples = builder.stream(topics.samples(), Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .mapValues(sample -> Arrays.copyOf(sample, sample.length + envelope))
                .repartition(Repartitioned.with(Serdes.String(), Serdes.ByteArray())
                        .withName(Topics.REPARTITION)
                        .withNumberOfPartitions(configuration.partitions()));
        if (Boolean.parseBoolean(args[3])) {
            // Only a label completes a sample, and its record starts {"label".
            samples = samples.filter((key, sample) -> sample[2] == 'l');
        }
        for (int output = 1; output <= 2; output++) {
            List<byte[]> records = Files.readAllLines(Path.of(args[output])).stream()
                    .map(line -> line.getBytes(UTF_8))
                    .toList();
            int[] next = {0};
            if (!records.isEmpty()) {
                samples.mapValues(sample -> records.get(next[0]++ % records.size()))
                        .to(
                                output == 1 ? topics.bounds() : topics.training(),
                                Produced.with(Serdes.String(), Serdes.ByteArray()));
            }
        }
        var streams = new KafkaStreams(
                builder.build(), MonitorService.settings(configuration, Path.of(configuration.prefix())));
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }
}
