package dev.ville.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which a reference could lead to a later log being misread, or to a threshold that a bad model passes. */
class LaterLogTest {
    @TempDir
    Path folder;

    private Path table(String name, String header, IntFunction<String> row) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(Stream.of(header), IntStream.range(0, 2000).mapToObj(row))
                        .toList());
    }

    /** The prediction, and a label that it misses once in ten. */
    private static String healthy(int i) {
        return i % 2 + "," + (i % 10 == i / 10 % 2 ? 1 - i % 2 : i % 2);
    }

    private static String score(int i) {
        return (i % 2 == 0 ? "0.1" : "0.9") + ",";
    }

    private static Run gate(Path log, Path reference) {
        return Run.of("replay", log, "--reference", reference, "--gate");
    }

    @Test
    void whatWasServedCountsEvenWhereAProbabilityIsAtHand() throws IOException {
        Path reference = table("reference.csv", "probability,pred,label", i -> score(i) + healthy(i));

        gate(table("log.csv", "probability,pred,label", i -> score(i) + "0," + i % 2), reference)
                .failedWith(3, "breached");
        gate(table("other.csv", "probability,answer,label", i -> score(i) + "0," + i % 2), reference)
                .failedWith(2, "prediction seems to be 'pred', but the log has no such field");
    }

    @Test
    void aLogOfRecordsMayHaveAnotherUsualName() throws IOException {
        Path reference = table("reference.csv", "probability,y_pred,label", i -> score(i) + healthy(i));
        Path log = Files.write(
                folder.resolve("log.jsonl"),
                IntStream.range(0, 2000)
                        .mapToObj(
                                i -> "{\"probability\": " + score(i) + " \"prediction\": 0, \"label\": " + i % 2 + "}")
                        .toList());

        gate(log, reference).failedWith(3, "breached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prediction,is_churned,target", "prediction,churned,actual"})
    void aGuessedLabelIsNotSwappedForAnotherOrPreferredToAUsualOne(String header) throws IOException {
        Path reference = table("reference.csv", "prediction,churned", LaterLogTest::healthy);

        gate(table("log.csv", header, i -> healthy(i) + ",0"), reference)
                .failedWith(2, "label seems to be 'churned', but the log has");
    }

    @Test
    void anEmptyPlaceholderDoesNotRuleItsColumnOutAsTheLabel() throws IOException {
        Path labels = table("labels.csv", "id,churned,checked", i -> i + "," + i % 2 + ",1");

        Run.of("init", table("reference.csv", "id,prediction,churned", i -> i + "," + i % 2 + ","), "--labels", labels)
                .failedWith(2, "several could be it: 'churned', 'checked'");
    }

    @Test
    void hugeErrorsThatTheDerivedClipHidesAreADoubtAndNoImprovement() throws IOException {
        Path reference =
                table("reference.csv", "prediction,label", i -> (100.5 + i % 37 + i % 9) + "," + (100 + i % 37));
        Path log = table(
                "log.csv",
                "prediction,label",
                i -> (i % 100 == 0 ? 10_000 : 100.5 + i % 37 + i % 3) + "," + (100 + i % 37));

        Run run = gate(log, reference);
        run.failedWith(3, "doubtful");
        assertThat(run.out()).contains("The clip has cut", "against the reference: undecided");
    }

    @Test
    void smallCountsAreNotTakenForClassesUnasked() throws IOException {
        Run.of("init", table("days.csv", "prediction,label", i -> (i % 10 + (i % 7 == 0 ? 1 : 0)) + "," + i % 10))
                .failedWith(2, "--loss absolute");
    }

    @Test
    void aThresholdThatADeadModelWouldPassGetsAWarning() throws IOException {
        Path reference = table(
                "rare.csv",
                "prediction,label",
                i -> (i % 50 == 0 || i % 10 == 1 ? 1 : 0) + "," + (i % 50 == 0 ? 1 : 0));

        assertThat(Run.of("init", reference).succeeded().err())
                .contains("always gave the commonest label would err on about 2%", "--metric recall");
    }

    @ParameterizedTest
    @CsvSource({
        "app_version, 4.1, 4.10, app_version = 4.10",
        "country, '', NA, country = NA",
        "lifetime_value, 20000000, 90000000, lifetime_value = 90000000",
        "target, ios, web, target = web",
        "hour, 14, 3, hour = 3"
    })
    void aCauseIsNotMergedAwayOrLeftOutForItsName(String field, String usual, String bad, String condition)
            throws IOException {
        IntFunction<String> value = i -> i / 40 % 4 == 0 ? bad : usual;
        Path reference = table(
                "reference.csv",
                field.toUpperCase(Locale.ROOT) + ",prediction,label",
                i -> value.apply(i) + "," + healthy(i));
        Path log = table(
                "log.csv",
                field + ",prediction,label",
                i -> value.apply(i) + "," + (value.apply(i).equals(bad) ? "0," + i % 2 : healthy(i)));

        JsonNode found = Run.of("explain", log, "--reference", reference, "--label=label", "--from=1", "--format=json")
                .json();
        assertThat(found.at("/slices/0/condition").asText()).isEqualToIgnoringCase(condition);
        assertThat(found.get("shifts")).isEmpty();
    }
}
