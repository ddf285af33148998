package dev.ville.bench.paper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bench.paper.PaperCell.Columns;
import dev.ville.bounds.Complexity;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ville's figures beside the paper's. A cell that was not run is missing from {@code measured}. */
record PaperReport(List<PaperCell> cells, Map<PaperCell, Columns> measured) {
    private static final Columns NOT_RUN = new Columns("", "not run", "not run", "");

    /**
     * The paper's columns, from what {@code certify} printed. Wass. is the gap's Lipschitz constant times the distance,
     * and KL is the divergence over 2n. A star marks a bound that is an estimate.
     */
    static Columns columns(JsonNode result) {
        JsonNode terms = result.path("terms");
        double n = result.path("n").asDouble();
        // The constant takes half of δ, or a third where scoring takes one too.
        double delta = result.path("delta").asDouble()
                * terms.path("delta_share").asDouble()
                / (terms.path("scoring").asText().equals("exact") ? 2 : 3);
        double lipschitz = Complexity.of(0)
                .withLipschitz(
                        terms.path("lipschitz").asDouble(),
                        terms.path("searched").asDouble(Double.NaN))
                .gapLipschitz(n, delta);
        return new Columns(
                figure(result.path("test_risk").asDouble()),
                figure(Math.ceil(1000 * result.path("bound").asDouble()) / 1000)
                        + (result.path("guarantee").asText().equals("estimate") ? "*" : ""),
                figure(lipschitz * terms.path("distance").asDouble()),
                figure(terms.path("divergence").asDouble() / (2 * n)));
    }

    /** All four columns of every cell. */
    String csv() {
        var text = new StringBuilder("cell,test,bound,wass,kl,paper_test,paper_bound,paper_wass,paper_kl\n");
        for (PaperCell cell : cells) {
            text.append(cell.name());
            for (Columns each : List.of(measured.getOrDefault(cell, NOT_RUN), cell.printed())) {
                text.append(String.join(",", "", each.test(), each.bound(), each.wasserstein(), each.kl()));
            }
            text.append('\n');
        }
        return text.toString();
    }

    String markdown() {
        var text = new StringBuilder();
        cells.stream()
                .filter(cell -> cell.bound().equals("amit") && cell.data() == PaperData.YEAST)
                .forEach(first -> text.append(table(
                        "Table " + first.table() + ": " + first.model() + ", " + first.posterior() + ", "
                                + prior(first.learnsPrior()),
                        cell -> cell.table() == first.table(),
                        cell -> "`" + cell.bound() + "`" + held(cell),
                        (own, printed) -> own.bound().replace("*", "\\*")
                                + (own.test().isEmpty() ? "" : " (" + own.test() + ")") + " / " + printed.bound())));
        for (boolean learned : new boolean[] {false, true}) {
            text.append(table(
                    "Table " + (learned ? 2 : 1) + ": Wass. and KL, " + prior(learned),
                    cell -> cell.isInSummary() && cell.learnsPrior() == learned,
                    cell -> cell.model() + ", " + cell.posterior() + ", `" + cell.bound() + "`",
                    (own, printed) -> (own.equals(NOT_RUN) ? own.bound() : terms(own, printed)) + " / "
                            + terms(printed, printed)));
        }
        return text.toString();
    }

    private String table(
            String title,
            Predicate<PaperCell> holds,
            Function<PaperCell, String> rowName,
            BiFunction<Columns, Columns, String> shown) {
        var text = new StringBuilder("### " + title + "\n\n");
        text.append(line("bound", Arrays.stream(PaperData.values()).map(data -> data.title)));
        text.append("|---".repeat(1 + PaperData.values().length)).append("|\n");
        cells.stream()
                .filter(holds)
                .collect(Collectors.groupingBy(rowName, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, row) -> text.append(line(
                        name,
                        row.stream().map(cell -> shown.apply(measured.getOrDefault(cell, NOT_RUN), cell.printed())))));
        return text.append('\n').toString();
    }

    /** Those of the two terms that the paper has a column for. */
    private static String terms(Columns figures, Columns printed) {
        if (printed.kl().equals("-")) {
            return figures.wasserstein();
        }
        return (printed.wasserstein().equals("-") ? "" : figures.wasserstein() + ", ") + figures.kl();
    }

    private static String held(PaperCell cell) {
        return cell.intermediate().isEmpty() ? "" : cell.intermediate().equals("prior") ? ", η = π" : ", η = ρ";
    }

    private static String prior(boolean learned) {
        return learned ? "learned prior" : "data-free prior";
    }

    private static String line(String first, Stream<String> rest) {
        return Stream.concat(Stream.of(first), rest).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }
}
