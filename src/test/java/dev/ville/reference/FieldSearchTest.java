package dev.ville.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Role;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldSearchTest {
    private static final int ROWS = 1000;
    private Logs logs;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        logs = new Logs(folder);
    }

    private Path table(String header, Logs.Rows rows) {
        return logs.table("reference.csv", header, ROWS, rows);
    }

    private Map<Role, String> fields(Path file) {
        return logs.monitor(file).fields().named();
    }

    @Test
    void usualNamesAreWrittenOut() {
        Path file = table("Request ID,y_pred,y_pred_proba,y_true", (number, random) -> Logs.scored(random));
        assertThat(fields(file))
                .isEqualTo(Map.of(
                        Role.ID,
                        "Request ID",
                        Role.PREDICTION,
                        "y_pred",
                        Role.PROBABILITY,
                        "y_pred_proba",
                        Role.LABEL,
                        "y_true"));
    }

    @Test
    void otherNamesAreFoundBesideAFeatureThatHasTheSameClassesAndAnotherBaseRate() {
        Path file = table(
                "order_id,is_staff,pred,risk_score,churned",
                (number, random) -> Logs.bit(random, 0.03) + "," + Logs.scored(random));
        Run init = Logs.init(file);
        assertThat(logs.loaded(init).defaults().fields().named())
                .isEqualTo(Map.of(
                        Role.ID,
                        "order_id",
                        Role.PREDICTION,
                        "pred",
                        Role.PROBABILITY,
                        "risk_score",
                        Role.LABEL,
                        "churned"));
        assertThat(Logs.unwrapped(init.out())).contains("far more than chance, and no other column could be the label");
    }

    @Test
    void twoColumnsThatFitAreBothNamedAndNeitherIsTaken() {
        Path file = table("n,prediction,churned,complained", (number, random) -> {
            int predicted = random.nextInt(2);
            return predicted + "," + (predicted ^ Logs.bit(random, 0.2)) + "," + (predicted ^ Logs.bit(random, 0.1));
        });
        Logs.init(file).failedWith(2, "several could be it", "'churned'", "'complained'", "--label");
    }

    @ParameterizedTest
    @CsvSource({"0,1", "no,yes"})
    void aFeatureThatTheModelFollowsIsNotTakenForTheLabel(String no, String yes) {
        // In its own classes the label is one that the model cannot predict; in other words, one that it can.
        Path file = table("n,prediction,churned,complained", (number, random) -> {
            int predicted = random.nextInt(2);
            int label = predicted ^ Logs.bit(random, no.equals("0") ? 0.5 : 0.2);
            return predicted + "," + (label == 1 ? yes : no) + "," + (predicted ^ Logs.bit(random, 0.1));
        });
        Logs.init(file).failedWith(2, "several could be it", "'churned'");
    }

    @Test
    void aFeatureThatTheProbabilitiesDoNotForecastIsNotTakenWhereTheLabelIsAbsent() {
        Path file = table("n,prediction,probability,complained", (number, random) -> {
            int predicted = random.nextInt(2);
            return predicted + "," + (0.35 + 0.2 * predicted + 0.1 * random.nextDouble()) + ","
                    + (predicted ^ Logs.bit(random, 0.1));
        });
        Logs.init(file).failedWith(2, "none plainly fits", "'complained'", "do not forecast it");
    }

    @Test
    void aRareLabelIsToldFromARareFeatureOnlyByItsPlaceAndItsRankingTogether() {
        BiFunction<String, Boolean, Path> rare =
                (header, labelIsRankedBest) -> logs.table("rare.csv", header, 4000, (number, random) -> {
                    double score = random.nextDouble();
                    int well = Logs.bit(random, 0.3 * Math.pow(score, 5));
                    int worse = Logs.bit(random, 0.1 * score);
                    return "7,7,7,7,7," + (labelIsRankedBest ? worse : well) + ",7,7,7,7," + (score > 0.5 ? 1 : 0) + ","
                            + score + "," + (labelIsRankedBest ? well : worse);
                });
        String header = "n,a,b,c,d,e,returning,f,g,h,i,prediction,probability,cancelled";
        assertThat(fields(rare.apply(header, true))).containsEntry(Role.LABEL, "cancelled");
        Logs.init(rare.apply(header, false)).failedWith(2, "'returning'", "'cancelled'");
        Logs.init(rare.apply(header.replace("returning", "outcome"), true)).failedWith(2, "'outcome'", "'cancelled'");
    }

    @Test
    void aCopyOfThePredictionIsNeverTheLabel() {
        Logs.Rows withCopy = (number, random) -> {
            String scored = Logs.scored(random);
            return scored.charAt(0) + "," + scored;
        };
        assertThat(fields(table("n,blocked,prediction,probability,churned", withCopy)))
                .containsEntry(Role.LABEL, "churned");
        Logs.init(table("n,prediction,blocked", (number, random) -> Logs.pair(random, false)))
                .failedWith(2, "without being a copy");
        Logs.init(table("n,prediction,blocked", (number, random) -> Logs.pair(random, number % 100 == 0)))
                .failedWith(2, "may be a copy");
        Logs.init(table("n,prediction,probability,flagged", (number, random) -> {
                    double probability = random.nextDouble();
                    return (probability >= 0.5 ? 1 : 0) + "," + probability + "," + (probability >= 0.6 ? 1 : 0);
                }))
                .failedWith(2, "may be a copy");
    }

    @Test
    void aFileThatIsSortedByItsLabelGivesTheSameFields() {
        Path file = logs.table(
                "sorted.csv",
                "n,prediction,churned",
                6000,
                (number, random) -> (number / 5200 ^ Logs.bit(random, 0.05)) + "," + number / 5200);
        assertThat(fields(file)).containsEntry(Role.LABEL, "churned");
    }

    @Test
    void aColumnThatRepeatsIsNoId() {
        assertThat(fields(table(
                        "n,user_id,prediction,label",
                        (number, random) -> number / 2 + "," + Logs.pair(random, number % 5 == 0))))
                .doesNotContainKey(Role.ID);
    }

    @Test
    void aFileOfLabelsGivesTheIdAndTheLabel() {
        Path predictions = table("booking,y_pred", (number, random) -> "" + number % 2);
        Path labels = logs.table(
                "labels.csv",
                "booking,cancelled",
                ROWS,
                (number, random) -> "" + (number % 5 == 0 ? 1 - number % 2 : number % 2));
        Run init = Logs.init(predictions, "--labels", labels);
        JsonNode series = Run.of(
                        "replay", predictions, "--labels", labels, "--config", logs.saved(init), "--format", "json")
                .json()
                .at("/series/0");
        assertThat(series.get("n").asInt()).isEqualTo(ROWS);
        assertThat(series.get("mean").asDouble()).isEqualTo(0.2);

        Path two =
                logs.table("two.csv", "booking,cancelled,refunded", ROWS, (number, random) -> Logs.pair(random, true));
        Logs.init(predictions, "--labels", two).failedWith(2, "'cancelled', 'refunded'", "--label");
    }

    @Test
    void quantitiesGetTheAbsoluteLossAndAClipWithItsCaveat() {
        Path file = table("n,rooms,forecast,price", (number, random) -> {
            int predicted = 20_000 + random.nextInt(10_000);
            return random.nextInt(5) + "," + predicted + "," + (predicted + random.nextInt(-1000, 1001));
        });
        Run init = Logs.init(file);
        MonitorConfiguration monitor = logs.loaded(init).defaults();
        assertThat(monitor.fields().named()).isEqualTo(Map.of(Role.PREDICTION, "forecast", Role.LABEL, "price"));
        assertThat(monitor.settings().loss().name()).isEqualTo("absolute");
        assertThat(monitor.settings().loss().clip()).isBetween(1000.0, 2000.0);
        assertThat(monitor.settings().series().threshold()).isBetween(550.0, 650.0);
        assertThat(monitor.settings().hasOutlook()).isFalse();
        assertThat(Logs.unwrapped(init.out())).contains("The clip came from the same data");
    }

    @Test
    void manyWholeNumbersAreClassesIfTheMissesAreFarOffAndOpenIfNothingFits() {
        Path classes = table(
                "n,prediction,label",
                (number, random) -> number % 200 + "," + (number % 4 == 0 ? random.nextInt(200) : number % 200));
        assertThat(logs.monitor(classes).settings().loss().name()).isEqualTo("zero-one");
        Logs.init(table("n,prediction,label", (number, random) -> random.nextInt(200) + "," + random.nextInt(200)))
                .failedWith(2, "--loss zero-one or --loss absolute");
    }

    @Test
    void scoresThatAreCalledPredictionsAreReadAsProbabilities() {
        assertThat(fields(table(
                        "n,prediction,label",
                        (number, random) -> Logs.scored(random).substring(2))))
                .isEqualTo(Map.of(Role.PREDICTION, "none", Role.PROBABILITY, "prediction", Role.LABEL, "label"));
    }

    @Test
    void nestedFieldsAreFoundByTheirPointers() {
        String lines = IntStream.range(0, ROWS)
                .mapToObj(number -> "{\"model\":{\"pred\":%d},\"case\":{\"fraud\":%b}}\n"
                        .formatted(number % 2, (number % 2 == 1) ^ (number % 5 == 0)))
                .collect(Collectors.joining());
        assertThat(fields(logs.file("nested.jsonl", lines)))
                .isEqualTo(Map.of(Role.PREDICTION, "/model/pred", Role.LABEL, "/case/fraud"));
    }
}
