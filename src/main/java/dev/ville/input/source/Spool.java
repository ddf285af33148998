package dev.ville.input.source;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Parquet and zip are read from their ends, so what comes packed or through a pipe goes to a temporary file first. */
public final class Spool {
    private Spool() {}

    /**
     * Gives the reader a file with the stream's contents.
     *
     * @param origin where the stream came from, if it has a path
     */
    public static void read(InputStream in, @Nullable Path origin, Inflation inflation, IOConsumer<Path> reader)
            throws IOException {
        if (origin != null && Files.isRegularFile(origin) && !isCompressed(origin)) {
            inflation.setStored(Files.size(origin));
            reader.accept(origin);
            return;
        }
        Path copy = Files.createTempFile("ville-", ".tmp");
        try {
            try (OutputStream out = Files.newOutputStream(copy)) {
                Inflation.counted(in, inflation::spend).transferTo(out);
            }
            reader.accept(copy);
        } finally {
            Files.delete(copy);
        }
    }

    private static boolean isCompressed(Path file) throws IOException {
        try (var stored = new BufferedInputStream(Files.newInputStream(file))) {
            return Signature.of(stored).isCompression();
        }
    }
}
