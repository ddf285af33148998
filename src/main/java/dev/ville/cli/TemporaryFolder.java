package dev.ville.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** A new folder that is removed on close. */
final class TemporaryFolder implements AutoCloseable {
    private final Path path;

    /** The hint says how to choose another parent. */
    TemporaryFolder(Path parent, String hint) {
        try {
            path = Files.createTempDirectory(Files.createDirectories(parent), "ville-");
        } catch (IOException e) {
            throw new Failure("cannot make a folder in " + parent + ". Choose another with " + hint + ".", e);
        }
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try (var files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new Failure("cannot remove " + path + ": " + e.getMessage(), e);
        }
    }
}
