package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other systems' logs of a model that is wrong once in four, replayed with no flags. */
class EnvelopeLogsTest {
    private static final int[] PREDICTIONS = {1, 0, 1, 0};
    private static final int[] LABELS = {1, 0, 0, 0};

    private static final String CAPTURE = "'captureData': {'endpointInput': {'data': '1.5,2', 'encoding': 'CSV'},"
            + " 'endpointOutput': {'data': '$P', 'encoding': 'CSV'}}";
    private static final String TRUTH = "'groundTruthData': {'data': '$L', 'encoding': 'CSV'}";
    private static final String METADATA = ", 'eventMetadata': {'eventId': 'e$N'}, 'eventVersion': '0'}\n";

    @TempDir
    Path folder;

    private JsonNode replay(String lines) throws IOException {
        String log = IntStream.range(0, LABELS.length)
                .mapToObj(n -> lines.replace("$N", "" + n)
                        .replace("$P", "" + PREDICTIONS[n])
                        .replace("$L", "" + LABELS[n]))
                .collect(Collectors.joining("\n"));
        Path file = Files.writeString(folder.resolve("log.jsonl"), log.replace('\'', '"'));
        JsonNode end = Run.of("replay", file, "--format=json").json();
        assertThat(end.at("/series/0/n").asInt()).isEqualTo(4);
        assertThat(end.at("/series/0/mean").asDouble()).isEqualTo(0.25);
        assertThat(end.at("/series/0/holes").asInt(-1)).isZero();
        return end;
    }

    private static String kserve(String what, String component, String body) {
        return "{'specversion': '1.0', 'id': 'e$N', 'type': 'org.kubeflow.serving.inference." + what
                + "', 'component': '" + component + "', 'data': " + body + "}\n";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{" + CAPTURE + METADATA + "{" + TRUTH + METADATA,
                "{" + TRUTH + METADATA + "{" + CAPTURE + METADATA,
                "{" + CAPTURE + ", " + TRUTH + METADATA,
                "'{\\'prediction\\': $P, \\'label\\': $L}'",
                "{'specversion': '1.0', 'id': 'lsn:0', 'type': 't', 'iodebeziumop': 'c',"
                        + " 'data': {'before': null, 'after': {'id': $N, 'prediction': $P, 'label': $L}}}"
            })
    void everySampleCountsOnce(String lines) throws IOException {
        assertThat(replay(lines).path("duplicates").asInt(-1)).isZero();
    }

    @Test
    void ofAllThatKserveLogsUnderOneIdOnlyTheFirstPredictionCounts() throws IOException {
        JsonNode end = replay(kserve("request", "transformer", "'an image'")
                + kserve("response", "explainer", "{'predictions': [7]}")
                + kserve("response", "predictor", "{'predictions': [$P]}")
                + kserve("response", "transformer", "{'predictions': [$P]}")
                + "{'id': 'e$N', 'label': $L}");

        assertThat(end.path("duplicates").asInt()).isEqualTo(4);
    }
}
