package dev.ville.engine.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.engine.Rig;
import dev.ville.report.Count;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each misreading gets a warning that names its cause, and the setting that it names gives the right result. */
class FitTest {
    private static final int SAMPLES = 1200;
    private static final String WATCHED = "threshold: 0.2, window: 500";

    private static Rig rig(String settings, IntFunction<String> record) {
        return new Rig(WATCHED + settings).offer(0, SAMPLES, record).restart();
    }

    private static String sample(Object prediction, Object label) {
        return "{'prediction': " + prediction + ", 'label': " + label + "}";
    }

    private static String warnings(Rig rig) {
        return String.join(" ", rig.monitor.status().warnings());
    }

    private static void assertClean(Rig rig, double mean) {
        assertThat(rig.monitor.status().warnings()).isEmpty();
        assertThat(rig.monitor.status().rejected()).isEmpty();
        assertThat(rig.last().series().mean()).isCloseTo(mean, within(1e-9));
    }

    @Test
    void aModelThatIsNearlyAlwaysWrongDoesNotPassBecauseItCountsFromZero() {
        IntFunction<String> record = i -> sample(i % 50 == 0 ? 0 : 1, i % 50 == 1 ? 2 : 1);
        Rig rig = rig("", record);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains("one apart", "--predicted-as");
        assertClean(rig(", predicted-as: {0: 1, 1: 2}", record), 0.96);
    }

    @Test
    void anArrayCanHaveItsPlacesNamed() {
        IntFunction<String> record = i -> "{'label': " + (1 + i % 3) + ", 'probability': "
                + List.of("[0.8, 0.1, 0.1]", "[0.1, 0.8, 0.1]", "[0.1, 0.1, 0.8]")
                        .get(i % 3) + "}";
        assertThat(warnings(rig("", record))).contains("one apart", "--classes");
        assertThat(warnings(rig(", loss: brier", record))).contains("one apart");
        assertClean(rig(", classes: [1, 2, 3]", record), 0);
        assertThat(rig(", classes: [1, 2]", record).count(Count.SAMPLES)).isZero();
    }

