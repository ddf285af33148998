package dev.ville.input.file;

import static dev.ville.input.file.Saved.file;
import static dev.ville.input.file.Saved.folder;
import static dev.ville.input.file.Saved.given;
import static dev.ville.input.file.Saved.losses;
import static dev.ville.input.file.Saved.packed;
import static dev.ville.input.file.Saved.replay;
import static dev.ville.input.file.Saved.texts;
import static dev.ville.input.file.Saved.zip;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldersTest {
    @TempDir
    Path root;

    private static String loss(int value) {
        return "loss\n" + value + "\n";
    }

    @Test
    void partsAreReadInNaturalOrderWhateverTheirFormat() throws IOException {
        folder(
                root,
                "day=10/part-0.csv",
                loss(4),
                "day=2/part-10.csv.gz",
                packed(GZIPOutputStream::new, loss(3)),
                "day=2/part-2.jsonl",
                "{\"loss\":2}",
                "day=1/a.zip",
                zip("b.csv", loss(1)),
                "day=3/empty.csv",
                "");
        assertThat(losses(given(root, "--strict"))).containsExactly(1.0, 2.0, 3.0, 4.0);
    }

    @Test
    void aPathsKeysAreColumnsOfTablesAndOfEnvelopes() throws IOException {
        folder(
                root,
                "monitor=a%2Fb+%C3%A9 5%/time=2026-03-01 12%3A00%3A00/p.csv",
                loss(1),
                "monitor=c/time=2026-03-02/p.jsonl",
                "{\"loss\":2}\n[{\"loss\":3}]",
                "monitor=__HIVE_DEFAULT_PARTITION__/time=2026-03-03/p.csv",
                loss(4));
        Run run = given(root, "--strict");
        assertThat(texts(run, "monitor")).containsExactly("default", "a/b+é 5%", "c", "c");
        assertThat(texts(run, "time").get(1)).isEqualTo("2026-03-01T12:00:00Z");
    }

    @Test
    void aRowsOwnValueWinsOverItsPathsWithANote() throws IOException {
        Run run = given(folder(root, "monitor=a/p.csv", "monitor,loss\na,1\n,2\nb,3\n"));
        assertThat(texts(run, "monitor")).containsExactly("a", "a", "b");
        assertThat(run.err()).contains("monitor=a/p.csv: 'monitor' is 'b' in a row, and 'a' in the path");
    }

    @Test
    void markersArePassedOverInSilenceAndWhateverCouldHoldRowsWithANote() throws IOException {
        folder(
                root,
                "p.csv",
                loss(1),
                "_SUCCESS",
                "{}",
                ".p.csv.crc",
                "crc\0",
                "_committed_1",
                "{}",
                "~$p.xlsx",
                "x",
                "__MACOSX/._p.csv",
                "x",
                "_day=1/p.csv",
                loss(2));
        assertThat(given(root, "--strict").succeeded().err()).doesNotContain("passed over");
        Run run = given(folder(root, "_temporary/0/p.csv", loss(9), "_old.csv", loss(9), "README.md", "# Logs"));
        assertThat(losses(run)).containsExactly(2.0, 1.0);
        assertThat(run.err()).contains("'_old.csv', '_temporary'", "'README.md'");
    }

    @Test
    void filesThatDatabricksDidNotCommitOrRemovedAreNoRows() throws IOException {
        Run run = given(folder(
                root,
                "part-0-tid-1-a.csv",
                loss(1),
                "_started_1",
                "",
                "part-0-tid-2-a.csv",
                loss(2),
                "_started_2",
                "",
                "_committed_2",
                "{\"removed\":[]}",
                "part-0-tid-3-a.csv",
                loss(3),
                "_started_3",
                "",
                "_committed_3",
                "{\"added\":[\"part-0-tid-3-a.csv\"],\"removed\":[\"part-0-tid-2-a.csv\"]}"));
        assertThat(losses(run)).containsExactly(3.0);
        assertThat(run.err()).contains("'part-0-tid-1-a.csv', 'part-0-tid-2-a.csv'");
    }

    @ParameterizedTest
    @CsvSource({"_delta_log/0.json, Delta Lake", ".hoodie/hoodie.properties, Hudi", "metadata/v1.metadata.json, Iceberg"
    })
    void aTableWhoseLogSaysWhichFilesCountIsRefused(String log, String format) throws IOException {
        Path table = folder(root.resolve("table"), log, "{}", "data/day=1/p.csv", loss(1));
        given(table).failedWith(2, format, "deleted");
        given(table.resolve("data/day=1")).failedWith(2, format);
        given(file(root, zip("t/" + log, "{}", "t/p.csv", loss(1)))).failedWith(2, format);
    }

    @Test
    void linksAreFollowedAndNoFileCountsTwice() throws IOException {
        Path logs = folder(root.resolve("logs"), "monitor=b/p.csv", loss(1));
        Files.createSymbolicLink(logs.resolve("latest"), logs.resolve("monitor=b"));
        Files.createSymbolicLink(logs.resolve("monitor=b/loop"), root);
        Files.createSymbolicLink(logs.resolve("monitor=c"), folder(root.resolve("far"), "p.csv", loss(2)));
        Run run = given(logs);
        assertThat(texts(run, "monitor")).containsExactly("b", "c");
        assertThat(run.err()).contains("'latest'", "'monitor=b/loop'");
        Files.createSymbolicLink(logs.resolve("gone.csv"), root.resolve("absent"));
        given(logs).failedWith(2, "gone.csv", "broken link");
    }

    @Test
    void aPartWithNoHeaderTakesTheFirstPartsIfItFits() throws IOException {
        Run run = replay(folder(root, "xab", "prediction;label\n1;0\n", "xac", "2;0\n3;0\n"), "--strict");
        assertThat(losses(run)).containsExactly(1.0, 2.0, 3.0);
        assertThat(run.err()).contains("xac: it has no header");
        replay(folder(root, "xad", "4;0;1\n")).failedWith(2, "xad", "no header");
        replay(folder(root, "xaa", "5;0\n")).failedWith(2, "xaa", "no header");
    }

    @Test
    void aSpellingThatALaterPartProvesHoldsForAnEarlierOne() throws IOException {
        folder(
                root,
                "1.csv",
                "time;loss\n01/02/2026;1,250\n",
                "2.csv",
                "time;loss\n02/02/2026;1.250\n",
                "3.csv",
                "time;loss\n13/02/2026;0,5\n");
        Run run = given(root, "--strict");
        assertThat(losses(run)).containsExactly(1.25, 1250.0, 0.5);
        assertThat(texts(run, "time").get(0)).startsWith("2026-02-01");
        given(folder(root, "4.csv", "time;loss\n02/14/2026;0,5\n")).failedWith(2, "--date-order");
    }

    @Test
    void aPartWhoseLabelsHaveAnotherNameStopsTheCommand() throws IOException {
        folder(root, "1.csv", "prediction,label\n1,1\n", "2.csv", "y_true,prediction,age\n1,3,40\n");
        assertThat(replay(root).succeeded().err()).contains("2.csv: its columns differ", "'age'");
        replay(folder(root, "3.csv", "prediction,truth\n1,0\n")).failedWith(2, "3.csv", "not parts of one table");
    }

    @Test
    void aRejectedRowIsToldByItsFileAndLine() throws IOException {
        folder(root, "day=1/p.csv", loss(1), "day=2/p.csv", "loss\nx\n");
        given(root, "--strict").failedWith(2, "day=2/p.csv, line 2");
    }

    @Test
    void aPartThatBeginsWithLongPaddingIsNotTakenForEmpty() throws IOException {
        given(folder(root, "1.csv", loss(1), "2.log", "\0".repeat(5000) + "{\"loss\":2}"))
                .failedWith(2, "2.log");
    }

    @Test
    void labelsMayComeInAFolderToo() throws IOException {
        folder(
                root,
                "p/2026/03/01/09/a.jsonl",
                "{\"id\":1,\"prediction\":5}",
                "p/2026/03/01/10/a.jsonl",
                "{\"id\":2,\"prediction\":5}",
                "l/label=1/a.csv",
                "id\n2\n",
                "l/label=3/a.csv",
                "id\n1\n");
        assertThat(losses(replay(root.resolve("p"), "--labels=" + root.resolve("l"), "--strict")))
                .containsExactly(2.0, 4.0);
    }

    @Test
    void certifyGivesOneBoundForAFileAFolderAndAnArchive() throws IOException {
        List<String> rows = IntStream.range(0, 60)
                .mapToObj(i -> (i % 2 == 0 ? -1 : 1) * (1 + i / 8.0) + "," + i % 7 + "," + i % 2 + "\n")
                .toList();
        String whole = "a,b,label\n" + String.join("", rows);
        Object[] parts = {
            "2.csv",
            "a,b,label\n" + String.join("", rows.subList(0, 20)),
            "10.csv",
            "a,b,label\n" + String.join("", rows.subList(20, 60))
        };
        folder(
                root,
                "whole",
                whole,
                "zipped",
                zip(parts),
                "zstd",
                packed(ZstdCompressorOutputStream::new, whole),
                "brackets",
                whole.replaceAll("-([\\d.]+)", "($1)"),
                "trailing",
                whole.replaceAll("-([\\d.]+)", "$1-"));
        folder(root.resolve("parts"), parts);
        List<JsonNode> results = Stream.of("whole", "parts", "zipped", "zstd", "brackets", "trailing")
                .map(name -> Run.of("certify", root.resolve(name), "--steps=20", "--format=json")
                        .json())
                .toList();
        assertThat(results).allSatisfy(result -> {
            assertThat(result.get("n").asInt()).isEqualTo(60);
            assertThat(result.get("bound")).isEqualTo(results.get(0).get("bound"));
        });
    }
}
