package dev.ville.bench;

import dev.ville.Jvm;
import dev.ville.report.Figures;
import dev.ville.train.TrainingBenchmark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Prints each figure beside its baseline from the same run: {@code mvn -Pbenchmark test-compile exec:exec@benchmark}.
 * With {@code -Donly=update,replay} it runs those parts.
 */
public final class Benchmarks {
    private interface Part {
        void run(Path folder) throws Exception;
    }

    private interface KafkaPart {
        void run(KafkaBenchmarks kafka) throws Exception;
    }

    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        // The broker reports as errors the appends that a producer simply retries.
        System.setProperty("org.slf4j.simpleLogger.log.kafka.server.ReplicaManager", "off");
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("update", folder -> updates());
        parts.put("throughput", onKafka(KafkaBenchmarks::throughput));
        parts.put("spread", onKafka(KafkaBenchmarks::spread));
        parts.put("ids", onKafka(KafkaBenchmarks::withIds));
        parts.put("joined", onKafka(KafkaBenchmarks::joined));
        parts.put("posteriors", onKafka(KafkaBenchmarks::withPosteriors));
        parts.put("latency", onKafka(KafkaBenchmarks::latency));
        parts.put("fleet", onKafka(KafkaBenchmarks::fleet));
        parts.put("metrics", onKafka(KafkaBenchmarks::metrics));
        parts.put("ingest", onKafka(KafkaBenchmarks::ingest));
        parts.put("heap", onKafka(KafkaBenchmarks::heap));
        parts.put("waiting", onKafka(KafkaBenchmarks::waiting));
        parts.put("state", folder -> StateSizes.run());
        parts.put("replay", folder -> new ReplayBenchmarks(folder).run());
        parts.put("replay-metrics", folder -> new ReplayBenchmarks(folder).metrics());
        parts.put("training", Benchmarks::training);
        parts.put("detection", folder -> Detection.run());
        List<String> chosen = args.length == 0 || args[0].equals("all")
                ? List.copyOf(parts.keySet())
                : List.of(args[0].split(",", -1));
        if (!parts.keySet().containsAll(chosen)) {
            throw new IllegalArgumentException("the parts are " + parts.keySet());
        }
        for (String name : chosen) {
            Path folder = Files.createTempDirectory("ville-benchmark");
            try {
                parts.get(name).run(folder);
            } finally {
                Utils.delete(folder.toFile());
            }
        }
    }

    static void print(String what, double value, String baseline, double against) {
        System.out.printf(
                "%s: %s; %s: %s; ratio %.3g%n",
                what, Figures.plain(value), baseline, Figures.plain(against), value / against);
    }

    private static Part onKafka(KafkaPart part) {
        return folder -> {
            try (var kafka = new KafkaBenchmarks(folder)) {
                part.run(kafka);
            }
        };
    }

    /** With a fixed heap, resident memory shows leaks and not the collector's sizing. */
    private static void training(Path folder) throws Exception {
        try (var process =
                new Jvm(folder, List.of("-Xms300m", "-Xmx300m", "-XX:+AlwaysPreTouch"), TrainingBenchmark.class)) {
            if (process.finish() != 0) {
                process.requireAlive();
            }
            System.out.print(process.log());
        }
    }

    private static void updates() throws Exception {
        Map<String, RunResult> results = new HashMap<>();
        new Runner(new OptionsBuilder()
                        .include(UpdateBenchmark.class.getName())
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()
                .forEach(result -> results.put(
                        result.getPrimaryResult().getLabel()
                                + result.getParams().getParam("family"),
                        result));
        for (String family : List.of("bernoulli", "bernstein")) {
            ToDoubleFunction<String> nanos =
                    name -> results.get(name + family).getPrimaryResult().getScore();
            print(
                    "Nanoseconds for " + family + " bounds by bisection",
                    nanos.applyAsDouble("bisection"),
                    "Ville's update",
                    nanos.applyAsDouble("ville"));
            print(
                    "Nanoseconds for Ville's " + family + " update",
                    nanos.applyAsDouble("ville"),
                    "ADWIN's",
                    nanos.applyAsDouble("adwin"));
            System.out.printf(
                    "Bytes that it allocates: %.3f%n",
                    results.get("ville" + family)
                            .getSecondaryResults()
                            .get("gc.alloc.rate.norm")
                            .getScore());
        }
    }
}
