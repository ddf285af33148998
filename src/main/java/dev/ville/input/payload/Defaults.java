package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.input.payload.tree.Trees;
import org.jspecify.annotations.Nullable;

/** Lends a row what its envelope knows, such as an id or a time, if it has no such field of its own. */
final class Defaults {
    private Defaults() {}

    static ObjectNode fill(ObjectNode row, Role role, @Nullable String value) {
        return fill(row, role, value == null ? null : TextNode.valueOf(value));
    }

    static ObjectNode fill(ObjectNode row, Role role, @Nullable JsonNode value) {
        if (value == null
                || row.propertyStream().anyMatch(field -> role.aliases().contains(Names.fold(field.getKey())))) {
            return row;
        }
        return Trees.copy(row).set(role.key(), value);
    }
}
