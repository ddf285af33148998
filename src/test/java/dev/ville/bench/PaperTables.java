package dev.ville.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Runs {@code certify --paper} for every cell of the Interpolation paper's Tables 1 and 2, and prints each bound and
 * test loss beside the paper's bound: {@code mvn test-compile exec:exec@paper-tables -Dville.data=FOLDER}.
 */
public final class PaperTables {
    private PaperTables() {}

    /** Takes the folder of public data, that of FashionMNIST, and the steps of each of a network's optimisations. */
    public static void main(String[] args) throws IOException {
        String small = args[0] + "/paper/";
        List<List<String>> sets = List.of(
                images(args[1]),
                images(args[0] + "/mnist"),
                List.of(small + "mushrooms.csv.gz", "--test-fraction", "0.5"),
                List.of(small + "phishing.csv.gz", "--test-fraction", "0.5"),
                List.of(small + "yeast.csv", "--drop", "sequence_name", "--test-fraction", "0.5"));
        System.out.println("Each cell: the bound (* if an estimate), the test loss, and the paper's bound.");
        System.out.println(
                "| prior | model | posterior | bound | FashionMNIST | MNIST | Mushrooms | Phishing | Yeast |");
        for (String line : printed()) {
            List<String> cells = List.of(line.split(",", -1));
            var row = new StringJoiner(" | ", "| ", " |");
            cells.subList(0, 4).forEach(row::add);
            for (int set = 0; set < sets.size(); set++) {
                JsonNode result = run(sets.get(set), cells, args[2]);
                row.add(String.format(
                        Locale.ROOT,
                        "%.3f%s (%.3f) / %s",
                        Math.ceil(1000 * result.path("bound").asDouble()) / 1000,
                        result.path("guarantee").asText().equals("estimate") ? "*" : "",
                        result.path("test_risk").asDouble(),
                        cells.get(4 + set)));
            }
            System.out.println(row);
        }
    }

    private static JsonNode run(List<String> data, List<String> cells, String networkSteps) {
        List<String> command = new ArrayList<>(List.of("certify", "--paper", "--format", "json"));
        command.addAll(data);
        command.addAll(List.of("--prior-fraction", cells.get(0), "--model", cells.get(1)));
        command.addAll(List.of("--posterior", cells.get(2), "--bound", cells.get(3)));
        if (cells.get(1).equals("mlp")) {
            command.addAll(List.of("--steps", networkSteps, "--prior-steps", networkSteps));
        }
        return Run.of(command.toArray()).json();
    }

    private static List<String> images(String folder) {
        return List.of(folder + "/train-images-idx3-ubyte.gz", "--test", folder + "/t10k-images-idx3-ubyte.gz");
    }

    private static List<String> printed() throws IOException {
        try (InputStream in = PaperTables.class.getResourceAsStream("/paper-tables.csv")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }
}
