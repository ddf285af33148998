package dev.ville.certify;

import dev.ville.input.row.Row;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds cells that Ville reads otherwise than a program would that hands the same file to a deployed model, such as
 * {@code 0,53}, {@code 13/01/2026} and {@code 02371}.
 */
public final class Respellings {
    /** By column, the first such cell. */
    private final Map<String, Row.Respelling> rewritten = new HashMap<>();

    /** By feature, a category that other programs would take for a number. */
    private final Map<String, String> codes = new HashMap<>();

    void note(Row row, Map<String, Feature> features) {
        List<String> names = row.names();
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column);
            if (features.containsKey(name) && !rewritten.containsKey(name)) {
                Optional.ofNullable(row.respelling(column)).ifPresent(cell -> rewritten.put(name, cell));
            }
        }
        features.forEach((name, feature) -> {
            if (feature instanceof Feature.Category category && Double.isFinite(Values.number(category.name()))) {
                codes.putIfAbsent(name, category.name());
            }
        });
    }

    /** What the caller of this model must do to give it what Ville gave it. */
    public List<String> warnings(Model model) {
        List<String> warnings = new ArrayList<>();
        for (FeatureEncoder.Column column : model.encoder().columns()) {
            String name = UnusableRecord.quote(column.name());
            Row.Respelling cell = rewritten.get(column.name());
            if (cell != null) {
                warnings.add(
                        "In the column " + name + ", Ville read " + UnusableRecord.quote(cell.written()) + " as "
                                + UnusableRecord.quote(cell.read())
                                + ". The ONNX file knows only the second spelling, and takes the first for missing. Respell such cells before you pass them.");
            }
            String code = codes.get(column.name());
            if (code != null && column.categories().isEmpty()) {
                warnings.add("In the column " + name + ", Ville took codes such as " + UnusableRecord.quote(code)
                        + " for no numbers, and the model treats them as missing. Pass NaN for them.");
            }
        }
        return warnings;
    }
}
