package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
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
}
