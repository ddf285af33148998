package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The smallest δ that a configuration may have is split further by segments, challengers and posteriors. */
class TinyDeltaTest {
    private static Path rows;

    /** The old model is wrong on every 20th row, and the rival on every second. */
    @BeforeAll
    static void writeRows(@TempDir Path folder) throws IOException {
        var random = new SplittableRandom(1);
        var text = new StringBuilder("x,country,old,rival,label\n");
        for (int row = 0; row < 12_000; row++) {
            double x = random.nextGaussian();
            int label = x > 0 ? 1 : 0;
            text.append(x + ",c" + row % 3 + "," + (row % 20 == 0 ? 1 - label : label) + ","
                    + (row % 2 == 0 ? 1 - label : label) + "," + label + "\n");
        }
        rows = Files.writeString(folder.resolve("rows.csv"), text);
    }

    private static JsonNode replay(String... flags) {
        Run run = Run.of(Stream.concat(
                        Stream.of("replay", rows, "--delta=1e-100", "--threshold=0.4", "--format=json", "--strict"),
                        Stream.of(flags))
                .toArray());
        assertThat(run.succeeded().err()).doesNotContain("skipped");
        return run.json();
    }

    @Test
    void segmentsAreCertified() {
        List<JsonNode> segments = replay("--prediction=old", "--segment-by=country")
                .get("series")
                .valueStream()
                .filter(series -> series.hasNonNull("segment"))
                .toList();

        assertThat(segments).hasSize(3).allSatisfy(segment -> {
            assertThat(segment.get("n").asInt()).isEqualTo(4000);
            assertThat(segment.get("recent_upper").asDouble()).isBetween(0.05, 0.4);
            assertThat(segment.get("state").asText()).isEqualTo("certified");
        });
    }

    @Test
    void aChallengerIsProvenWorse() {
        JsonNode result = replay("--predictions=old,rival", "--champion=old");

        assertThat(result.findValue("challengers").findValuesAsText("verdict")).containsExactly("worse");
        assertThat(result.findValue("gibbs").get("certificate").asDouble()).isBetween(0.05, 0.4);
    }

    @Test
    void aPosteriorIsTrainedAndCertified() {
        JsonNode posterior =
                replay("--prediction=old", "--train", "--train-every=6000").at("/series/0/posteriors/0");

        assertThat(posterior.get("certificate").asDouble()).isStrictlyBetween(0.0, 0.4);
    }
}
