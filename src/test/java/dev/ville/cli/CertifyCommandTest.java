package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import dev.ville.Simulation;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertifyCommandTest {
    /** Two features from 0 to 3, and whether the first is the larger. */
    private static final List<int[]> ROWS = new Random(1)
            .ints(600, 0, 16)
            .mapToObj(cell -> new int[] {cell / 4, cell % 4, cell / 4 > cell % 4 ? 1 : 0})
            .toList();

    @TempDir
    private Path folder;

    private Path write(String name, String header, Function<int[], String> line) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(header.lines(), ROWS.stream().map(line)).toList());
    }

    private Path table() throws IOException {
        return write("rows.csv", "0,1,label", row -> row[0] + "," + row[1] + "," + row[2]);
    }

    private Path idx(String name, int dimensions, int rows) throws IOException {
        Path path = folder.resolve(name);
        try (var out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(path)))) {
            out.writeInt(0x0800 + dimensions);
            for (int size : Arrays.copyOf(new int[] {ROWS.size(), 1, 2}, dimensions)) {
                out.writeInt(size);
            }
            for (int[] row : ROWS.subList(0, rows)) {
                out.write(dimensions == 1 ? new byte[] {(byte) row[2]} : new byte[] {(byte) row[0], (byte) row[1]});
            }
        }
        return path;
    }

    private static Run certify(Path file, String flags) {
        String all = "certify --steps 100 " + (flags.contains("dirac") ? "" : "--draws 8 ") + flags;
        return Run.of(Stream.concat(Stream.of(all.strip().split(" +", -1)), Stream.of(file))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource({"--scale unit-norm", "--scale standard --prior-steps 50"})
    void theSameRowsGiveTheSameResultInEveryFormat(String scale) throws IOException {
        String flags = scale + " --test-fraction 0.25 --format json";
        JsonNode expected = certify(table(), flags).json();
        assertThat(expected.path("bound").asDouble())
                .isBetween(expected.path("test_risk").asDouble(), 0.4);

        idx("a-labels-idx1-ubyte.gz", 1, ROWS.size());
        for (Path file : List.of(
                idx("a-images-idx3-ubyte.gz", 3, ROWS.size()),
                write(
                        "rows.svm",
                        "# zeros are left out",
                        row -> "+" + row[2] + (row[0] == 0 ? "" : " 0:" + row[0])
                                + (row[1] == 0 ? "" : " 1:" + row[1] + ".0")),
                write(
                        "rows.jsonl",
                        "",
                        row -> "{\"features\": [" + row[0] + ", " + row[1] + "], \"label\": " + row[2] + "}"))) {
            assertThat(certify(file, flags).json()).as(file.toString()).isEqualTo(expected);
        }
        int[] id = {0, 0};
        Path unlabelled =
                write("served.csv", "id,0,1,note", row -> id[0]++ + "," + row[0] + "," + row[1] + "," + row[2]);
        Path labels = write("labels.csv", "id,label", row -> id[1]++ + "," + row[2]);
        assertThat(certify(unlabelled, flags + " --drop note --labels " + labels)
                        .json())
                .isEqualTo(expected);
        assertThat(certify(table(), flags + " --seed 1").json().path("bound")).isNotEqualTo(expected.path("bound"));
    }

    @Test
    void itExplainsItsResultShowsProgressAndWritesAModelThatPredictsAsItSays() throws IOException {
        Path model = folder.resolve("model.json");
        Run run = certify(table(), "--scale none --progress --test " + table() + " -o " + model)
                .succeeded();
        assertThat(run.out().replace('\n', ' '))
                .contains("With probability at least 0.95, the true error rate of the randomised predictor")
                .contains("600 covered rows", "observed loss", "divergence from the prior", "certificate (anytime)");
        assertThat(run.err()).contains("Posterior", "Scoring", "100%");

        JsonNode written = Run.parse(Files.readString(model));
        JsonNode mean = written.at("/weights/mean");
        long wrong = ROWS.stream()
                .filter(row -> (mean.get(0).asDouble()
                                        + mean.get(1).asDouble() * row[0]
                                        + mean.get(2).asDouble() * row[1]
                                > 0)
                        != (row[2] == 1))
                .count();
        assertThat(written.path("deployed_test_risk").asDouble())
                .isEqualTo(wrong / 600.0)
                .isLessThan(0.2);
        assertThat(written.path("parts")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .isCloseTo(written.path("bound").asDouble(), within(1e-12));
    }

    @Test
    void anUnboundedLossIsCertifiedUnderItsDeclaredLimitAndNotAgainstTheData() throws IOException {
        Path file = write("amounts.csv", "a,b,label", row -> row[0] + "," + row[1] + "," + (100 * row[0] + row[2]));
        JsonNode result =
                certify(file, "--loss absolute --rms-limit 20 --format json").json();
        assertThat(result.path("bound").asDouble())
                .isBetween(result.path("train_risk").asDouble(), 15.0);
        assertThat(result.path("assumes").toString()).contains("root mean square", "20");
        certify(file, "--loss absolute --rms-limit 0.01").failedWith(2, "above rms-limit");
        certify(file, "--loss absolute --rms-limit 20 --bound kl").failedWith(2, "needs a bounded loss");
        certify(file, "--loss absolute").failedWith(2, "set clip or rms-limit");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--bound best                           | bound must be certificate, variation",
                "--bound kl --posterior student         | is not for a student posterior",
                "--bound amit                           | needs a loss with a slope",
                "--bound heavy-tail --loss margin       | needs a value for tail-index",
                "--bound subgaussian                    | needs a value for subgaussian",
                "--bound catoni --subgaussian 1         | only for the bound subgaussian",
                "--bound poincare-data --loss brier     | needs a value for data-poincare",
                "--bound empirical-flat-minima --loss log | needs a value for smoothness",
                "--bound amit --loss log --intermediate prior | intermediate has no effect",
                "--posterior dirac --loss log --intermediate posterior | cannot be a dirac posterior",
                "--lipschitz -1                         | search or loss, or a number",
                "--width 10                             | only for the model mlp",
                "--model mlp --width 5000 --depth 3     | more than 3000000 weights",
                "--scale standard --prior-fraction 0    | --prior-fraction is 0",
                "--scale big                            | standard, unit-norm or none",
                "--posterior dirac --prior-fraction 0   | needs a --prior-fraction above 0",
                "--prior-fraction 1                     | under 1",
                "--test-fraction 0.99                   | too few rows",
                "--prior-fraction 0.001                 | too few rows",
                "--drop lable                           | Did you mean 'label'",
                "--drop 0,1                             | no feature that varies",
                "--label none                           | has a label",
                "--loss given                           | is none",
                "--test absent.csv                      | there is no file",
                "--output absent/model.json             | a folder that exists",
                "--loss margin --bound gradient-lipschitz --smoothness 1 --diameter 1 | needs held-out rows",
            })
    void aMistakeInTheFlagsGetsOneClearMessage(String flags, String message) throws IOException {
        Run run = certify(table(), flags);
        run.failedWith(2, message);
        assertThat(run.err()).hasLineCount(1);
    }

    @Test
    void dataThatCannotBeLearnedFromGetsOneClearMessageAndNoModel() throws IOException {
        certify(write("a.csv", "x,label", row -> row[0] + ",yes"), "").failedWith(2, "only one class");
        certify(write("b.csv", "x,y,label", row -> "7,," + row[2]), "").failedWith(2, "no feature that varies");
        certify(Files.writeString(folder.resolve("c.csv"), ""), "").failedWith(2, "holds no rows");
        certify(write("d.svm", "1 1:2\n0 1:x", row -> "1 1:1"), "").failedWith(2, "line 2", "a finite number");
        certify(idx("e-images.gz", 3, ROWS.size()), "").failedWith(2, "name it with --labels");
        certify(idx("f-labels.gz", 1, 100), "").failedWith(2, "give the file of images");
        certify(idx("f-images.gz", 3, ROWS.size()), "").failedWith(2, "f-labels.gz", "cut short");
        certify(table(), "--test " + write("g.csv", "u,label", row -> row[0] + "," + row[2]))
                .failedWith(2, "none of the training rows' features");

        Path model = folder.resolve("model.json");
        certify(write("h.csv", "x,label", row -> row[0] + "e45," + row[2]), "--scale none -o " + model)
                .failedWith(2, "training diverged", "Scale the features");
        assertThat(model).doesNotExist();
    }

    @Test
    void aRowThatRepeatsAnIdIsNoEvidence() throws IOException {
        int[] next = {0};
        Run run = certify(write("j.csv", "id,x,label", row -> next[0]++ % 400 + "," + row[0] + "," + row[2]), "");
        assertThat(run.succeeded().err()).contains("200 with a repeated id");
        assertThat(run.out().replace('\n', ' ')).contains("400 covered rows");
    }

    @Test
    void aRowOfUnitsAndAWordAmongNumbersGetARemark() throws IOException {
        int[] next = {0};
        Run run = certify(
                write(
                        "u.csv",
                        "x,label",
                        row -> next[0]++ == 0 ? "kg,-" : next[0] == 9 ? "3.5kg,1" : row[0] + "," + row[2]),
                "");
        assertThat(run.succeeded().err())
                .contains(
                        "only one row has the label '-'",
                        "the column 'x' holds numbers, but 'kg' is none",
                        "2 such cells");
        assertThat(certify(table(), "").err()).doesNotContain("only one row", "holds numbers");
    }

    @ParameterizedTest
    @CsvSource({
        "5, '', estimate, 20% of the rows",
        "300, '', anytime, 0.3334% of the rows",
        "5, --prior-fraction 0.2, anytime, ''"
    })
    void namesThatOnlyOneRowHasAreToldAndManyLeaveADataFreeBoundAnEstimate(
            int every, String flags, String guarantee, String words) throws IOException {
        int[] next = {0};
        Path file = write(
                "n.csv",
                "x,shop,label",
                row -> row[0] + (++next[0] % every == 0 ? ",s" + next[0] : ",main") + "," + row[2]);

        JsonNode result = certify(file, ("--format json " + flags).strip()).json();

        assertThat(result.get("guarantee").asText()).isEqualTo(guarantee);
        assertThat(result.get("assumes").toString()).contains(words);
    }

    @Test
    void aColumnOfIdsIsLeftOutWithARemark() throws IOException {
        int[] next = {0};
        Run run = certify(
                write("i.csv", "0,1,user,label", row -> row[0] + "," + row[1] + ",u" + next[0]++ + "," + row[2]), "");
        assertThat(run.succeeded().err()).contains("'user' is left out");
        assertThat(run.out()).isEqualTo(certify(table(), "").out());
    }

    /** The ceilings lie far under the Interpolation paper's Table 1(c), which has 0.258, 0.297 and 0.638. */
    @ParameterizedTest
    @CsvSource({"mushrooms.csv.gz, 0.145", "phishing.csv.gz, 0.235", "yeast.csv, 0.59"})
    void theDefaultsBeatThePublishedCertificates(String name, double ceiling) {
        String file = PublicData.file("paper/" + name);
        IntStream.rangeClosed(1, Simulation.size(1, 20)).forEach(seed -> {
            JsonNode result = Run.of(
                            "certify", file, "--loss=margin", "--test-fraction=0.5", "--format=json", "--seed=" + seed)
                    .json();
            Simulation.report("%s, seed %d: certificate %s", name, seed, result.path("bound"));
            assertThat(result.path("guarantee").asText()).isEqualTo("anytime");
            assertThat(result.path("bound").asDouble())
                    .isBetween(result.path("test_risk").asDouble(), ceiling);
        });
    }
}
