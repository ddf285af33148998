package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.util.List;

/** Receives a file's contents in order. */
public interface RowHandler {
    /**
     * Says which file of a folder or an archive the following columns, rows and lines are of.
     *
     * @param name for messages, such as {@code logs/day=2/part-0.csv}
     */
    default void part(String name) {}

    /** A table's columns, before its first row, and again for each part. JSON has none. */
    void columns(List<String> names);

    /** Takes a row. If it throws {@link UnusableRecord}, {@link #unusable} is told. */
    void row(long line, Row row);

    void unusable(long line, UnusableRecord why);

    /** Takes a value of a JSON file that is not itself a row: an envelope or a batch, which holds any number. */
    default void envelope(long line, JsonNode value, List<? extends Row> rows) {
        for (Row row : rows) {
            try {
                row(line, row);
            } catch (UnusableRecord e) {
                unusable(line, e);
            }
        }
    }
}
