package dev.ville.input.row;

import org.jspecify.annotations.Nullable;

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


/** The text that stood in a table's cell, if {@link #value} spells it otherwise; else null. */
default @Nullable String respelledFrom(int column) {
return null;
}
}
