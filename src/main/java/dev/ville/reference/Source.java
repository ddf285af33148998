package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.Rows;
import dev.ville.input.row.Recipients;
import dev.ville.replay.Replay;
import java.io.PrintWriter;
import java.util.List;

/** Files of predictions and of labels that can be read again and again. */
public interface Source {
    List<String> files();

    List<String> labelFiles();

    /** The monitors of rows that name none. */
    Recipients recipients(Configuration configuration);

    /** The same files, read in their own order whatever the user asked. */
    Source unsorted();

    /** Reads one file as it lies. */
    void scan(String file, Configuration configuration, RowHandler handler);

    /** Gives all rows to the replay, and ends it. Throws {@link InputException} if nothing was measured. */
    Rows feed(Configuration configuration, Replay replay, PrintWriter err);
}
