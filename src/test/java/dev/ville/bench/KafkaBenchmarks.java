package dev.ville.bench;

import dev.ville.kafka.client.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The monitor on a real broker, each time beside its baseline. */
final class KafkaBenchmarks implements AutoCloseable {
    private static final int ROUNDS = 5;

    /** The JIT compiler takes a third of the processor's time for the first million records, and is quiet after three. */
    private static final int WARMING_ROUNDS = 3;

    private static final int RECORDS = 1_000_000;

    private final Path folder;
    private final EmbeddedBroker broker;

    private interface Measure {
        double of(Pipeline pipeline) throws Exception;
    }

    private record Round(double value, double against) {
        double ratio() {
            return value / against;
        }
    }

    KafkaBenchmarks(Path folder) throws IOException {
        this.folder = folder;
        broker = EmbeddedBroker.start(
                Files.createTempDirectory(folder, "broker"), 0, Map.of("log.segment.delete.delay.ms", "0"));
    }

    void throughput() throws Exception {
        compare("Records a second", () -> new Traffic(10, 2, false), "", RECORDS, pipeline -> pipeline.drain(RECORDS));
    }

    /** Ten monitors' names happen to give one stream thread most of the work. A hundred keep both busy. */
    void spread() throws Exception {
        compare(
                "Records a second, for 100 monitors",
                () -> new Traffic(100, 2, false),
                "",
                RECORDS,
                pipeline -> pipeline.drain(RECORDS));
    }

    void withIds() throws Exception {
        compare(
                "Records a second, each with a random id",
                () -> new Traffic(10, 2, true),
                "",
                RECORDS / 2,
                pipeline -> pipeline.drain(RECORDS / 2));
    }

    void joined() throws Exception {
        compare(
                "Records a second, half of them predictions and half late labels",
                () -> new LateLabels(10),
                "",
                RECORDS / 2,
                pipeline -> pipeline.drain(RECORDS / 2));
    }

    void withPosteriors() throws Exception {
        compare(
                "Records a second, with three posteriors on 20 features",
                () -> new Traffic(10, 20, false),
                "trainer: {every: " + Pipeline.TRAIN_EVERY + "}",
                RECORDS / 2,
                pipeline -> pipeline.drain(RECORDS / 2));
    }

    void latency() throws Exception {
        compare(
                "p99 latency in ms, at 1,000 records a second",
                () -> new Traffic(10, 2, false),
                "",
                RECORDS / 4,
                pipeline -> pipeline.latency(15));
    }

    void fleet() throws Exception {
        try (var many = start(new Traffic(10_000, 2, false), "", List.of());
                var few = start(new Traffic(10, 2, false), "", List.of())) {
            warm(many, RECORDS);
            warm(few, RECORDS);
            inTurns(
                    "Records a second, for 10,000 monitors",
                    many,
                    "10 monitors",
                    few,
                    pipeline -> pipeline.drain(RECORDS));
            System.out.printf("Their metrics take %,d lines%n", many.lines("/metrics", ""));
        }
    }

    void metrics() throws Exception {
        try (var one = start(new Traffic(10, 2, false), "", List.of());
                var four = start(new Traffic(10, 2, false), Pipeline.FOUR_METRICS, List.of())) {
            warm(one, RECORDS / 2);
            warm(four, RECORDS / 2);
            inTurns(
                    "Microseconds a record, with four metrics",
                    four,
                    "one",
                    one,
                    pipeline -> 1e6 / pipeline.drain(RECORDS / 2));
        }
    }

    void ingest() throws Exception {
        var traffic = new Traffic(10, 2, false);
        var load = new IngestLoad(folder, traffic, RECORDS / 4 / IngestLoad.BATCH);
        try (var pipeline = start(traffic, "", List.of())) {
            for (int round = 0; round < WARMING_ROUNDS; round++) {
                pipeline.send(load);
                pipeline.post(load, 4);
            }
            for (int senders : List.of(1, 4)) {
                inTurns(
                        "Rows a second over HTTP, in batches of " + IngestLoad.BATCH + ", " + senders + " at a time",
                        () -> pipeline.post(load, senders),
                        "ville send",
                        () -> pipeline.send(load));
            }
        }
    }

    /** No baseline: it shows that the heap is enough for scrapes, up to the default of max-monitors. */
    void heap() throws Exception {
        try (var pipeline = start(new Traffic(1, 2, false), "", List.of())) {
            int sent = 0;
            // Each partition has its own share of the cap, so it takes some more to fill them all.
            for (int names : List.of(10_000, 40_000, 52_000)) {
                pipeline.addMonitors(sent, names);
                sent = names;
                int monitors = Math.min(names, 50_000);
                new Crowd(pipeline, monitors).measure();
            }
        }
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

    private void compare(String what, Supplier<Traffic> traffic, String settings, int backlog, Measure measure)
            throws Exception {
        try (var monitor = start(traffic.get(), settings, List.of())) {
            if (!settings.isEmpty()) {
                monitor.train();
            }
            warm(monitor, backlog);
            try (var forwarder = start(traffic.get(), settings, monitor.outputs())) {
                warm(forwarder, backlog);
                inTurns(what, monitor, "forwarding", forwarder, measure);
            }
        }
    }

    private static void warm(Pipeline pipeline, int backlog) throws Exception {
        for (int round = 0; round < WARMING_ROUNDS; round++) {
            pipeline.drain(backlog);
        }
    }

    private static void inTurns(String what, Pipeline subject, String baseline, Pipeline against, Measure measure)
            throws Exception {
        inTurns(what, () -> measure.of(subject), baseline, () -> measure.of(against));
    }

    /** The two take turns, so that a slow minute of the machine slows both. Prints the round with the median ratio. */
    private static void inTurns(String what, Callable<Double> subject, String baseline, Callable<Double> against)
            throws Exception {
        List<Round> rounds = new ArrayList<>();
        while (rounds.size() < ROUNDS) {
            rounds.add(new Round(subject.call(), against.call()));
        }
        rounds.sort(Comparator.comparingDouble(Round::ratio));
        Round median = rounds.get(ROUNDS / 2);
        Benchmarks.print(what, median.value(), baseline, median.against());
        System.out.printf(
                "The ratios of %d rounds range from %.3g to %.3g%n",
                ROUNDS, rounds.get(0).ratio(), rounds.get(ROUNDS - 1).ratio());
    }

    private Pipeline start(Traffic traffic, String settings, List<Path> outputs) throws Exception {
        return new Pipeline(broker.bootstrapServers(), folder, traffic, settings, outputs);
    }

    @Override
    public void close() {
        broker.close();
    }
}
