package dev.ville.bench.paper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Runs {@code certify --paper} for the cells of the Interpolation paper's tables, and prints each result beside the
 * paper's: {@code mvn test-compile exec:exec@paper-tables -Dville.data=FOLDER}. Each cell's JSON is kept, so a run that
 * was stopped goes on where it was.
 */
public final class PaperTables {
    private PaperTables() {}

    /**
     * Takes the folder of public data, that of FashionMNIST, the steps of each of a network's optimisations, a pattern
     * that the names of the cells to run contain, and the folder for the results.
     */
    public static void main(String[] args) throws IOException {
        List<PaperCell> cells = PaperCell.all();
        Pattern wanted = Pattern.compile(args[3]);
        Path folder = Files.createDirectories(Path.of(args[4]));
        Map<PaperCell, PaperCell.Columns> measured = new HashMap<>();
        // A search depends on the data, the model and the prior alone, so the first cell's serves the others.
        Map<List<Object>, String> searches = new HashMap<>();
        for (PaperCell cell : cells) {
            List<Object> setting = List.of(cell.data(), cell.model(), cell.learnsPrior());
            Path kept = folder.resolve(cell.name() + (cell.model().equals("mlp") ? "-" + args[2] : "") + ".json");
            if (!Files.exists(kept) && wanted.matcher(cell.name()).find()) {
                System.err.println("Running " + cell.name());
                List<String> command = new ArrayList<>(List.of("certify", "--format", "json"));
                command.addAll(cell.data().arguments(args[0], args[1]));
                command.addAll(cell.flags(args[2]));
                if (cell.hasDistance() && searches.containsKey(setting)) {
                    command.addAll(List.of("--lipschitz", searches.get(setting)));
                }
                Path part = kept.resolveSibling(kept.getFileName() + ".part");
                Files.writeString(part, Run.of(command.toArray()).succeeded().out());
                Files.move(part, kept, StandardCopyOption.ATOMIC_MOVE);
            }
            if (Files.exists(kept)) {
                JsonNode result = Run.parse(Files.readString(kept));
                measured.put(cell, PaperReport.columns(result));
                if (cell.hasDistance()) {
                    searches.putIfAbsent(setting, result.at("/terms/searched").asText());
                }
            }
        }
        var report = new PaperReport(cells, measured);
        Files.writeString(folder.resolve("tables.csv"), report.csv());
        System.out.print(report.markdown());
    }
}
