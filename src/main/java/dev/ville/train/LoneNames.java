package dev.ville.train;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Target;
import dev.ville.report.Figures;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A data-free prior takes the names of categories and classes as given, and its bound knows nothing of a row with
 * another. By Good and Turing, such rows are about as common as rows that hold a name that no other row has.
 *
 * @param share of the covered rows
 */
record LoneNames(double share) {
    /** Above this share, the samples themselves refute that the names were known. */
    private static final double NEGLIGIBLE = 0.005;

    static LoneNames of(Task task) {
        List<Example> rows = task.covered();
        var lone = new BitSet();
        if (task.model().target() instanceof Target.Classes) {
            mark(rows, Example::label, lone);
        }
        for (FeatureEncoder.Column column : task.model().encoder().columns()) {
            if (!column.categories().isEmpty()) {
                mark(
                        rows,
                        row -> row.features().get(column.name()) instanceof Feature.Category category
                                ? category.name()
                                : null,
                        lone);
            }
        }
        return new LoneNames((double) lone.cardinality() / rows.size());
    }

    private static void mark(List<Example> rows, Function<Example, @Nullable String> name, BitSet lone) {
        Map<@Nullable String, Integer> onlyRow = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            onlyRow.merge(name.apply(rows.get(row)), row, (first, again) -> -1);
        }
        onlyRow.remove(null);
        onlyRow.values().stream().filter(row -> row >= 0).forEach(lone::set);
    }

    boolean refuteTheAssumption() {
        return share > NEGLIGIBLE;
    }

    String assumption() {
        String known = "the names of the columns, categories and classes were known before the samples";
        return share == 0
                ? known
                : known + ", though " + Figures.upper(100 * share)
                        + "% of the rows hold a name that no other has, and about as many new rows may lie outside the bound (--prior-fraction needs no such assumption)";
    }
}
