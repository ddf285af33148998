package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.bounds.RiskBounds;
import dev.ville.codec.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code certify --draw}, and what else a result says of its data. */
class CertifyDrawTest {
    private static final int ROWS = 600;
    private static final double[] X = new Random(1).doubles(ROWS, -1, 1).toArray();

    @TempDir
    private Path folder;

    private static String label(int row) {
        return (X[row] > 0.5) == (row % 20 != 0) ? "1" : "0";
    }

    private Run certify(String flags) throws IOException {
        Path file = Files.write(
                folder.resolve("a.csv"),
                Stream.concat(Stream.of("x,label"), IntStream.range(0, ROWS).mapToObj(row -> X[row] + "," + label(row)))
                        .toList());
        return Run.of(Stream.concat(Stream.of("certify", file), Stream.of(("--steps 200 " + flags).split(" ", -1)))
                .toArray());
    }

    @Test
    void theBoundIsThatOfTheWeightsThatAreWritten() throws IOException {
        Path file = folder.resolve("model.json");

        String text = certify("--draw --scale none -o " + file).succeeded().out();

        JsonNode model = Json.MAPPER.readTree(file.toFile());
        double bias = model.at("/weights/mean/0").asDouble();
        double slope = model.at("/weights/mean/1").asDouble();
        long errors = IntStream.range(0, ROWS)
                .filter(row -> (bias + slope * X[row] > 0) != label(row).equals("1"))
                .count();
        assertThat(model.at("/weights/type").asText()).isEqualTo("dirac");
        assertThat(model.get("bound").asDouble())
                .isLessThan(0.25)
                .isCloseTo(
                        RiskBounds.bernoulliUpper(
                                ROWS,
                                (double) errors,
                                0.05 * model.at("/terms/delta_share").asDouble(),
                                model.get("kl").asDouble()),
                        within(1e-9));
        assertThat(text)
                .contains("error rate of the trained model", "ln dQ/dP")
                .doesNotContain("scoring by random draws");
    }

    @ParameterizedTest
    @CsvSource({
        "--posterior dirac, gaussian posterior",
        "--bound kl, bound certificate",
        "--loss absolute --rms-limit 3, bounded loss"
    })
    void aDrawThatNoTheoremCoversIsRefused(String flags, String reason) throws IOException {
        assertThat(certify("--draw " + flags).err()).contains("--draw needs", reason);
    }

    @Test
    void useServedWithoutAServedOutputIsRefused() throws IOException {
        assertThat(certify("--use-served").err()).contains("needs the served model's output");
    }

    @Test
    void theResultNamesTheTrivialPredictorAndTheDigestOfItsRows() throws IOException, NoSuchAlgorithmException {
        JsonNode result = certify("--keep-order --format json").json();

        var bytes = ByteBuffer.allocate(5 + 14 * ROWS).putInt(1).put((byte) 'x');
        for (int row = 0; row < ROWS; row++) {
            bytes.putInt(1).put((byte) label(row).charAt(0)).put((byte) 1).putDouble(X[row]);
        }
        long ones =
                IntStream.range(0, ROWS).filter(row -> label(row).equals("1")).count();
        assertThat(result.at("/training/data_sha256").asText())
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.array())));
        assertThat(result.get("trivial").asText()).isEqualTo("0");
        assertThat(result.get("trivial_risk").asDouble()).isCloseTo((double) ones / ROWS, within(1e-12));
    }
}
