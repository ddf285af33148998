package dev.ville.input.row;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Finds what a user may have meant by a field that a row lacks. */
final class NearestField {
    private static final int MOST_FIELDS = 1000;

    private NearestField() {}

    static String sentence(String field, Role role, Row row) {
        List<String> paths = new ArrayList<>();
        for (int column = 0; column < row.names().size(); column++) {
            String name = row.names().get(column);
            paths.add(name);
            try {
                addMembers(JsonPointer.empty().appendProperty(name), Cells.unquoted(row.value(column)), paths);
            } catch (UnusableRecord | UncheckedIOException e) {
                // A cell that cannot be read has no members to suggest.
            }
        }
        // A nested field is often named without its path.
        String last = "/" + field.substring(Math.max(field.lastIndexOf('/'), field.lastIndexOf('.')) + 1);
        List<String> alike =
                paths.stream().filter(path -> ("/" + path).endsWith(last)).toList();
        String nearest = Names.nearest(field, alike.isEmpty() ? paths : alike);
        return "there is no field " + UnusableRecord.quote(field) + " for the " + role.key()
                + (paths.isEmpty() ? "" : "; the nearest is " + UnusableRecord.quote(nearest));
    }

    private static void addMembers(JsonPointer path, JsonNode value, List<String> paths) {
        if (value.isArray() && value.path(0).isObject()) {
            addMembers(path.appendIndex(0), value.path(0), paths);
        }
        value.forEachEntry((name, member) -> {
            if (paths.size() < MOST_FIELDS && name.length() <= Names.LONGEST) {
                paths.add(path.appendProperty(name).toString());
                addMembers(path.appendProperty(name), member, paths);
            }
        });
    }
}
