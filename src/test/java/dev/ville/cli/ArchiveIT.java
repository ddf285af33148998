package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ArchiveIT {
    @TempDir
    Path folder;

    @Test
    void theDemoRunsFromTheArchiveThroughALinkAndTellsItsStory() throws Exception {
        Path unpacked = Files.createDirectory(folder.resolve("a folder"));
        run("tar", "-xzf", System.getProperty("ville.archive"), "--strip-components=1", "-C", unpacked.toString());
        Path link = Files.createSymbolicLink(folder.resolve("ville"), Path.of("a folder/bin/ville"));
        assertThat(unpacked.resolve("examples/predictions.csv"))
                .hasSameBinaryContentAs(Path.of("examples/predictions.csv"));

        String story = run(link.toString(), "demo", "--samples=22000", "--http-port=0", "--data-dir=scratch");
        assertThat(story)
                .containsSubsequence("http://127.0.0.1:", "certified", "(drift)", "spike", "breached", "certificate");
        assertThat(story).contains("demo: breached", "22,000");
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
    }

    private String run(String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.waitFor(3, TimeUnit.MINUTES);
        assertThat(process.destroyForcibly().waitFor())
                .as(Files.readString(err))
                .isZero();
        return Files.readString(out);
    }
}
