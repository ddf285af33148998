package dev.ville.bench.paper;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * One experiment of the Interpolation paper's Tables 3 to 10.
 *
 * @param intermediate where η is held, or empty where it is learned or the bound places it
 * @param printed the paper's own figures
 */
record PaperCell(int table, String bound, String intermediate, PaperData data, Columns printed) {
    /** The paper's Test, Bnd, Wass. and KL, as they are to be shown. */
    record Columns(String test, String bound, String wasserstein, String kl) {}

    static List<PaperCell> all() throws IOException {
        List<PaperCell> cells = new ArrayList<>();
        try (InputStream in = PaperCell.class.getResourceAsStream("/paper-tables.csv")) {
            new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(",", -1))
                    .forEach(row -> {
                        int column = 3;
                        for (PaperData data : PaperData.values()) {
                            String[] figures = row[column++].split(" ", -1);
                            var printed = new Columns(figures[0], figures[1], figures[2], figures[3]);
                            cells.add(new PaperCell(Integer.parseInt(row[0]), row[1], row[2], data, printed));
                        }
                    });
        }
        return cells;
    }

    String model() {
        return (table - 3) % 4 < 2 ? "linear" : "mlp";
    }

    String posterior() {
        return table < 7 ? "dirac" : "gaussian";
    }

    boolean learnsPrior() {
        return table % 2 == 0;
    }

    boolean hasDistance() {
        return !bound.equals("mcallester") && !intermediate.equals("posterior");
    }

    /** Tables 1 and 2 set Theorem 4.1 against Amit's bound for a Dirac, and against Maurer's for a Gaussian. */
    boolean isInSummary() {
        return bound.equals("kl-wasserstein") || bound.equals(table < 7 ? "amit" : "mcallester");
    }

    /** Such as {@code 7-hellinger-posterior-yeast}. */
    String name() {
        return table + "-" + bound + (intermediate.isEmpty() ? "" : "-" + intermediate) + "-" + data.label();
    }

    /** The flags of {@code certify}, but for the data's. */
    List<String> flags(String networkSteps) {
        List<String> flags = new ArrayList<>(List.of("--paper", "--prior-fraction", learnsPrior() ? "0.25" : "0"));
        flags.addAll(List.of("--model", model(), "--posterior", posterior(), "--bound", bound));
        if (!intermediate.isEmpty()) {
            flags.addAll(List.of("--intermediate", intermediate));
        }
        if (model().equals("mlp")) {
            flags.addAll(List.of("--steps", networkSteps, "--prior-steps", networkSteps));
        }
        return flags;
    }
}
