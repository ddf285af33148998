package dev.ville.bench;

import dev.ville.kafka.EmbeddedBroker;
import dev.ville.kafka.Throughput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Prints each figure beside its baseline from the same run: {@code mvn test-compile exec:exec@benchmark}. */
public final class Benchmarks {
    private static final int ROUNDS = 3;

    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        updates();
        throughput();
    }

    private static void updates() throws Exception {
        Map<String, Double> nanos = new HashMap<>();
        new Runner(new OptionsBuilder()
                        .include(UpdateBenchmark.class.getName())
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()
                .forEach(result -> nanos.put(
                        result.getPrimaryResult().getLabel()
                                + result.getParams().getParam("family"),
                        result.getPrimaryResult().getScore()));
        for (String family : List.of("bernoulli", "bernstein")) {
            double ville = nanos.get("ville" + family);
            double bisection = nanos.get("bisection" + family);
            System.out.printf(
                    "One update with all bounds, %s: %,.0f ns; by bisection %,.0f ns; %.0f times faster%n",
                    family, ville, bisection, bisection / ville);
        }
    }

    private static void throughput() throws Exception {
        Path folder = Files.createTempDirectory("ville-benchmark");
        double[] monitor = new double[ROUNDS];
        double[] forwarding = new double[ROUNDS];
        try (var broker = EmbeddedBroker.start(folder, 0, Map.of())) {
            var throughput = new Throughput(broker.bootstrapServers(), folder);
            for (int round = 0; round < ROUNDS; round++) {
                monitor[round] = throughput.ofMonitor();
                forwarding[round] = throughput.ofForwarding();
            }
        } finally {
            Utils.delete(folder.toFile());
        }
        Arrays.sort(monitor);
        Arrays.sort(forwarding);
        System.out.printf(
                "Through Kafka, %,d records for %d monitors, median of %d: %,.0f a second; forwarding alone %,.0f; ratio %.2f%n",
                Throughput.RECORDS,
                Throughput.MONITORS,
                ROUNDS,
                monitor[ROUNDS / 2],
                forwarding[ROUNDS / 2],
                monitor[ROUNDS / 2] / forwarding[ROUNDS / 2]);
    }
}
