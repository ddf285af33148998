package dev.ville.kafka.stream;

import static dev.ville.JsonAssertions.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.OutputReader;
import dev.ville.codec.RevisionFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.kafka.client.Topics;
import dev.ville.state.Section;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What format 2 stored opens in every later build, and goes on as it would have. {@link FormatTwoRecorder} made the file. */
class FormatTwoTest {
    private final FormatTwo fixture = FormatTwo.read();

    FormatTwoTest() throws IOException {}

    @Test
    void aPartitionGoesOnFromItsStoresAndSaysWhatItSaidWithoutARestart() {
        // As text, so that whole numbers have the types that they were read with.
        assertHolds(
                "said",
                Run.parse(fixture.open().goOn(fixture.sequel()).toString()),
                Run.parse(fixture.said().toString()));
    }

    @Test
    void noSectionHasChangedItsTag() {
        assertThat(fixture.tags())
                .isNotEmpty()
                .allSatisfy((name, tag) ->
                        assertThat(FormatTwo.tag(Section.valueOf(name))).isEqualTo(tag));
    }

    @Test
    void envelopesAreWrittenAsTheyWere() {
        assertThat(fixture.sequel())
                .allSatisfy(event ->
                        assertThat(Envelope.read(event.envelope()).write()).isEqualTo(event.envelope()));
    }

    @Test
    void controlRecordsAreStillRead() {
        var part = (RevisionFormat.Part) RevisionFormat.read(fixture.control().get(0));
        assertThat(part.note()).isEqualTo(FormatTwoRecorder.NOTE);
        assertThat(RevisionFormat.revision(part.revision(), part.text()).deleted())
                .containsKeys("gone", "reborn");
        assertThat(RevisionFormat.read(fixture.control().get(1))).isEqualTo(new RevisionFormat.Adopted(2, 0, 1));
        assertThat(ControlFormat.resetReason(fixture.control().get(2))).hasValue("a new model");
    }

    @Test
    void publishedRecordsAreStillRead() {
        Topics topics = FrozenPartition.TOPICS;
        assertReadAsWritten(topics.bounds(), bytes -> OutputFormat.bound(OutputReader.bound(bytes)));
        assertReadAsWritten(topics.alerts(), bytes -> OutputFormat.alert(OutputReader.alert(bytes)));
        assertThat(fixture.published().get(topics.status()))
                .isNotEmpty()
                .allSatisfy(status -> assertThat(
                                OutputReader.bound(status.toString().getBytes(UTF_8))
                                        .series()
                                        .n())
                        .isEqualTo(status.get("n").asLong()));
        assertThat(fixture.published().get(topics.training()))
                .map(item -> TrainingFormat.read(item.toString().getBytes(UTF_8)))
                .hasAtLeastOneElementOfType(TrainingFormat.JobItem.class)
                .hasAtLeastOneElementOfType(TrainingFormat.SampleItem.class);
    }

    private void assertReadAsWritten(String topic, UnaryOperator<byte[]> readAndWrite) {
        assertThat(fixture.published().get(topic)).isNotEmpty().allSatisfy(record -> {
            JsonNode again =
                    OutputFormat.parse(readAndWrite.apply(record.toString().getBytes(UTF_8)));
            for (String field : List.of("monitor", "epoch", "n", "recent_lower", "recent_upper")) {
                assertThat(again.get(field)).as(field).isEqualTo(record.get(field));
            }
        });
    }
}
