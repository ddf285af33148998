package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.bounds.RiskBounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The slides' bounds through {@code certify}, against their formulas worked out from the printed terms. */
class DeclaredBoundsTest {
    private static final int ROWS = 2000;

    @TempDir
    private static Path folder;

    private static Path classes;
    private static Path numbers;

    @BeforeAll
    static void writeData() throws IOException {
        classes = write("classes.csv", "a,b,label", random -> {
            int label = random.nextInt(2);
            return (random.nextGaussian() + 3 * label - 1.5) + "," + random.nextGaussian() + "," + label;
        });
        numbers = write("numbers.csv", "a,label", random -> {
            double a = random.nextGaussian();
            return a + "," + (50 * a + 10 * random.nextGaussian());
        });
    }

    private static Path write(String name, String header, Function<Random, String> line) throws IOException {
        var random = new Random(1);
        Stream<String> rows = IntStream.range(0, ROWS).mapToObj(row -> line.apply(random));
        return Files.write(
                folder.resolve(name), Stream.concat(Stream.of(header), rows).toList());
    }

    private static JsonNode certify(Path file, String flags) {
        String all = "certify --format json --steps 200 --prior-steps 100 " + flags
                + (flags.contains("dirac") || flags.contains("zero-one") ? "" : " --draws 8");
        JsonNode result = Run.of(Stream.concat(Stream.of(all.split(" +", -1)), Stream.of(file))
                        .toArray())
                .json();
        assertThat(result.path("parts")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .isCloseTo(number(result, "/bound"), within(1e-9));
        return result;
    }

    private static double number(JsonNode result, String pointer) {
        return result.requiredAt(pointer).asDouble();
    }

    /** (KL + ln(16/δ))/λ + λσ²/2n at the best λ = 2^(3 − k) n/σ. */
    private static double catoni(JsonNode result, double deviation, double delta) {
        double n = number(result, "/n");
        double budget = number(result, "/kl") + Math.log(16 / (delta * number(result, "/terms/delta_share")));
        return IntStream.rangeClosed(1, 16)
                .mapToDouble(k -> Math.pow(2, 3 - k) * n / deviation)
                .map(rate -> budget / rate + rate * deviation * deviation / (2 * n))
                .min()
                .orElseThrow();
    }

    @Test
    void anUnboundedLossGetsCatonisBoundFromItsDeclaredDeviation() {
        String flags = "--loss absolute --rms-limit 20 --bound subgaussian --subgaussian 10";
        JsonNode fixed = certify(numbers, flags + " --posterior dirac");
        assertThat(fixed.path("name").asText()).isEqualTo("subgaussian");
        assertThat(fixed.path("assumes").toString()).contains("subgaussian", "at most 10");
        assertThat(fixed.path("warnings")).isEmpty();
        assertThat(number(fixed, "/bound"))
                .as("the noise alone costs 10 √(2/π)")
                .isGreaterThan(7.98)
                .isCloseTo(number(fixed, "/train_risk") + catoni(fixed, 10, 0.05), within(1e-9));

        JsonNode drawn = certify(numbers, flags);
        double scores = 8 * number(drawn, "/n");
        double scored = RiskBounds.secondMomentUpper(
                scores, scores * number(drawn, "/train_risk"), 20, 0.025 * number(drawn, "/terms/delta_share"), 0);
        assertThat(drawn.path("assumes").toString()).contains("root mean square on the covered samples");
        assertThat(number(drawn, "/bound")).isCloseTo(scored + catoni(drawn, 10, 0.025), within(1e-9));
    }

    @Test
    void theVariationBoundHasALowerSide() {
        JsonNode exact = certify(classes, "--loss zero-one --bound variation");
        double total = ROWS * number(exact, "/train_risk");
        double delta = 2 * 0.05 * number(exact, "/terms/delta_share");
        assertThat(number(exact, "/variation_lower"))
                .isPositive()
                .isCloseTo(RiskBounds.variationLower(ROWS, total, total, delta, number(exact, "/kl")), within(1e-9));

        JsonNode drawn = certify(classes, "--loss brier --bound variation");
        double part = 0.025 * number(drawn, "/terms/delta_share");
        double least = ROWS
                * (1 - RiskBounds.bernoulliUpper(8 * ROWS, 8 * ROWS * (1 - number(drawn, "/train_risk")), part, 0));
        assertThat(number(drawn, "/variation_lower"))
                .isPositive()
                .isCloseTo(RiskBounds.variationLower(ROWS, least, least, 2 * part, number(drawn, "/kl")), within(1e-9));
        assertThat(certify(classes, "--loss brier").path("variation_lower").isNull())
                .isTrue();
    }

    @Test
    void theFullyEmpiricalBoundNeedsNoClaimForALinearModelUnderBrierLoss() {
        JsonNode result = certify(classes, "--loss brier --bound empirical-flat-minima");
        assertThat(result.path("guarantee").asText()).isEqualTo("anytime");
        assertThat(result.path("assumes")).hasSize(1);
        assertThat(result.path("warnings")).isEmpty();
        assertThat(number(result, "/parts/gradients")).isGreaterThan(number(result, "/flatness"));
        assertThat(number(result, "/bound")).isBetween(2 * number(result, "/train_risk"), 0.4);
        assertThat(certify(classes, "--loss brier --bound empirical-flat-minima --scale none")
                        .path("guarantee")
                        .asText())
                .isEqualTo("estimate");
    }

    @Test
    void categoriesLeaveTheBoundForPoincareDataAnEstimate() throws IOException {
        Path file = write("names.csv", "a,label", random -> random.nextBoolean() ? "red,0" : "blue,1");
        JsonNode result = certify(file, "--loss brier --bound poincare-data --data-poincare 1");
        assertThat(result.path("guarantee").asText()).isEqualTo("estimate");
        assertThat(result.path("assumes").toString()).contains("categories and flags, which have no Poincaré constant");
    }

    @ParameterizedTest
    @CsvSource({
        "--bound subgaussian --subgaussian 0.01,                         subgaussian of 0.01",
        "--bound flat-minima --qsb 0.05,                                 qsb of 0.05",
        "--bound poincare-data --data-poincare 0.0001 --qsb 0.01,        qsb of 0.01",
        "--bound poincare-data --data-poincare 0.0001 --qsb 0.2,         data-poincare of 0.0001",
        "--bound empirical-flat-minima --gradient-qsb 0.001,             gradient-qsb of 0.001",
        "--bound empirical-flat-minima --smoothness 0.0001,              smoothness of 0.0001",
    })
    void aConstantThatTheRowsContradictGetsAWarning(String flags, String named) {
        assertThat(certify(classes, "--loss brier " + flags).path("warnings").toString())
                .contains("speak against the declared " + named);
    }

    @ParameterizedTest
    @CsvSource({"--loss margin", "--loss margin --model mlp --width 8"})
    void descendingTheGradientTermGivesAFlatterMinimumAndALowerBound(String flags) {
        JsonNode measured = certify(classes, flags + " --bound flat-minima --gradient-term measure");
        JsonNode descended = certify(classes, flags + " --bound flat-minima");
        // E‖∇ℓ‖² itself: a flatter minimum affords a wider posterior, so its product with c_P may go either way.
        assertThat(number(descended, "/flatness") / number(descended, "/terms/poincare"))
                .isLessThan(number(measured, "/flatness") / number(measured, "/terms/poincare"));
        assertThat(number(descended, "/bound")).isLessThan(number(measured, "/bound"));
    }
}
