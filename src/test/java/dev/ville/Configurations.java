package dev.ville;

import dev.ville.config.Configuration;
import dev.ville.config.Setting;
import dev.ville.input.file.ConfigurationFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Configurations for tests, written as users write them. */
public final class Configurations {
    private Configurations() {}

    public static Configuration of(String yaml) {
        return of(yaml, Map.of());
    }

    public static Configuration of(String yaml, Map<String, String> environment) {
        return Configuration.read(settings(yaml, environment));
    }

    public static Setting settings(String yaml) {
        return settings(yaml, Map.of());
    }

    private static Setting settings(String yaml, Map<String, String> environment) {
        try {
            Path file = Files.writeString(Files.createTempFile("ville", ".yaml"), yaml);
            try {
                return ConfigurationFile.read(file, environment);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
