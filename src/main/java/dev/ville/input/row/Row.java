package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Sample;
import java.util.List;

/** A line of a table or a JSON object: named values in order. */
public interface Row {
    List<String> names();

    JsonNode value(int column);

    /** The value of the column that holds the time. */
    default JsonNode time(int column) {
        return value(column);
    }

    /** What the row's envelope says about it. */
    default Sample.Kind kind() {
        return Sample.Kind.PLAIN;
    }

    /** The monitor that the row names, or else {@code otherwise}. */
    default String monitor(String otherwise) {
        List<String> names = names();
        for (int column = 0; column < names.size(); column++) {
            if (names.get(column).equalsIgnoreCase(Role.MONITOR)) {
                String name = Cells.text(Role.MONITOR, value(column));
                return name.isEmpty() ? otherwise : Names.monitor(name);
            }
        }
        return otherwise;
    }
}
