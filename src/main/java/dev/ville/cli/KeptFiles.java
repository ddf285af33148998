package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.error.Failure;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads files more than once. What comes through a pipe is kept in a temporary file until this is closed. */
final class KeptFiles implements FileSource, AutoCloseable {
    private final FileOptions options;
    private final Map<String, Path> copies = new HashMap<>();

    KeptFiles(FileOptions options) {
        this.options = options;
    }

    @Override
    public void read(String file, Configuration configuration, RowHandler handler, @Nullable PrintWriter err) {
        if (FileSource.canBeReadAgain(file)) {
            options.read(file, configuration, handler, err);
            return;
        }
        try (InputStream in = Files.newInputStream(copy(file))) {
            options.reader(configuration, count -> {}).read(FileSource.name(file), in, handler);
        } catch (IOException e) {
            throw new Failure(
                    "cannot keep a copy of " + FileSource.name(file) + ", which is read several times: "
                            + e.getMessage(),
                    e);
        }
    }

    private Path copy(String file) throws IOException {
        Path copy = copies.get(file);
        if (copy == null) {
            copy = Files.createTempFile("ville-", ".tmp");
            copies.put(file, copy);
            try (InputStream in = file.equals(STANDARD_INPUT) ? System.in : TextInput.open(Path.of(file));
                    OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            }
        }
        return copy;
    }

    @Override
    public String monitor(String otherwise) {
        return options.monitor(otherwise);
    }

    @Override
    public boolean namesMonitor() {
        return options.namesMonitor();
    }

    @Override
    public void close() {
        copies.values().forEach(copy -> copy.toFile().delete());
    }
}
