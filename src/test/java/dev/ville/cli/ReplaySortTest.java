package dev.ville.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Jvm;
import dev.ville.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code --sort}, rows in any order give what they give in order of time. */
class ReplaySortTest {
    private static final String HEADER = "time,prediction,label";
    private static final int ROWS = 120;
    private static final long START = 1_770_000_000;

    @TempDir
    Path folder;

    /** A model that is mostly right, and then always wrong. */
    private static int label(int row) {
        return row >= ROWS / 2 || row % 7 == 0 ? 0 : 1;
    }

    private static List<String> rows(IntFunction<String> row) {
        return IntStream.range(0, ROWS).mapToObj(row).toList();
    }

    private static List<String> bySecond() {
        return rows(row -> (START + row) + ",1," + label(row));
    }

    private static List<String> reversed(List<String> rows) {
        var copy = new ArrayList<>(rows);
        Collections.reverse(copy);
        return copy;
    }

    private static List<String> shuffled(List<String> rows) {
        var copy = new ArrayList<>(rows);
        Collections.shuffle(copy, new Random(1));
        return copy;
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private Path file(String header, List<String> rows) throws IOException {
        return Files.write(Files.createTempFile(folder, "rows", ""), joined(List.of(header), rows));
    }

    private static Run replay(String format, Object... args) {
        return Run.of(Stream.concat(
                        Stream.of("replay", "--threshold=0.4", "--window=25", "--format=" + format), Stream.of(args))
                .toArray());
    }

    private static List<JsonNode> records(Object... args) {
        List<JsonNode> records = replay("jsonl", args).lines();
        assertThat(records).isNotEmpty();
        return records;
    }

    private void assertSorts(String header, List<String> inOrder, List<String> other) throws IOException {
        assertThat(records(file(header, other), "--sort")).isEqualTo(records(file(header, inOrder)));
    }

    @Test
    void aLogThatRunsNewestFirstOrIsShuffledEndsBreached() throws IOException {
        assertSorts(HEADER, bySecond(), reversed(bySecond()));
        assertSorts(HEADER, bySecond(), shuffled(bySecond()));

        JsonNode end =
                replay("json", file(HEADER, reversed(bySecond())), "--sort").json();
        assertThat(end.at("/series/0/verdict").asText()).isEqualTo("breached");
        assertThat(end.at("/series/0/n").asInt()).isEqualTo(ROWS);
    }

    @Test
    void rowsOfOneDayAreReversedOnlyWhereTheirFileRunsBackward() throws IOException {
        List<String> dates = rows(row -> LocalDate.of(2026, 3, 1).plusDays(row / 50) + ",1," + label(row));
        List<String> serials = rows(row -> (46_082 + row / 50) + ",1," + label(row));

        assertSorts(HEADER, dates, reversed(dates));
        assertSorts(HEADER, dates, dates);
        assertSorts(HEADER, dates, reversed(serials));
    }

    @Test
    void filesAreOrderedAsOneEvenWhereTheyMeetWithinADay() throws IOException {
        List<String> rows = rows(row -> LocalDate.of(2026, 3, 1).plusDays(row / 25) + ",1," + label(row));
        Path early = file(HEADER, reversed(rows.subList(0, 60)));
        Path late = file(HEADER, reversed(rows.subList(60, 100)));
        Path oneDay = file(HEADER, reversed(rows.subList(100, ROWS)));

        assertThat(records(early, oneDay, late, "--sort")).isEqualTo(records(file(HEADER, rows)));
        assertThat(records(file(HEADER, rows.subList(60, ROWS)), file(HEADER, rows.subList(0, 60)), "--sort"))
                .isEqualTo(records(file(HEADER, rows)));
    }

    @Test
    void theEarliestRowOfAnIdCountsAndEachMonitorKeepsItsOwnTime() throws IOException {
        List<String> repeats = rows(row -> row % 100 + "," + (START + row / 3) + ",1," + label(row));
        List<String> two = rows(row -> "m" + row % 2 + "," + (START + row % 2 * 5000L + row / 10) + ",1," + label(row));

        assertSorts("id," + HEADER, repeats, reversed(repeats));
        assertThat(records(file("monitor," + HEADER, reversed(two)), "--sort"))
                .containsExactlyInAnyOrderElementsOf(records(file("monitor," + HEADER, two)));
    }

    @Test
    void aRejectedRowIsAHoleAtItsTimeAndIsReportedByItsOwnLine() throws IOException {
        List<String> rows = rows(row -> (START + row) + (row < 10 || row > 116 ? ",NaN,1" : ",1,1"));
        Path backward = file(HEADER, reversed(rows));
        Run run = replay("json", backward, "--sort");

        assertThat(run.json()).isEqualTo(replay("json", file(HEADER, rows)).json());
        assertThat(run.json().at("/series/0/holes").asInt()).isEqualTo(3);
        assertThat(run.err()).startsWith("Rejected: " + backward + ", line 121:");
    }

    @Test
    void rowsWhoseTimeCannotBeReadStayInTheRecentRange() throws IOException {
        List<String> good = rows(row -> (START + row) + ",1,1");
        for (String broken : List.of("yesterday,1,0", "cut short")) {
            Path file = file(HEADER, joined(reversed(good), Collections.nCopies(20, broken)));
            JsonNode end = replay("json", file, "--sort").json();

            assertThat(end.at("/series/0/holes").asInt()).isEqualTo(20);
            assertThat(end.at("/series/0/verdict").asText()).isEqualTo("doubtful");
        }
    }

    @Test
    void aRowWithoutATimeStaysBesideItsNeighboursAndIsAHoleIfTheyAreShuffled() throws IOException {
        List<String> rows = rows(row -> (row % 10 == 0 || row == ROWS - 1 ? "" : START + row) + ",1," + label(row));

        assertSorts(HEADER, rows, rows);
        assertSorts(HEADER, rows, reversed(rows));
        assertThat(replay("json", file(HEADER, reversed(rows)), "--sort").err()).contains("13 rows without a time");

        Run run = replay("json", file(HEADER, shuffled(rows)), "--sort");
        assertThat(run.err()).contains("--sort cannot place it");
        assertThat(run.json().at("/series/0/holes").asInt()).isEqualTo(13);
    }

    @Test
    void aFileWithNoTimeIsRefusedWithTheCause() throws IOException {
        Path unnamed = file("", List.of("{\"created\": 1770000000, \"prediction\": 1, \"label\": 1}"));

        replay("json", unnamed, "--sort").failedWith(2, "--sort needs a time", "--time", "'created'");
        replay("json", unnamed, "--sort", "--time=create").failedWith(2, "the nearest field is 'created'");
        replay("json", file(HEADER, List.of(",1,1")), "--sort").failedWith(2, "the time is empty");
        replay("json", file(HEADER, List.of("01/02/2026,1,1")), "--sort").failedWith(2, "line 2", "--date-order");
    }

    @Test
    void labelsWithoutATimeCountInTheOrderOfTheirPredictions() throws IOException {
        List<String> predictions =
                rows(row -> "{\"id\": %d, \"time\": %d, \"prediction\": 1}".formatted(row, START + row));
        List<String> labels = rows(row -> "{\"id\": %d, \"label\": %d}".formatted(row, label(row)));
        List<String> mixed = IntStream.range(0, ROWS)
                .boxed()
                .flatMap(row -> Stream.of(predictions.get(row), labels.get(row)))
                .toList();
        List<Double> losses =
                IntStream.range(0, ROWS).mapToObj(row -> 1.0 - label(row)).toList();

        assertSorts("", mixed, reversed(mixed));
        for (Object[] files : new Object[][] {
            {"--sort", file("", shuffled(mixed))},
            {"--sort", file("", joined(predictions, reversed(labels)))},
            {"--sort", file("", reversed(predictions)), file("", shuffled(labels))},
            {"--sort", file("", reversed(predictions)), "--labels", file("", shuffled(labels))}
        }) {
            assertThat(records(files))
                    .map(record -> record.get("loss").asDouble())
                    .isEqualTo(losses);
        }
    }

    @Test
    void theEarliestLabelOfAnIdCounts() throws IOException {
        Path predictions = file("id,time,prediction", List.of("a,2026-03-01,1"));
        Path labels = file("id,time,label", List.of("a,2026-03-03,1", "a,2026-03-02,0"));

        JsonNode end = replay("json", predictions, "--labels", labels, "--sort").json();
        assertThat(end.at("/series/0/mean").asDouble()).isEqualTo(1);
        assertThat(end.get("corrections").asInt()).isEqualTo(1);
    }

    @Test
    void aBatchKeepsItsRowsInOrderAndAChangeStaysAChange() throws IOException {
        List<String> rows = rows(row -> "{\"id\": %d, \"time\": %d, \"prediction\": 1, \"label\": %d}"
                .formatted(row, START + row / 8, label(row)));
        List<String> batches = IntStream.range(0, ROWS / 4)
                .mapToObj(batch -> "{\"specversion\": \"1.0\", \"type\": \"scored\", \"source\": \"s\", \"id\": \"e"
                        + batch + "\", \"data\": " + rows.subList(4 * batch, 4 * batch + 4) + "}")
                .toList();
        assertSorts("", batches, reversed(batches));

        String update = "{\"op\": \"u\", \"before\": null, \"source\": {},"
                + " \"after\": {\"time\": 1770000001, \"prediction\": 1, \"label\": 1}}";
        assertThat(replay("json", file(update, rows), "--sort").succeeded().err())
                .contains("line 1: a changed row");
    }

    @Test
    void standardInputIsSortedToo() throws IOException {
        InputStream original = System.in;
        String text = String.join("\n", joined(List.of(HEADER), reversed(bySecond())));
        try {
            System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
            assertThat(records("-", "--sort")).isEqualTo(records(file(HEADER, bySecond())));
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void noTemporaryFileOutlivesAnErrorOrAStop() throws Exception {
        Path ambiguous = file(HEADER, List.of("2026-03-01,1,1", "01/02/2026,1,1"));
        try (var failing = new Jvm(folder, Jvm.SMALL, Main.class, "replay", ambiguous, "--sort")) {
            assertThat(failing.finish()).isEqualTo(2);
        }
        assertThat(folder).isDirectoryNotContaining("glob:**/ville-sort-*");

        Path good = file(HEADER, bySecond());
        try (var waiting = new Jvm(folder, Jvm.SMALL, Main.class, "replay", good, "-", "--sort")) {
            await().atMost(Jvm.PATIENCE).untilAsserted(() -> {
                try (Stream<Path> all = Files.walk(folder)) {
                    assertThat(all).anyMatch(path -> path.getParent().toString().contains("ville-sort-"));
                }
            });
            waiting.requireAlive();
        }
        assertThat(folder).isDirectoryNotContaining("glob:**/ville-sort-*");
    }
}
