package dev.ville.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of the pages that a newcomer follows, taken from the pages themselves. */
class FirstStepsIT {
    @TempDir
    Path folder;

    @Test
    void theReadmeShowsWhatItsCommandsPrint() throws Exception {
        follow("README.md");
        assertThat(folder.resolve("report.html")).content().contains("Lyon");
    }

    @Test
    void theTutorialShowsWhatItsCommandsPrint() throws Exception {
        follow("docs/tutorial.md");
        assertThat(folder.resolve("model.onnx")).isNotEmptyFile();
        assertThat(Files.readString(Path.of("docs/tutorial.md"))
                        .split("```yaml\n", -1)[1]
                        .split("```", -1)[0]
                        .lines())
                .isSubsetOf(Files.readAllLines(folder.resolve("ville.yaml")));
    }

    private void follow(String page) throws Exception {
        Path examples = Files.createDirectory(folder.resolve("examples"));
        for (String name : Examples.files().keySet()) {
            Files.copy(Path.of("examples", name), examples.resolve(name));
        }
        List<Step> steps = Step.on(Path.of(page));
        try (var terminal = new Terminal(folder)) {
            for (Step step : steps) {
                terminal.type(step);
            }
        }
    }
}
