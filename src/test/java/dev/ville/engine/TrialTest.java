package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.Posteriors;
import dev.ville.report.Advice;
import dev.ville.report.Alert;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Figures;
import dev.ville.report.PosteriorReport;
import dev.ville.report.TrialReport;
import dev.ville.report.TrialReport.Obstacle;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

/** The posterior says 1 where x > 0, and the trivial predictor always says 0. A fifth of the labels are 1. */
class TrialTest {
    private static final String USUAL = "threshold: 0.1, window: 1000, trainer: {every: 100000}";

    private Rig rig;
    private int next;

    private void start(String settings) {
        rig = new Rig(settings.replace("100000", "200"));
        send(200, i -> true, i -> true);
        rig.configure(settings);
        rig.activate(Posteriors.answering(rig.jobs.get(0), 10));
    }

    private static int label(int i) {
        return i % 5 == 0 ? 1 : 0;
    }

    private static String features(int i, boolean right) {
        return "'features': {'x': " + ((label(i) == 1) == right ? 1 : -1) + "}";
    }

    private static String row(int i, boolean posteriorRight, boolean servedRight) {
        int prediction = servedRight ? label(i) : 1 - label(i);
        return "{" + features(i, posteriorRight) + ", 'prediction': " + prediction + ", 'probability': "
                + (prediction == 1 ? 0.9 : 0.1) + ", 'label': " + label(i) + "}";
    }

    private void offer(int count, IntFunction<String> record) {
        rig.offer(next, next + count, record);
        next += count;
    }

    private void send(int count, IntPredicate posteriorRight, IntPredicate servedRight) {
        offer(count, i -> row(i, posteriorRight.test(i), servedRight.test(i)));
    }

    private PosteriorReport posterior() {
        return rig.monitor.status().bound().posteriors().get(0);
    }

    private TrialReport trial() {
        return posterior().trial();
    }

    @Test
    void oneThatBeatsBothIsRecommendedAndTheBreachSaysSo() {
        start(USUAL);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.UNPROVEN_AGAINST_TRIVIAL);

        send(1000, i -> true, i -> i % 12 != 1);
        assertThat(trial().recommended()).isTrue();
        assertThat(trial().againstServed().difference()).isCloseTo(-1.0 / 12, within(1e-3));
        assertThat(trial().againstTrivial().difference()).isCloseTo(-0.2, within(1e-12));

