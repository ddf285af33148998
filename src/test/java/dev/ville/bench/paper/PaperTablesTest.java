package dev.ville.bench.paper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.bench.paper.PaperCell.Columns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PaperTablesTest {
    /** In the paper, equation 7 at η = π is about Test + Wass. and a little more, and Amit's bound Test + √Wass. */
    @Test
    void thePrintedFiguresAreCompleteAndFitTheirFormulas() throws IOException {
        List<PaperCell> cells = PaperCell.all();
        assertThat(cells.stream().map(PaperCell::name).distinct()).hasSize(5 * (4 * 5 + 4 * 8));
        assertThat(cells.stream().filter(PaperCell::isInSummary)).hasSize(5 * 16);
        for (PaperCell cell : cells) {
            Columns printed = cell.printed();
            boolean amit = cell.bound().equals("amit");
            if ((amit || cell.intermediate().equals("prior"))
                    && !printed.toString().contains("?")) {
                double moved = Double.parseDouble(printed.wasserstein());
                assertThat(Double.parseDouble(printed.bound()))
                        .as(cell.name())
                        .isCloseTo(
                                Double.parseDouble(printed.test()) + (amit ? Math.sqrt(moved) : moved), within(0.25));
            }
        }
        assertThat(new PaperReport(cells, Map.of()).markdown()).contains("### Table 10", "not run / 7.151");
    }

    @Test
    void theColumnsAddUpToTheorem41sBound(@TempDir Path folder) throws IOException {
        Stream<String> rows = new Random(1).doubles(2000, -1, 1).mapToObj(x -> (x + ",").repeat(30) + (x > 0 ? 1 : 0));
        String header = IntStream.range(0, 30).mapToObj(i -> "x" + i + ",").collect(Collectors.joining());
        Path file = Files.write(
                folder.resolve("rows.csv"),
                Stream.concat(Stream.of(header + "label"), rows).toList());
        List<String> command =
                new ArrayList<>(List.of("certify", file.toString(), "--format", "json", "--steps", "300"));
        command.addAll(new PaperCell(3, "kl-wasserstein", "", PaperData.YEAST, new Columns("", "", "", "")).flags(""));
        JsonNode result = Run.of(command.toArray()).json();

        Columns columns = PaperReport.columns(result);
        double wasserstein = Double.parseDouble(columns.wasserstein());
        double confidence = Math.log(4
                        * Math.sqrt(2000)
                        / (0.05 * result.at("/terms/delta_share").asDouble()))
                / 4000;
        double gap = result.path("bound").asDouble() - result.path("train_risk").asDouble();
        assertThat(wasserstein).isGreaterThan(0.005);
        assertThat(2 * wasserstein + Double.parseDouble(columns.kl()) + confidence)
                .as("each column is rounded by up to 0.0005")
                .isCloseTo(gap * gap, within(0.0015));
    }
}
