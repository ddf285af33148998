package dev.ville.input.file;

import dev.ville.config.Configuration;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens files of samples as the user's flags say. */
public interface FileSource {
    String STANDARD_INPUT = "-";

    /** Reads a file, or standard input. A progress bar goes to {@code err}, unless that is null. */
    void read(String file, Configuration configuration, RowHandler handler, @Nullable PrintWriter err);

    /** The monitor of rows that name none. */
    String monitor(String otherwise);

    /** Whether the user chose that monitor. */
    boolean namesMonitor();

    /** Standard input and other pipes cannot. */
    static boolean canBeReadAgain(String file) {
        return !file.equals(STANDARD_INPUT) && (Files.isRegularFile(Path.of(file)) || Files.isDirectory(Path.of(file)));
    }

    /** For messages. */
    static String name(String file) {
        return file.equals(STANDARD_INPUT) ? "standard input" : file;
    }
}
