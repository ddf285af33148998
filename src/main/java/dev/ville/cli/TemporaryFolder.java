package dev.ville.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** A new folder that is removed on close. */
final class TemporaryFolder implements AutoCloseable {
    private final Path path;

    TemporaryFolder(Path parent) {
        try {
            path = Files.createTempDirectory(Files.createDirectories(parent), "ville-demo-");
        } catch (IOException e) {
            throw new Failure("cannot make a folder in " + parent + ". Choose another with --data-dir.", e);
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
