package dev.ville.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    @Test
    void theShippedFilesAreWhatTheGeneratorMakes() {
        var made = Examples.files();
        assertThat(Path.of("examples").toFile().list((folder, name) -> name.endsWith(".csv")))
                .containsExactlyInAnyOrderElementsOf(made.keySet());
        made.forEach((name, text) -> assertThat(Path.of("examples", name)).hasContent(text));
    }
}
