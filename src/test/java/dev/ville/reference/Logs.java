package dev.ville.reference;

import dev.ville.Run;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.input.file.ConfigurationFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** Writes seeded logs into a folder, and reads back what {@code init} makes of them. */
record Logs(Path folder) {

    /** The columns after the first, which counts the rows. */
    interface Rows {
        String row(int number, SplittableRandom random);
    }

    Path table(String name, String header, int count, Rows rows) {
        var random = new SplittableRandom(name.hashCode());
        var text = new StringBuilder(header).append('\n');
        for (int number = 0; number < count; number++) {
            text.append(number).append(',').append(rows.row(number, random)).append('\n');
        }
        return file(name, text.toString());
    }

    /** Under usual names, with an error in just every {@code period}-th row. */
    Path regular(String name, int count, int period) {
        return table(
                name, "n,prediction,label", count, (number, random) -> pair(random, number % period == period - 1));
    }

    /** The same, with errors by chance. */
    Path random(String name, int count, IntToDoubleFunction risk) {
        return table(
                name,
                "n,prediction,label",
                count,
                (number, random) -> pair(random, random.nextDouble() < risk.applyAsDouble(number)));
    }

    static String pair(SplittableRandom random, boolean wrong) {
        int predicted = random.nextInt(2);
        return predicted + "," + (wrong ? 1 - predicted : predicted);
    }

    /** A calibrated model's prediction, its probability, and the label. */
    static String scored(SplittableRandom random) {
        double probability = Math.round(1000 * Math.pow(Math.sin(random.nextDouble() * Math.PI / 2), 2)) / 1000.0;
        return (probability >= 0.5 ? 1 : 0) + "," + probability + "," + bit(random, probability);
    }

    static int bit(SplittableRandom random, double chance) {
        return random.nextDouble() < chance ? 1 : 0;
    }

    Path file(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Run init(Object... args) {
        return Run.of(Stream.concat(Stream.of("init"), Stream.of(args)).toArray());
    }

    Path saved(Run init) {
        return file("saved.yaml", init.succeeded().out());
    }

    Configuration loaded(Run init) {
        return Configuration.read(ConfigurationFile.read(saved(init), System.getenv()));
    }

    /** What serves a monitor that has no name. */
    MonitorConfiguration monitor(Object... args) {
        return loaded(init(args)).defaults();
    }

    /** The comments, or a message, without their line breaks. */
    static String unwrapped(String text) {
        return text.replaceAll("\\s*\n\\s*(# )?", " ");
    }
}