        send(1000, i -> true, i -> false);
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.kind() == Alert.Kind.BREACH)
                .singleElement()
                .satisfies(
                        alert -> assertThat(alert.message()).contains("Posterior 0 is recommended", "--posterior 0"));
    }

    @Test
    void oneThatOnlyPredictsTheCommonestClassIsNotThoughItBeatsTheServedModel() {
        start(USUAL);
        send(3000, i -> label(i) == 0, i -> i % 2 == 0);

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(Advice.of(posterior(), rig.last().lossName()))
                .contains("not recommended", "always gives the same answer", "was the same");
        assertThat(Advice.nextStep(rig.last()))
                .contains("No retrained model is recommended. "
                        + Advice.of(posterior(), rig.last().lossName()));
    }

    @Test
    void oneThatIsWorseThanTheServedModelIsSaidToBe() {
        start(USUAL);
        send(2000, i -> i % 11 != 0, i -> true);

        assertThat(trial().obstacle()).isEqualTo(Obstacle.WORSE_THAN_SERVED);
    }

    @Test
    void anOldLeadDoesNotOutlastTheRecentSamples() {
        start(USUAL);
        send(3000, i -> true, i -> i % 2 == 0);
        send(200, i -> i % 3 != 0, i -> true);

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.RECENTLY_BEHIND);
    }

    @Test
    void oneThatMissesATargetWhichTheServedModelMeetsIsNotRecommended() {
        start(USUAL + ", loss: zero-one, metrics: {recall: 0.9, precision: 0.99, auc: 0.5}");
        send(3000, i -> i % 20 != 0, i -> i % 5 != 1);

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().againstTrivial().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().metrics())
                .extracting(metric -> metric.goal().name() + " " + Figures.plain(metric.value()) + " "
                        + Figures.plain(metric.servedValue()))
                .contains("recall 0.75 1", "precision 1 0.5");
        assertThat(trial().metrics().get(2).value()).isCloseTo(0.875, within(0.002));
        assertThat(trial().metrics().get(2).servedValue()).isCloseTo(0.875, within(0.002));
        assertThat(Advice.of(posterior(), rig.last().lossName())).contains("its recall misses the target of 90%");

        rig.configure(USUAL + ", loss: zero-one, metrics: {recall: 0.6, precision: 0.99, auc: 0.5}");
        assertThat(trial().recommended()).isTrue();
    }

    @Test
    void aTargetThatTheServedModelIsProvenToMeetNeedsAProof() {
        start(USUAL + ", loss: zero-one, metrics: {recall: 0.9}");
        send(3000, i -> i % 55 != 0, i -> i % 5 != 1);

        assertThat(trial().metrics().get(0).value()).isGreaterThan(0.9);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.UNPROVEN_ON_TARGET);
    }

    @Test
    void samplesThatWereRejectedCountAgainstIt() {
        start(USUAL);
        offer(3000, i -> i % 3 == 2 ? "{broken" : row(i, true, i % 10 != 0));

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.HOLES);
    }

    /** It may be wrong on all the others. */
    @Test
    void labelsForTheServedModelsErrorsAloneProveNothing() {
        start(USUAL);
        offer(
                6000,
                i -> i % 7 == 0
                        ? row(i, true, false)
                        : "{" + features(i, false) + ", 'prediction': " + label(i) + ", 'loss': 0}");

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.HOLES);
    }

    @Test
    void underWorstCaseAMissingLabelMayBeALostSample() {
        start(USUAL + ", labels: {missing: worst-case}");
        offer(3000, i -> i % 3 == 2 ? "{" + features(i, true) + ", 'prediction': 0}" : row(i, true, i % 10 != 0));
        rig.pass(Duration.ofDays(30));
        while (rig.pass(Duration.ofMinutes(1)) && trial().againstServed().n() < 3000) {}

        assertThat(trial().againstServed().n()).isEqualTo(3000);
        assertThat(trial().againstServed().upper()).isPositive();
    }

    /** Each correction turns a win of the posterior's into a loss. */
    @Test
    void labelsThatAreCorrectedTakeItsWinsAway() {
        start(USUAL);
        for (int i = 0; i < 1000; i++) {
            rig.offer(row(i, true, i % 3 != 0).replace("{'f", "{'id': " + i + ", 'f"));
            if (i % 3 == 0 && i % 5 != 1 && i % 5 != 2) {
                rig.offer("{'id': " + i + ", 'label': " + (1 - label(i)) + "}");
            }
        }

        assertThat(trial().againstServed().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.HOLES);
    }

    /** The served model never says 1 of the rows that are corrected, so its own precision has no hole. */
    @Test
    void correctionsCountAgainstItsPrecisionEvenWhereTheServedModelSaidNo() {
        start(USUAL + ", loss: zero-one, metrics: {precision: 0.9}");
        for (int i = 0; i < 3000; i++) {
            rig.offer(row(i, true, i % 10 != 0).replace("{'f", "{'id': " + i + ", 'f"));
            if (i % 30 == 0) {
                rig.offer("{'id': " + i + ", 'label': 0}");
            }
        }

        assertThat(trial().metrics().get(0).value()).isEqualTo(1);
        assertThat(trial().metrics().get(0).obstacle()).isEqualTo(Obstacle.HOLES);
    }

    @Test
    void aLeadOverAVersionThatWasReplacedIsNoLeadOverTheOneThatServes() {
        start(USUAL + ", fields: {model-version: v}");
        offer(2000, i -> row(i, i % 11 != 1, i % 2 == 0).replace("{'f", "{'v': 'old', 'f"));
        assertThat(trial().recommended()).isTrue();

        offer(200, i -> row(i, i % 11 != 1, i % 15 != 2).replace("{'f", "{'v': 'new', 'f"));
        rig.restart();
        assertThat(trial().obstacle()).isEqualTo(Obstacle.UNPROVEN_AGAINST_VERSION);

        offer(1000, i -> row(i, i % 11 != 1, i % 2 == 0).replace("{'f", "{'v': 'new', 'f"));
        assertThat(trial().recommended()).isTrue();
    }

    /** Its log loss on a wrong answer is 10. */
    @Test
    void maxLossIsAPromiseThatItMustKeepToo() {
        start(USUAL + ", loss: log, max-loss: 3");
        send(2000, i -> true, i -> i % 2 == 0);
        assertThat(Advice.of(posterior(), rig.last().lossName())).contains("is recommended", "cut off at 3");

        send(1, i -> false, i -> true);
        rig.restart();
        assertThat(trial().obstacle()).isEqualTo(Obstacle.ABOVE_MAX_LOSS);
    }

    @Test
    void aNewEpochComparesItWithTheNewServedModel() {
        start(USUAL);
        send(2000, i -> true, i -> i % 2 == 0);
        rig.reset("a new model");
        send(10, i -> true, i -> true);

        assertThat(trial().againstServed().n()).isEqualTo(10);
        assertThat(trial().recommended()).isFalse();
        assertThat(posterior().deployedN()).isEqualTo(2010);
    }

    @Test
    void aRestartChangesNothing() {
        start(USUAL + ", loss: zero-one, metrics: {recall: 0.5, auc: 0.5, brier: 0.2}");
        send(700, i -> i % 20 != 0, i -> i % 3 != 1);
        TrialReport before = trial();
        assertThat(before.metrics()).hasSize(3);

        assertThat(rig.restart().monitor.status().bound().posteriors().get(0).trial())
                .isEqualTo(before);
    }

    @Test
    void withoutAServedModelThereIsNothingToRecommendItOver() {
        rig = new Rig("trainer: {every: 200}");
        rig.predict(200, null);
        rig.activate(Posteriors.answering(rig.jobs.get(0), 10));
        rig.predict(500, null);

        assertThat(trial().againstTrivial().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(trial().obstacle()).isEqualTo(Obstacle.NO_SERVED_MODEL);
    }

    @Test
    void theTrainerGetsTheServedOutputAndNothingThatTheLabelDecides() {
        rig = new Rig("trainer: {use-served: true}");
        rig.send(
                "{'features': {'x': 1, 'served_probability': 7}, 'prediction': 't', 'loss': 1, 'label': 0}",
                "{'features': {'x': 1}, 'prediction': 't', 'label': 't'}");

        assertThat(rig.examples)
                .extracting(Example::features)
                .containsOnly(Map.of("x", new Feature.Numeric(1), "served_prediction", new Feature.Category("1")));
    }

    /** Both models err on a tenth of the samples, each on its own. */
    @Test
    void oneThatIsJustAsGoodIsHardlyEverRecommended() {
        int streams = Simulation.size(20, 1000);
        int ever = 0;
        for (int seed = 0; seed < streams; seed++) {
            var random = new Random(seed);
            start(USUAL);
            send(1500, i -> random.nextInt(10) > 0, i -> random.nextInt(10) > 0);
            ever += rig.bounds.stream()
                            .anyMatch(bound -> bound.recommendedPosterior().isPresent())
                    ? 1
                    : 0;
        }

        Simulation.report("an equal posterior was ever recommended in %d of %d streams", ever, streams);
        assertThat((double) ever).isLessThanOrEqualTo(0.05 * streams);
    }
}
