package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /** A table's cell as it was written, and as {@link #value} gives it. */
    record Respelling(String written, String read) {}

    /** Null if the cell is read as it was written. */
    default @Nullable Respelling respelling(int column) {
        return null;
    }
}
