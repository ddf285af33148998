package dev.ville.certify;

import dev.ville.model.Example;
import dev.ville.report.result.Audit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file's usable rows, in groups that count as independent of each other.
 *
 * @param field the one that names the groups; null if each row is a group of its own
 * @param groups in the order of their first rows
 */
public record Labelled(@Nullable String field, List<List<Example>> groups, Audit.Intake intake) {
    public static final Labelled NONE = of(List.of());

    public static Labelled of(List<Example> rows) {
        return new Labelled(null, rows.stream().map(List::of).toList(), Audit.Intake.WHOLE);
    }

    /** Whether some group's rows lie among another's. */
    boolean isInterleaved() {
        return groups.stream()
                .anyMatch(
                        rows -> rows.get(rows.size() - 1).index() - rows.get(0).index() >= rows.size());
    }
}
