package dev.ville.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Jvm;
import dev.ville.cli.Main;
import dev.ville.report.Figures;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** {@code replay} as a process with a small heap, timed from its start to its summary. */
final class ReplayBenchmarks {
    private static final int ROWS = 10_000_000;
    private static final String PYTHON = """
            import csv, sys
            with open(sys.argv[1], newline="") as rows:
                print(sum(row["prediction"] != row["label"] for row in csv.DictReader(rows)))
            """;

    private final Path folder;

    ReplayBenchmarks(Path folder) {
        this.folder = folder;
    }

    void run() throws Exception {
        for (boolean ids : new boolean[] {false, true}) {
            String what = "Seconds to replay 10 million rows" + (ids ? " with ids" : "");
            double small = replay(write(ROWS / 10, ids), ROWS / 10);
            Path file = write(ROWS, ids);
            double large = replay(file, ROWS);
            Benchmarks.print(what, large, "1 million", small);
            long start = System.nanoTime();
            assertThat(new ProcessBuilder("python3", "-c", PYTHON, file.toString())
                            .start()
                            .waitFor())
                    .isZero();
            Benchmarks.print(what, large, "csv.DictReader", (double) (System.nanoTime() - start) / 1e9);
            Files.delete(file);
        }
    }

    /** The two take turns, and the medians of three runs count. */
    void metrics() throws Exception {
        var random = new SplittableRandom(1);
        Path file = folder.resolve("scores.csv");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("time,probability,label\n");
            for (int row = 0; row < ROWS / 2; row++) {
                double probability = random.nextInt(10_000) / 10_000.0;
                out.write(Instant.ofEpochSecond(1_700_000_000L + row) + "," + probability + ","
                        + (random.nextDouble() < probability ? 1 : 0) + "\n");
            }
        }
        for (String last : List.of("f1", "auc")) {
            double[] one = new double[3];
            double[] four = new double[3];
            for (int run = 0; run < one.length; run++) {
                one[run] = replay(file, ROWS / 2, "--metric=accuracy=0.7");
                four[run] = replay(
                        file,
                        ROWS / 2,
                        "--metric=accuracy=0.7",
                        "--metric=recall=0.7",
                        "--metric=precision=0.7",
                        "--metric=" + last + "=0.7");
            }
            Arrays.sort(one);
            Arrays.sort(four);
            Benchmarks.print(
                    "Seconds to replay 5 million rows with accuracy, recall, precision and " + last,
                    four[1],
                    "accuracy",
                    one[1]);
        }
    }

    private double replay(Path file, int rows) throws Exception {
        return replay(file, rows, "--threshold=0.15");
    }

    private double replay(Path file, int rows, String... flags) throws Exception {
        long start = System.nanoTime();
        try (var process = new Jvm(
                folder,
                List.of("-Xmx96m"),
                Main.class,
                Stream.concat(Stream.of("replay", file), Stream.of(flags)).toArray())) {
            assertThat(process.finish()).as(process.log()).isZero();
            assertThat(process.log()).contains(Figures.count(rows) + " measured");
        }
        return (double) (System.nanoTime() - start) / 1e9;
    }

    private Path write(int rows, boolean ids) throws IOException {
        var random = new SplittableRandom(1);
        Path file = folder.resolve("rows.csv");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write((ids ? "id," : "") + "time,prediction,label\n");
            for (int row = 0; row < rows; row++) {
                int label = random.nextInt(2);
                out.write((ids ? Long.toHexString(random.nextLong()) + "," : "")
                        + Instant.ofEpochSecond(1_700_000_000L + row) + ","
                        + (random.nextInt(10) == 0 ? 1 - label : label) + "," + label + "\n");
            }
        }
        return file;
    }
}
