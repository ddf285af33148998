package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.input.row.JsonRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small logs as people really write them. Each gives its right result, or else a message that names the cause. */
class CasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            newest_first.csv --sort | 120 | 0.5
            score_as_prediction.csv --probability prediction | 8 | 0.25
            none_label.csv --null-values None | 4 | 0.25
            multilabel.csv --lists set | 4 | 0.25
            onehot_pred.jsonl --labels onehot_labels.jsonl --lists one-hot | 4 | 0.25
            one_element.csv | 4 | 0.25
            numpy_vector.csv | 4 | 0.25
            pg_bool.csv | 4 | 0.25
            hash_in_id.jsonl | 4 | 0.25
            odd_first_features.jsonl | 4 | 0.25
            key_predictions.jsonl --labels key_plain_labels.jsonl --labels-id @key | 4 | 0.25
            key_predictions.jsonl --labels key_quoted_labels.jsonl --labels-id @key | 4 | 0.25
            kserve_own_label.jsonl | 4 | 0.25
            kserve_own_label.jsonl --label label | 4 | 0.25
            kserve_logits.jsonl | 4 | 0.25
            kserve_sigmoid.jsonl --labels kserve_labels.jsonl | 4 | 0.25
            two_sources.jsonl | 4 | 0.25
            debezium_cloudevents.jsonl | 4 | 0.25
            sm_capture_b64.jsonl --labels sm_truth.jsonl | 4 | 0.25
            sm_capture.jsonl --labels sm_truth.jsonl | 4 | 0.25
            spark_vector.parquet | 4 | 0.25
            parts | 4 | 0.25
            double_encoded.jsonl | 4 | 0.25
            pandas_default.json | 4 | 0.25
            log.csv.zip | 4 | 0.25
            log.xlsx | 4 | 0.25
            """)
    void theResultIsRightAndNothingIsWarnedOf(String arguments, long n, double mean) throws IOException {
        JsonNode result = JsonRow.MAPPER.readTree(
                replay(arguments + " --strict --format=json").succeeded().out());
        assertThat(result.at("/series/0/n").asLong()).isEqualTo(n);
        assertThat(result.at("/series/0/mean").asDouble()).isCloseTo(mean, within(1e-9));
        assertThat(result.path("warnings")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            newest_first.csv --threshold 0.4 --window 25 | Give --sort
            score_as_prediction.csv | Name that field with --probability
            classes_from_one.jsonl | name an array's places with --classes
            labels_1_2.csv | counts the classes from 0
            confidence.csv --loss brier | --probability-is confidence
            none_label.csv | --null-values None
            multilabel.csv | --lists set
            logits.jsonl --loss log | --probability-is logit
            onehot_pred.jsonl --labels onehot_labels.jsonl | --lists one-hot
            dbz_noschema.jsonl --loss absolute | decimal.format=NUMERIC
            no_header.csv | no header
            kserve_sigmoid.jsonl | responses hold no label
            double_encoded.jsonl --prediction predicton | there is no field 'predicton' for the prediction; the nearest is 'prediction'
            key_predictions.jsonl --labels kserve_labels.jsonl | has the id 'a4', and a label without a prediction 'r1', row 3
            """)
    void theMessageNamesTheCause(String arguments, String message) {
        assertThat(replay(arguments + " --format=json").err())
                .contains(message)
                .doesNotContain("name its field with --prediction");
    }

    @Test
    void aLogWhoseLabelsStopOrWhoseIdsJoinInPartIsWarnedOf(@TempDir Path folder) throws IOException {
        Path renamed = Files.writeString(
                folder.resolve("a.jsonl"),
                "{\"prediction\": 1, \"label\": 1}\n".repeat(40) + "{\"prediction\": 1, \"truth\": 0}\n".repeat(20));
        assertThat(Run.of("replay", renamed, "--format=json").err()).contains("The last 20 predictions have no label");

        Path predictions = Files.write(
                folder.resolve("p.jsonl"),
                IntStream.range(0, 60)
                        .mapToObj(id -> "{\"id\": \"" + (id % 3 == 0 ? "0" : "") + id + "\", \"prediction\": 1}")
                        .toList());
        Path labels = Files.write(
                folder.resolve("l.jsonl"),
                IntStream.range(0, 60)
                        .mapToObj(id -> "{\"id\": " + id + ", \"label\": 1}")
                        .toList());
        assertThat(Run.of("replay", predictions, "--labels", labels, "--format=json")
                        .err())
                .contains("no partner: 20 and 20", "'057'");
    }

    private static Run replay(String arguments) {
        return Run.of(Stream.of(("replay " + arguments).split(" "))
                .map(word ->
                        Files.exists(CASES.resolve(word)) ? CASES.resolve(word).toString() : word)
                .toArray());
    }
}
