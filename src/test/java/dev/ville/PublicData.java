package dev.ville;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public data sets that are not part of the repository. A test that needs one is skipped without it. */
public final class PublicData {
    private PublicData() {}

    public static String file(String name) {
        Path path = Path.of(System.getProperty("ville.data", "../shared/data"), name);
        assumeTrue(Files.exists(path), path + " is missing; set -Dville.data to the folder of public data");
        return path.toString();
    }
}