    @Test
    void aShiftIsFoundAmongAThousandClasses() {
        assertThat(warnings(rig("", i -> i == 0 ? sample(5, 5) : sample(i % 1000, i % 1000 + 1))))
                .contains("exactly one above");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", loss: brier", ", loss: miss-rate"})
    void labelsOfOneAndTwoAreNotTakenForPositiveAndRejected(String loss) {
        Rig rig = rig(loss, i -> "{'probability': 0.97, 'label': " + (i % 50 == 0 ? 2 : 1) + "}");
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("--positive-class");
    }

    @Test
    void scoresAsPredictionsAreNamedEvenWhereSomeAreWhole() {
        IntFunction<String> record = i -> sample(i % 10 == 0 ? "0.0" : "0.9" + i % 7, 0);
        assertThat(warnings(rig("", record))).contains("are scores", "--probability");
        assertThat(rig(", loss: false-positive-rate, positive-class: 1", record).verdict())
                .isEqualTo(Verdict.DOUBTFUL);
        assertClean(rig(", fields: {probability: prediction}", record), 0.9);
    }

    @Test
    void aPositiveClassThatIsRespelledOneDayPutsARateInDoubtUntilItIsMended() {
        Rig rig = rig(
                ", loss: false-positive-rate, positive-class: yes",
                i -> i % 9 == 0 ? sample("'yes'", "'yes'") : sample("'no'", "'no'"));
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        rig.offer(0, 30, i -> sample("'Yes'", "'no'"));
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("'Yes' counts as negative");
        rig.offer(0, SAMPLES, i -> sample("'no'", "'no'"));
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void oneSharedClassDoesNotSilenceTheWarning() {
        IntFunction<String> record = i -> i % 10 == 0 ? sample("'fraud'", "'chargeback'") : sample("'ok'", "'ok'");
        Rig rig = rig("", record);
        assertThat(warnings(rig)).contains("'fraud'", "'chargeback'", "--predicted-as");
        assertThat(rig.verdict()).as("it only adds errors").isEqualTo(Verdict.CERTIFIED);
        assertClean(rig(", predicted-as: 'fraud=chargeback'", record), 0);
        assertThat(rig(", loss: false-positive-rate, positive-class: chargeback", record)
                        .verdict())
                .isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void aLabelThatNoColumnNamesIsPointedOut() {
        Rig rig = rig(
                ", loss: log",
                i -> "{'label': '" + (i % 4 == 0 ? "bird" : i % 4 == 1 ? "dog" : "cat")
                        + "', 'y_pred_proba_cat': 0.7, 'y_pred_proba_dog': 0.3}");
        assertThat(warnings(rig)).contains("No probability is given", "'bird'");
    }

    @Test
    void aModelThatIsSureOfEveryMissDoesNotPassForOneThatIsSureOfEveryHit() {
        IntFunction<String> record = i -> "{'label': 1, 'prediction': 0, 'probability': 0.9}";
        Rig rig = rig(", loss: brier", record);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("--probability-is confidence");
        assertClean(rig(", loss: brier, probability-is: confidence", record), 0.81);
    }

    @Test
    void aHighCutOffIsNoConfidence() {
        assertClean(
                rig(
                        ", loss: brier",
                        i -> i % 2 == 0
                                ? "{'label': 1, 'prediction': 0, 'probability': 0.8}"
                                : "{'label': 1, 'prediction': 1, 'probability': 1}"),
                0.02);
    }

    @Test
    void logitsGiveTheClassByThemselvesAndProbabilitiesWhenDeclared() {
        IntFunction<String> record = i -> "{'label': 1, 'probability': [-1.0, 2.0]}";
        assertClean(rig("", record), 0);
        assertThatThrownBy(() -> new Rig("loss: log").send(record.apply(0)))
                .hasMessageContaining("--probability-is logit");
        double loss = Math.log1p(Math.exp(-3));
        assertClean(rig(", loss: log, probability-is: logit", record), loss);
        assertClean(rig(", loss: log, probability-is: logit", i -> "{'label': 1, 'probability': 3}"), loss);
        assertClean(rig(", loss: brier, probability-is: percent", i -> "{'label': 1, 'probability': 90}"), 0.01);
    }

    @Test
    void rowsWithNoneOnBothSidesDoNotDiluteTheErrors() {
        IntFunction<String> record = i -> i % 10 == 0 ? sample(i / 10 % 2, 1 - i / 10 % 2) : sample("'None'", "'None'");
        Rig rig = rig("", record);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("--null-values None");
        assertClean(rig(", null-values: None", record), 1);
    }

    @Test
    void noneMayBeAClassAmongWords() {
        List<String> classes = List.of("'None'", "'Low'", "'High'");
        assertClean(rig("", i -> sample(classes.get(i % 3), classes.get((i % 20 == 0 ? i + 1 : i) % 3))), 0.05);
    }

    @Test
    void theLettersOfADatabaseAreBitsOnlyBesideBits() {
        assertClean(rig("", i -> sample(i % 2, i % 4 < 2 ? "'t'" : "'f'")), 0.5);
        assertClean(rig("", i -> sample(i % 2 == 0 ? "'F'" : "'T'", i % 2)), 0);
        assertClean(rig(", loss: miss-rate", i -> sample(i % 2, "'t'")), 0.5);
        assertClean(rig("", i -> i % 2 == 0 ? sample("'f'", "'f'") : sample("'m'", "'m'")), 0);
        String letters = "0123456789abcdeft";
        assertClean(
                rig(
                        "",
                        i -> i % 20 == 19
                                ? sample(1, "'t'")
                                : sample("'" + letters.charAt(i % 17) + "'", "'" + letters.charAt(i % 17) + "'")),
                0.05);
    }

    @Test
    void oneHotLabelsThatComeApartAreNotTakenForRowsInSilence() {
        IntFunction<String> record = i -> i % 2 == 0
                ? "{'id': " + i / 2 + ", 'prediction': 0}"
                : "{'id': " + i / 2 + ", 'label': " + (i % 20 == 1 ? "[1, 0, 0]" : "[0, 0, 1]") + "}";
        Rig rig = rig(", labels: {}", record);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("--lists one-hot");
        assertClean(rig(", labels: {}, lists: one-hot", record), 0.9);
    }

    @Test
    void listsOfClassesAreSetsOnlyWhenDeclared() {
        IntFunction<String> record = i -> sample("'[a, b]'", i % 4 == 0 ? "'[a, c]'" : "'[b, a]'");
        assertThat(warnings(rig("", record))).contains("--lists set");
        assertClean(rig(", lists: set", record), 0.25);
        assertClean(rig(", lists: one-hot", i -> sample("[1, 1, 0]", i % 4 == 0 ? "[1, 0, 0]" : "[1, 1, 0]")), 0.25);
        assertThat(rig(", lists: set, loss: false-positive-rate, positive-class: a", record)
                        .verdict())
                .isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void aJoinThatMatchesAlmostNothingShowsAnIdOfEachSide() {
        Rig rig = new Rig(WATCHED + ", labels: {}");
        rig.offer(
                0,
                10_000,
                i -> i % 2 == 0
                        ? "{'id': 'r" + i / 2 + "', 'prediction': 0}"
                        : "{'id': '" + (i % 80 == 1 ? "r" : "R-") + i / 2 + "', 'label': 0}");
        assertThat(rig.restart().verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("found no prediction", "'r4999'", "'R-4999'");
    }

    @Test
    void idsThatStopMatchingOneDayDoNotLeaveEveryPredictionItsDefaultLabel() {
        Rig rig = new Rig(WATCHED + ", stale-after: 9d, labels: {wait: 1h, missing: {label: 0}}");
        rig.offer(0, 10_000, i -> "{'id': " + i / 2 + (i % 2 == 0 ? ", 'prediction': 0}" : ", 'label': 0}"));
        rig.offer(
                10_000,
                13_000,
                i -> i % 2 == 0 ? "{'id': " + i + ", 'prediction': 0}" : "{'id': 'x" + i + "', 'label': 1}");
        rig.pass(Duration.ofHours(2));
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void anAmbiguousDateIsAWarningThatNamesItsSetting() {
        Rig rig = rig(
                "", i -> "{'prediction': 1, 'label': 1, 'time': '" + (i < SAMPLES - 3 ? "31/01" : "01/02") + "/2026'}");
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("--date-order");
    }

    @Test
    void aModelsOwnLabelDoesNotPassForTheTruthBesideIt() {
        IntFunction<String> record = i -> "{'Label': " + i % 2 + ", 'probability': " + (i % 2 == 0 ? 0.1 : 0.9)
                + ", 'target': " + i / 2 % 2 + "}";
        Rig rig = rig("", record);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("'target' has not", "--label");
        assertClean(rig(", fields: {label: target}", record), 0.5);
        assertClean(rig("", i -> "{'label': 1, 'prediction': " + (i % 10 == 0 ? 0 : 1) + ", 'target': 'de'}"), 0.1);
        assertThatThrownBy(() -> new Rig("fields: {label: y, prediction: y}").send("{'y': 1}"))
                .hasMessageContaining("both the label and the prediction");
    }

    @Test
    void sigmoidsOfSeveralTagsDoNotPassForOneAnswer() {
        Rig rig = rig("", i -> sample("[0.7, 0.9, 0.8]", "[0, 1, 0]"));
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(warnings(rig)).contains("several tags");
        assertClean(rig("", i -> sample(i % 5 == 4 ? "[0.7, 0.9]" : "[-0.5, 1.5]", 1)), 0);
    }

    @Test
    void underARateAThirdClassOnOneSideIsADoubtUntilItIsExplained() {
        IntFunction<String> labels =
                i -> i % 3 == 0 ? sample("'fraud'", "'fraud'") : sample("'ok'", i % 3 == 1 ? "'ok'" : "1");
        String misses = ", loss: miss-rate, positive-class: fraud";
        assertThat(rig(misses, labels).verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertClean(rig(misses + ", labelled-as: {1: fraud}", labels), 0.5);
        IntFunction<String> predictions = i -> i % 3 == 0 ? sample(1, 1) : sample(i % 3 == 1 ? 0 : -1, 0);
        assertThat(rig(", loss: false-positive-rate", predictions).verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertClean(rig(", loss: false-positive-rate, predicted-as: {-1: 0}", predictions), 0);
        assertClean(rig(", loss: false-positive-rate", i -> sample(i % 2 == 0 ? 1 : -1, 1 - i % 2)), 0);
    }

    @Test
    void aConfidenceIsJudgedByAPredictionUnderAnotherName() {
        assertThat(warnings(rig(
                        ", loss: brier", i -> "{'label': 1, 'predicted_class': " + i % 2 + ", 'probability': 0.9}")))
                .contains("confidence");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaT", ".", "[]", "None"})
    void aWordForNoValueOnBothSidesIsADoubtAmongWordsToo(String word) {
        String none = "'" + word + "'";
        assertThat(rig("", i -> i % 5 == 0 ? sample("'cat'", i % 2 == 0 ? "'cat'" : "'dog'") : sample(none, none))
                        .verdict())
                .isEqualTo(Verdict.DOUBTFUL);
    }

    static LongStream seeds() {
        return LongStream.range(0, Simulation.size(60, 1000));
    }

    /** Any number of classes, however skewed, with bursts of errors and at times a class that only the model has. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aModelThatIsReadRightlyEndsInNoDoubt(long seed) {
        var random = new Random(seed * 7919);
        int classes = List.of(2, 2, 3, 10, 300).get(random.nextInt(5));
        double skew = 1 + 5 * random.nextDouble();
        String loss =
                List.of("", ", loss: false-positive-rate, positive-class: 1").get(random.nextInt(2));
        boolean abstains = loss.isEmpty() && random.nextInt(2) == 0;
        Rig rig = rig(loss, i -> {
            int label = (int) (classes * Math.pow(random.nextDouble(), skew));
            boolean errs = random.nextDouble() < 0.04 || i % 600 < 12;
            return sample(!errs ? label : abstains ? "'unsure'" : random.nextInt(classes), label);
        });
        assertThat(rig.monitor.status().warnings()).isEmpty();
    }
}
