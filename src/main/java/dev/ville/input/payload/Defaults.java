package dev.ville.input.payload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Trees;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Lends a row the id or the time of its envelope, if it has no such field of its own. */
final class Defaults {
    /** The names of {@code Role.ID} and {@code Role.TIME}, the standard one first. */
    static final List<String> ID = List.of("id", "request_id");

    static final List<String> TIME = List.of("time", "timestamp");

    private Defaults() {}

    static Payload fill(Payload payload, List<String> names, @Nullable String value) {
        return new Payload(
                payload.kind(),
                payload.rows().stream().map(row -> fill(row, names, value)).toList());
    }

    static ObjectNode fill(ObjectNode row, List<String> names, @Nullable String value) {
        if (value == null || row.properties().stream().anyMatch(field -> names.contains(fold(field.getKey())))) {
            return row;
        }
        return Trees.copy(row).put(names.get(0), value);
    }

    /** Fields are compared as the reader of samples compares them. */
    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace(' ', '_').replace('-', '_');
    }
}
