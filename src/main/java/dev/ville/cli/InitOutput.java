package dev.ville.cli;

import dev.ville.error.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code init --output} writes. The last line of what it writes is a checksum of the rest, so that a file which
 * anyone has changed, or which is not its own at all, is never replaced.
 */
final class InitOutput {
    private static final String SEAL = "# 'ville init --output' replaces this file only while it is unchanged: ";
    private static final long LARGEST = 100_000_000;

    private final Path path;

    /** Refuses before the slow work. */
    InitOutput(Path path) {
        this.path = path;
        if (Files.isDirectory(path)) {
            throw refusal("it is a folder. Name a file, such as ville.yaml", null);
        }
        if (!Files.isDirectory(path.toAbsolutePath().resolveSibling("."))) {
            throw refusal("its folder does not exist", null);
        }
        requireReplaceable();
    }

    private void requireReplaceable() {
        try {
            if (Files.isRegularFile(path)
                    && Files.size(path) > 0
                    && (Files.size(path) > LARGEST
                            || !isSealed(new String(Files.readAllBytes(path), StandardCharsets.UTF_8)))) {
                throw refusal(
                        "it exists, and is not an unchanged output of init. Remove it, or name another file", null);
            }
        } catch (IOException e) {
            throw refusal(ReportFile.cause(e), e);
        }
    }

    private static boolean isSealed(String text) {
        int seal = text.lastIndexOf(SEAL);
        return seal > 0 && text.equals(sealed(text.substring(0, seal)));
    }

    private static String sealed(String text) {
        var sum = new CRC32();
        sum.update(text.getBytes(StandardCharsets.UTF_8));
        return text + SEAL + Long.toHexString(sum.getValue()) + "\n";
    }

    void write(String yaml) {
        requireReplaceable();
        try {
            Files.writeString(path, sealed(yaml + "\n"));
        } catch (IOException e) {
            throw refusal(ReportFile.cause(e), e);
        }
    }

    private InputException refusal(String why, @Nullable IOException cause) {
        String message = "cannot write the configuration to " + path + ": " + why + ".";
        return cause == null ? new InputException(message) : new InputException(message, cause);
    }
}
