package dev.ville.demo;

import dev.ville.error.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** A new folder that is removed on close. */
public final class TemporaryFolder implements AutoCloseable {
    private final Path path;

    public TemporaryFolder(Path parent) {
        try {
            path = Files.createTempDirectory(Files.createDirectories(parent), "ville-demo-");
        } catch (IOException e) {
            throw new Failure("cannot make a folder in " + parent + ". Choose another with --data-dir.", e);
        }
    }

    public Path path() {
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
