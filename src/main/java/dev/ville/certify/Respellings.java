package dev.ville.certify;

import java.util.ArrayList;
import dev.ville.model.Feature;
import dev.ville.model.posterior.FeatureEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import dev.ville.model.posterior.Model;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;

/**
 * Finds cells that Ville reads otherwise than a program would that hands the same file to a deployed model, such as
 * {@code 0,53}, {@code 13/01/2026} and {@code 02371}.
 */
public final class Respellings {
/** By column, a cell as it was written and as it was read. */
private final Map<String, Map.Entry<String, String>> rewritten = new HashMap<>();

/** By feature, a category that other programs would take for a number. */
private final Map<String, String> codes = new HashMap<>();

void note(Row row, Map<String, Feature> features) {
List<String> names = row.names();
for (int column = 0; column < names.size(); column++) {
String name = names.get(column);
String written = features.containsKey(name) && !rewritten.containsKey(name) ? row.respelledFrom(column) : null;
if (written != null) {
rewritten.put(name, Map.entry(written, row.value(column).asText()));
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
Map.Entry<String, String> cell = rewritten.get(column.name());
if (cell != null) {
warnings.add("In the column " + name + ", Ville read " + UnusableRecord.quote(cell.getKey()) + " as " + UnusableRecord.quote(cell.getValue())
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
