package dev.ville.bench;

import dev.ville.kafka.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The monitor on a real broker, each time beside its baseline. */
final class KafkaBenchmarks implements AutoCloseable {
    private static final int ROUNDS = 3;
    private static final int RECORDS = 500_000;

    private final Path folder;
    private final EmbeddedBroker broker;

    private interface Measure {
        double of(Pipeline pipeline) throws Exception;
    }

    KafkaBenchmarks(Path folder) throws IOException {
        this.folder = folder;
        broker = EmbeddedBroker.start(
                Files.createTempDirectory(folder, "broker"), 0, Map.of("log.segment.delete.delay.ms", "0"));
    }

    void throughput() throws Exception {
        compare("Records a second", () -> new Traffic(10, 2, false), "", pipeline -> rate(pipeline, RECORDS));
    }

    void withIds() throws Exception {
        compare(
                "Records a second, each with a random id",
                () -> new Traffic(10, 2, true),
                "",
                pipeline -> rate(pipeline, RECORDS / 2));
    }

    void withPosteriors() throws Exception {
        compare(
                "Records a second, with three posteriors on 20 features",
                () -> new Traffic(10, 20, false),
                "trainer: {every: " + Pipeline.TRAIN_EVERY + "}",
                pipeline -> rate(pipeline, RECORDS / 2));
    }

    void latency() throws Exception {
        compare("p99 latency in ms, at 1,000 records a second", () -> new Traffic(10, 2, false), "", pipeline -> {
            pipeline.drain(RECORDS / 2);
            return pipeline.latency(40);
        });
    }

    void fleet() throws Exception {
        double[] rates = new double[2];
        long series = 0;
        for (int many = 0; many < 2; many++) {
            try (var pipeline = start(new Traffic(many == 0 ? 10 : 10_000, 2, false), "", List.of())) {
                rates[many] = rate(pipeline, RECORDS);
                series = pipeline.scrape();
            }
        }
        Benchmarks.print(
                "Records a second, for 10,000 monitors (" + series + " lines of metrics)",
                rates[1],
                "10 monitors",
                rates[0]);
    }

    /** No baseline: it shows that the heap is enough, and what the state takes on disk. */
    void waiting() throws Exception {
        int predictions = 5_000_000;
        try (var pipeline = start(new Traffic(1, 2, true), "", List.of())) {
            long start = System.nanoTime();
            pipeline.sendApart(
                    predictions, "prediction", status -> status.path("waiting").asInt() == predictions);
            System.out.printf(
                    "%,d predictions wait after %.0f s, in %,d MB of local state%n",
                    predictions, (double) (System.nanoTime() - start) / 1e9, pipeline.stateBytes() >> 20);
            int labels = predictions / 5;
            pipeline.sendApart(labels, "label", status -> status.path("n").asInt() == labels);
            System.out.printf(
                    "The first %,d have their label after %.0f s%n",
                    labels, (double) (System.nanoTime() - start) / 1e9);
        }
    }

    private void compare(String what, Supplier<Traffic> traffic, String settings, Measure measure) throws Exception {
        double monitor;
        List<Path> outputs;
        try (var pipeline = start(traffic.get(), settings, List.of())) {
            if (!settings.isEmpty()) {
                pipeline.train();
            }
            monitor = measure.of(pipeline);
            outputs = pipeline.outputs();
        }
        try (var pipeline = start(traffic.get(), settings, outputs)) {
            Benchmarks.print(what, monitor, "forwarding", measure.of(pipeline));
        }
    }

    private Pipeline start(Traffic traffic, String settings, List<Path> outputs) throws Exception {
        return new Pipeline(broker.bootstrapServers(), folder, traffic, settings, outputs);
    }

    /** The median, after a round that warms the JVM. */
    private static double rate(Pipeline pipeline, int records) throws Exception {
        pipeline.drain(records);
        double[] rates = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            rates[round] = pipeline.drain(records);
        }
        Arrays.sort(rates);
        return rates[ROUNDS / 2];
    }

    @Override
    public void close() {
        broker.close();
    }
}
