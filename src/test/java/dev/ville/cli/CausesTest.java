package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages name the real cause. In these files a slash between spaces ends a line. */
class CausesTest {
    @TempDir
    Path folder;

    private Path file(String contents) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "rows", ""),
                contents.replace(" / ", "\n").replace('\'', '"'));
    }

    private static List<String> warnings(Object... args) {
        return Run.of(Stream.concat(Stream.of("replay", "--format=json"), Stream.of(args))
                        .toArray())
                .json()
                .get("warnings")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            prediction,label                                            |                  | a header, 'prediction', 'label', and nothing below
            {'op': 'd', 'before': {'id': 1}, 'after': null, 'source': {}} |                | only 1 record with no sample
            {'op': 'r', 'before': null, 'source': {}, 'after': {'loss': 1}} |              | a snapshot's rows count only if they have an id
            {'specversion': '1.0', 'id': 'a', 'source': 's', 'type': 'org.kubeflow.serving.inference.request', 'data': {'instances': [[1]]}} | | none of its responses
            1,1 / 0,1                                                   |                  | header
            id,label / 1,1 / 2,0                                        |                  | there are labels, but no row has a prediction
            prediction,label / 1, / 0,                                  |                  | The field with the label is empty
            prediction,label / 1, / 0, / 1                              |                  | Apart from those, no row has a label
            prediction,paid / 1, / 0,                                   | --label=paid     | The field 'paid' is empty
            {'prediction': 1, 'out': {'paid': 1}}                       | --label=paid     | the nearest field is '/out/paid'
            {'answer': 1, 'label': 1}                                   | --prediction=answr | the nearest is 'answer'
            pred,score,y / 1,0.9,1                                      |                  | --prediction 'pred' --probability 'score' --label 'y'
            {'model': {'predLabel': 1}, 'groundTruth': 1}               |                  | --prediction '/model/predLabel' --label 'groundTruth'
            """)
    void aReplayThatMeasuresNothingSaysWhy(String rows, String flag, String cause) throws IOException {
        Run run = flag == null ? Run.of("replay", file(rows)) : Run.of("replay", file(rows), flag);

        run.failedWith(2, cause);
        assertThat(run.err().substring(run.err().indexOf("ville: ")))
                .doesNotContain("has no rows", "with " + (flag == null ? "no flag" : flag.replaceAll("=.*", ".")));
    }

    @Test
    void withFilesOfLabelsItSaysWhichSideIsEmpty() throws IOException {
        Path predictions = file("id,prediction / 1,1");

        Run.of("replay", file("id,prediction"), "--labels", file("id,label / 1,1"))
                .failedWith(2, "no row of predictions");
        Run.of("replay", predictions, "--labels", file("id,label")).failedWith(2, "the files of --labels hold none");
        Run.of("replay", predictions, "--labels", file("id,label / 1,")).failedWith(2, "every label is empty");
    }

    @Test
    void aNamedFieldThatNoRowHasIsWarnedOfThoughRowsWereMeasured() throws IOException {
        Path rows = file("{'at': '2026-03-01', 'meta': {'order': 1}, 'loss': 1} / {'meta': {'order': 2}, 'loss': 0}");

        assertThat(warnings(rows, "--time=att", "--id=order"))
                .hasSize(2)
                .anyMatch(warning -> warning.contains("'att' for the time; the nearest is 'at'"))
                .anyMatch(warning -> warning.contains("'order' for the id; the nearest is '/meta/order'"));
        assertThat(Run.of("check", rows, "--time=att").succeeded().out()).contains("the nearest is 'at'");
    }

    @Test
    void aFieldThatOnlySomeRowsOrOneFileHasIsNoCauseForAWarning() throws IOException {
        Path rare = file("{'meta': {'x': 1}, 'loss': 1} / ".repeat(300) + "{'meta': {'order': 2}, 'loss': 0}");

        assertThat(warnings(rare, "--id=/meta/order")).noneMatch(warning -> warning.contains("no field"));
        assertThat(warnings(file("{'id': 1, 'p': 1}"), file("{'id': 1, 't': 1}"), "--prediction=p", "--label=t"))
                .isEmpty();
    }

    @Test
    void checkSuggestsFlagsAndSaysWhatAFileHoldsInPlaceOfRows() throws IOException {
        assertThat(Run.of("check", file("pred,truth / 1,1")).out()).contains("--prediction 'pred' --label 'truth'");
        assertThat(Run.of("check", file("prediction,label")).out()).contains("nothing below it");
    }
}
