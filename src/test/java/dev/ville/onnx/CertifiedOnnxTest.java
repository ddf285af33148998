package dev.ville.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.codec.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code certify --output FILE.onnx}, from the data to the runtime. */
class CertifiedOnnxTest {
    @TempDir
    Path folder;

    /** Labels that the features predict only in part, so that another model would err on other rows. */
    private static List<String> rows(String seed) {
        return Samples.drifting(seed, 400, 0.2, 0, 0.2).stream()
                .map(Run::parse)
                .map(row -> Json.MAPPER
                        .createObjectNode()
                        .<ObjectNode>set("features", row.get("features"))
                        .put("label", row.get("prediction").asInt() == 1)
                        .toString())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "--model=linear, randomised-predictor, no bound for this file",
        "--draw, these-weights, those very weights"
    })
    void theFileErrsAsOftenAsCertifySaysAndTellsWhatItsBoundIsAbout(String flag, String about, String words)
            throws Exception {
        Path file = folder.resolve("model.ONNX");
        List<String> test = rows("test");
        JsonNode printed = Run.of(
                        "certify",
                        Files.write(folder.resolve("train.jsonl"), rows("train")),
                        "--test",
                        Files.write(folder.resolve("test.jsonl"), test),
                        "--steps=50",
                        "--prior-fraction=0.5",
                        "--prior-steps=50",
                        "--format=json",
                        flag,
                        "--output",
                        file)
                .json();
        List<JsonNode> records = test.stream().map(Run::parse).toList();
        try (var deployed = new Deployed(Files.readAllBytes(file))) {
            List<String> predicted = deployed.predict(records);
            long wrong = IntStream.range(0, 400)
                    .filter(row -> predicted.get(row).equals("1")
                            != records.get(row).get("label").asBoolean())
                    .count();
            assertThat(wrong / 400.0)
                    .isCloseTo(printed.get("deployed_test_risk").asDouble(), within(1e-9));
            assertThat(deployed.text("certificate_about")).isEqualTo(about);
            assertThat(deployed.text("about")).contains(printed.get("message").asText(), words);
            assertThat(((ObjectNode) deployed.json("certificate")).<JsonNode>without("model"))
                    .isEqualTo(printed);
            assertThat(deployed.json("provenance")).isEqualTo(printed.get("provenance"));
            assertThat(deployed.text("classes")).isEqualTo("[\"0\",\"1\"]");
        }
    }

    @Test
    void aMistakeInTheOutputIsFoundBeforeAnyWork() throws Exception {
        Path data = Files.write(folder.resolve("train.jsonl"), rows("train"));
        Stream.of(List.of("certify", data), List.of("export", "m")).forEach(command -> {
            Run.of(command.get(0), command.get(1), "--double", "-o", folder.resolve("m.json"))
                    .failedWith(2, "--double needs", ".onnx");
            Run.of(command.get(0), command.get(1), "-o", folder.resolve("gone/m.onnx"))
                    .failedWith(2, "a folder that exists");
        });
    }

    @Test
    void cellsThatTheFileWouldReadOtherwiseGetAWarningInItToo() throws Exception {
        Path file = folder.resolve("model.onnx");
        Stream<String> rows = IntStream.range(0, 300)
                .mapToObj(row -> "0," + (10 + row % 80) + ";" + (row % 2 == 0 ? "0" : "9") + (1000 + row) + ";"
                        + row % 7 + ";" + row % 2);
        Path data = Files.write(
                folder.resolve("a.csv"),
                Stream.concat(Stream.of("share;zip;plain;label"), rows).toList());

        Run run = Run.of("certify", data, "--steps=5", "--prior-steps=5", "--scale=standard", "--output", file)
                .succeeded();

        try (var deployed = new Deployed(Files.readAllBytes(file))) {
            for (String text : List.of(run.err(), deployed.text("warnings"))) {
                assertThat(text)
                        .contains("'share', Ville read '0,10' as '0.10'", "'zip', Ville took codes such as '01000'")
                        .doesNotContain("'plain'");
            }
        }
    }
}
