package dev.ville.input;

import dev.ville.model.UnusableRecord;
import java.util.List;

/** Receives a file's contents in order. */
public interface RowHandler {
    /** A table's columns, before its first row. JSON has none. */
    void columns(List<String> names);

    /** Takes a row. If it throws {@link UnusableRecord}, {@link #unusable} is told. */
    void row(long line, Row row);

    void unusable(long line, UnusableRecord why);
}
