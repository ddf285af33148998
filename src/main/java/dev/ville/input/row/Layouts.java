package dev.ville.input.row;

import dev.ville.model.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers the layouts of the rows that one reader has met. Not safe for use by several threads. */
final class Layouts {
    private static final int MOST_LAYOUTS = 64;

    private record Shape(List<String> names, boolean response) {}

    private final Layout.Purpose purpose;
    private final boolean ofLabels;
    private final Map<Shape, Layout> layouts = new HashMap<>();
    private @Nullable Layout last;

    Layouts(Layout.Purpose purpose, boolean ofLabels) {
        this.purpose = purpose;
        this.ofLabels = ofLabels;
    }

    Layout of(Row row) {
        return of(row.names(), !ofLabels && row.kind() == Sample.Kind.RESPONSE);
    }

    Layout of(List<String> names, boolean response) {
        if (last == null || !last.isOf(names, response)) {
            if (layouts.size() >= MOST_LAYOUTS) {
                layouts.clear();
            }
            last = layouts.computeIfAbsent(new Shape(names, response), unused -> new Layout(names, purpose, response));
        }
        return last;
    }
}
