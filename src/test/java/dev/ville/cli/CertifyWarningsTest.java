package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code certify} says where its bound could mislead, and how it reads groups. */
class CertifyWarningsTest {
    private static final double[] X = new Random(1).doubles(2000, -1, 1).toArray();

    @TempDir
    private Path folder;

    private Path write(String name, String header, int rows, IntFunction<String> line) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(header.lines(), IntStream.range(0, rows).mapToObj(line))
                        .toList());
    }

    /** A feature, and its sign as the label. */
    private static String easy(int row) {
        return X[row] + "," + (X[row] > 0 ? 1 : 0);
    }

    /** One label in 20 is wrong, so a bound is over 0.05, and 3 holes in 2,000 rows add under a tenth of it. */
    private static String noisy(int row) {
        return row % 20 == 10 ? X[row] + "," + (X[row] > 0 ? 0 : 1) : easy(row);
    }

    private static Run certify(Path file, String flags) {
        String all = "certify --steps 100 --draws 8 " + flags;
        return Run.of(Stream.concat(Stream.of(all.strip().split(" +", -1)), Stream.of(file))
                .toArray());
    }

    private static JsonNode json(Path file, String flags) {
        return certify(file, "--format json " + flags).json();
    }

    private static String text(Path file, String flags) {
        return certify(file, flags).succeeded().out().replaceAll("\\s+", " ");
    }

    private static String warnings(JsonNode result) {
        return result.get("warnings").valueStream().map(JsonNode::asText).collect(Collectors.joining(" "));
    }

    /** In order, rows 0 to 399 are the prior's, 400 to 799 are covered, and the rest are the test. */
    private Path amounts(int firstOutlier, int lastOutlier) throws IOException {
        return write("amounts.csv", "x,label", 1000, row -> {
            boolean outlier = row % 20 == 0 && row >= firstOutlier && row <= lastOutlier;
            return X[row] + "," + (X[row] + (outlier ? 200 : 0));
        });
    }

    @ParameterizedTest
    @CsvSource({
        "--max-loss 5, 5, 20",
        "--clip 5, 5, 0",
        "--clip 5 --max-loss 50, 5, 20",
        "--clip 4 --max-loss 500, 4, 0"
    })
    void aLossThatIsCutOffIsCalledClippedAndItsRowsAreCounted(String limit, int cut, int broken) throws IOException {
        Path file = amounts(0, 999);
        Path model = folder.resolve("model.json");
        String flags = "--loss absolute --keep-order --test-fraction 0.2 " + limit;

        Run run = certify(file, flags + " --format json -o " + model);

        JsonNode result = run.json();
        assertThat(result.get("message").asText()).contains("clipped at " + cut);
        assertThat(result.get("clipped_at").asDouble()).isEqualTo(cut);
        assertThat(result.at("/covered/clipped_rows").asInt()).isEqualTo(20);
        assertThat(result.at("/test/clipped_rows").asInt()).isEqualTo(10);
        assertThat(result.at("/covered/above_max_loss").asInt()).isEqualTo(broken);
        assertThat(result.at("/covered/unclipped_risk").asDouble()).isBetween(9.5, 11.0);
        assertThat(warnings(result)).contains("Clipping hides much");
        assertThat(warnings(result).contains("max-loss is broken")).isEqualTo(broken > 0);
        assertThat(Run.parse(Files.readString(model)).get("warnings")).isEqualTo(result.get("warnings"));
        assertThat(run.err()).contains("Warning: Clipping hides much");
        assertThat(text(file, flags))
                .contains("clipped at " + cut, "20 of 400 covered rows", "10 of 200 test rows", "Warning: Clipping");
    }

    @ParameterizedTest
    @CsvSource({
        "0,   399, --max-loss 5,  20 of the prior's rows",
        "800, 999, --max-loss 5,  10 of the test rows",
        "0,   399, --rms-limit 9, on the prior's rows",
        "800, 999, --rms-limit 9, on the test rows"
    })
    void aPromiseThatOnlyUncoveredRowsBreakGetsAWarning(int first, int last, String limit, String where)
            throws IOException {
        String flags = "--loss absolute --keep-order --test-fraction 0.2 " + limit;

        assertThat(warnings(json(amounts(first, last), flags))).contains("is broken", where);
        assertThat(json(amounts(0, -1), flags).get("warnings")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"--loss log, 0", "--loss log --max-loss 50, 3"})
    void aClassThatTheModelLacksCountsAsClipped(String loss, int broken) throws IOException {
        Path file = write("a.csv", "x,label", 1000, row -> row < 997 ? easy(row) : "0.5,new");

        JsonNode result = json(file, loss + " --keep-order --test-fraction 0.2");

        assertThat(result.get("message").asText()).contains("clipped at");
        assertThat(result.at("/test/clipped_rows").asInt()).isEqualTo(3);
        assertThat(result.at("/test/above_max_loss").asInt()).isEqualTo(broken);
    }

    @Test
    void testRowsFromAnotherSourceRefuteTheBound() throws IOException {
        Path file =
                write("a.csv", "x,label", 2000, row -> row < 1700 ? easy(row) : X[row] + "," + (X[row] > 0 ? 0 : 1));

        JsonNode result = json(file, "--keep-order --test-fraction 0.5");

        assertThat(result.get("refuted").asBoolean()).isTrue();
        assertThat(result.get("test_lower").asDouble())
                .isStrictlyBetween(
                        result.get("bound").asDouble(), result.get("test_risk").asDouble());
        assertThat(text(file, "--keep-order --test-fraction 0.5")).contains("Warning: The test rows refute");
        assertThat(json(file, "--test-fraction 0.5").get("warnings")).isEmpty();
    }

    @Test
    void mushroomsInTheirOwnOrderRefuteTheirBound() {
        Path file = Path.of(PublicData.file("paper/mushrooms.csv.gz"));

        JsonNode result = Run.of("certify", file, "--keep-order", "--test-fraction=0.5", "--format=json")
                .json();

        assertThat(warnings(result)).contains("refute");
    }

    @Test
    void copiesGetAWarningEvenBesideAnIndexAndFewValuesOnlyARemark() throws IOException {
        IntFunction<String> copy = row -> X[100 + row % 50] + "," + easy(row % 50);
        JsonNode copies = json(write("a.csv", "w,x,label", 1000, copy), "");
        JsonNode indexed = json(write("b.csv", "n,w,x,label", 1000, row -> row + "," + copy.apply(row)), "");
        JsonNode discrete = json(
                write(
                        "c.csv",
                        "a,b,label",
                        1000,
                        row -> Math.round(X[row]) + "," + Math.round(X[row + 1000]) + "," + (X[row] > 0.5)),
                "");

        assertThat(copies.get("repeated").asInt()).isEqualTo(950);
        assertThat(warnings(copies)).contains("950 repeat", "the bound stands", "--group");
        assertThat(warnings(indexed)).contains("950 repeat", "but 'n'");
        assertThat(discrete.get("warnings")).isEmpty();
        assertThat(discrete.get("remarks").toString()).contains("chance can explain", "the bound stands", "--group");
    }

    @ParameterizedTest
    @CsvSource({"1, false", "400, true"})
    void rowsThatAreLeftOutAreCountedAndManyGetAWarning(int each, boolean warned) throws IOException {
        Path file = write("a.csv", "id,time,x,label", 2000, row -> {
            int kind = row < 2000 - 4 * each ? -1 : row % 4;
            return switch (kind) {
                case 0 -> row + ",,0.5,NaN";
                case 1 -> row + ",soon," + easy(row);
                case 2 -> "0,," + easy(row);
                case 3 -> "0,," + easy(0);
                default -> row + ",," + noisy(row);
            };
        });

        JsonNode result = json(file, "");

        JsonNode left = result.get("left_out");
        assertThat(left.get("unlabelled").asInt()).isEqualTo(each);
        assertThat(left.at("/rejected/invalid_value").asInt()).isEqualTo(each);
        assertThat(left.get("repeated_id").asInt()).isEqualTo(2 * each);
        assertThat(left.get("conflicting_id").asInt()).isEqualTo(each);
        assertThat(left.get("share").asDouble()).isEqualTo(3.0 * each / (2000 - each));
        assertThat(warnings(result).contains("of the training data")).isEqualTo(warned);
        assertThat(text(file, "")).contains("left out " + each + " without a label");
        Path clean = write("b.csv", "x,label", 2000, CertifyWarningsTest::noisy);
        JsonNode tested = json(clean, "--test " + file);
        assertThat(tested.get("test_left_out")).isEqualTo(left);
        assertThat(warnings(tested).contains("of the test data")).isEqualTo(warned);
    }

    @Test
    void labelsThatAreLaterContradictedAreCounted() throws IOException {
        Path rows = write("a.csv", "id,x", 500, row -> row + "," + X[row]);
        Path labels = write("b.csv", "id,label", 700, row -> row % 500 + "," + (X[row % 500] > 0 == row < 500));

        JsonNode result = json(rows, "--labels " + labels);

        assertThat(result.at("/left_out/relabelled").asInt()).isEqualTo(200);
        assertThat(warnings(result)).contains("40% of the training data", "different label");
    }

    @Test
    void aSecondSpellingOfThePositiveClassGetsAWarningUnderCosts() throws IOException {
        Path file = write(
                "a.csv", "x,label", 300, row -> X[row] + "," + (X[row] < 0 ? "no" : row % 5 == 0 ? "yes" : "Yes"));

        assertThat(warnings(json(file, "--costs 20,1 --positive-class yes")))
                .contains("'Yes' is not the positive class");
    }

    @Test
    void rowsOfAClassThatThePriorNeverSawAreCountedAndNotBlamedOnAClip() throws IOException {
        Path file = write("a.csv", "x,label", 300, row -> row < 250 ? easy(row) : X[row] + ",2");

        assertThat(text(file, "--prior-fraction 0.5 --keep-order"))
                .contains("covered rows, 50 have a class")
                .doesNotContain("Clipping");
    }

    @Test
    void aBoundThatGuessingMatchesGetsARemark() throws IOException {
        Path file = write("a.csv", "x,label", 1000, row -> X[row] + "," + (row % 50 == 0));

        assertThat(text(file, "")).contains("same answer, has a loss of 0.02 on");
    }

    @Test
    void aColumnWhoseNumbersAreMostlyMisspelledGetsARemark() throws IOException {
        Path file = write("a.csv", "w,x,label", 300, row -> (row % 3 == 0 ? "2.5," : "2.5kg,") + easy(row));

        assertThat(certify(file, "").succeeded().err()).contains("'w' holds numbers", "200 such cells");
    }

    private Path visits(String name, int first) throws IOException {
        return write(name, "Visit Id,x,label", 1000, row -> first + row / 10 + "," + easy(first + row));
    }

    @Test
    void theGroupIsFoundInEveryShapeAndIsNoFeature() throws IOException {
        Path model = folder.resolve("model.json");
        String flags = " --test-fraction 0.2 --prior-fraction 0.25";
        JsonNode expected = json(visits("a.csv", 0), "--group visit_id -o " + model + flags);

        assertThat(Stream.of("prior_n", "n", "test_n")
                        .map(name -> expected.get(name).asInt()))
                .containsExactly(20, 60, 20);
        assertThat(expected.at("/covered/rows").asInt()).isEqualTo(600);
        assertThat(expected.get("message").asText()).contains("60 covered groups", "each group has the same weight");
        assertThat(Run.parse(Files.readString(model)).get("model").toString()).doesNotContain("Visit");
        String[][] shapes = {
            {"v", "\"features\": {\"v\": %d, \"x\": %s}"},
            {"/features/v", "\"features\": {\"v\": %d.0, \"x\": %s}"},
            {"user.v", "\"user\": {\"v\": %d}, \"x\": %s"},
            {"/user/v", "\"user\": {\"v\": \"u%d\"}, \"x\": %s"},
            {"id", "\"id\": %d, \"x\": %s"}
        };
        for (String[] shape : shapes) {
            Path file = write(
                    "a.jsonl",
                    "",
                    1000,
                    row -> "{" + shape[1].formatted(row / 10, X[row]) + ", \"label\": " + (X[row] > 0) + "}");
            JsonNode result = json(file, "--group " + shape[0] + flags);
            assertThat(result.get("bound")).as(shape[0]).isEqualTo(expected.get("bound"));
            assertThat(result.get("test")).as(shape[0]).isEqualTo(expected.get("test"));
        }
    }

    @Test
    void keptInOrderAGroupGoesWhereItsFirstRowIs() throws IOException {
        // The groups 80 to 99 start last, and have 5 rows where the others have 10.
        Path mixed = write("a.csv", "v,x,label", 900, row -> (row < 500 ? row % 100 : row % 80) + "," + easy(row));

        JsonNode result = json(mixed, "--group v --keep-order --test-fraction 0.2");

        assertThat(result.at("/test/rows").asInt()).isEqualTo(100);
        assertThat(result.get("remarks").toString()).contains("by its first row");
        assertThat(json(visits("b.csv", 0), "--group visit_id --keep-order").get("remarks"))
                .isEmpty();
    }

    @Test
    void aTestFileMustHoldOtherGroups() throws IOException {
        Path file = visits("a.csv", 0);
        String flags = "--group visit_id --test ";

        assertThat(json(file, flags + visits("b.csv", 100)).get("test_n").asInt())
                .isEqualTo(100);
        certify(file, flags + visits("c.csv", 97)).failedWith(2, "c.csv shares 3 groups", "'97'");
        certify(file, flags + write("d.csv", "x,label", 9, CertifyWarningsTest::easy))
                .failedWith(2, "d.csv has no column 'visit_id'");
    }

    @Test
    void groupsThatAreLostWeighAsMuchAsThoseThatAreKept() throws IOException {
        Path file = write("a.csv", "v,x,label", 2000, row -> {
            return row < 1950 ? row % 150 + "," + easy(row) : row < 1975 ? "," + easy(row) : row + ",0.5,";
        });

        Run run = certify(file, "--group v --format json");

        assertThat(run.err()).contains("line 1952: the row has no value for 'v'");
        assertThat(run.json().at("/left_out/rejected/missing_field").asInt()).isEqualTo(25);
        assertThat(warnings(run.json())).contains("25% of the training data");
    }

    @Test
    void aGroupThatCannotBeUsedGetsAClearMessage() throws IOException {
        Path file = visits("a.csv", 0);

        certify(file, "--group vist_id").failedWith(2, "no column 'vist_id' for --group", "Did you mean 'Visit Id'");
        certify(file, "--group=").failedWith(2, "--group needs the name of a field");
        certify(file, "--group label").failedWith(2, "too few groups: 2 values of 'label'", "at least 10");
        certify(write("b.jsonl", "", 30, row -> "{\"visit\": 1, \"x\": 1, \"label\": 1}"), "--group vist")
                .failedWith(2, "has a value for 'vist'", "'visit'");
        certify(write("c.svm", "", 30, row -> "1 1:2"), "--group 1").failedWith(2, "named fields", "LIBSVM");
    }
}
