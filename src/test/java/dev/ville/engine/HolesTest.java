package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.bounds.State;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples that do not reach their series. The threshold is 0.15, and the recent range holds 1,000 to 1,199. */
class HolesTest {
    private static final String BASE = "threshold: 0.15, window: 1000";
    private static final Instant LONG_AGO = Rig.START.minus(Duration.ofDays(30));

    private static Rig rig(String more) {
        return new Rig(more.isEmpty() ? BASE : BASE + ", " + more);
    }

    private static String sample(int id, Object prediction) {
        return "{'id': " + id + ", 'prediction': " + prediction + ", 'label': 1}";
    }

    private static String prediction(int id, Object prediction) {
        return "{'id': " + id + ", 'prediction': " + prediction + "}";
    }

    private static String label(int id, int label) {
        return "{'id': " + id + ", 'label': " + label + "}";
    }

    private static void assertDoubtful(Rig rig, String reason) {
        assertThat(rig.restart().monitor.status().bound().series().state()).isEqualTo(State.CERTIFIED);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains(reason);
        assertThat(rig.monitor.status().whole().firing()).contains(Alert.Kind.DOUBT);
    }

    @Test
    void aCertifiedStateIsInDoubtFromTheHoleThatTakesItsBoundPastTheThreshold() {
        Rig rig = rig("").offer(0, 1000, i -> sample(i, 1));
        double upper = rig.last().series().recentUpper();
        int harmless = (int) (1000 * (0.15 - upper) / (1 - 0.15));

        rig.offer(0, harmless, i -> "{not json");
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.judgement().holes()).isEqualTo(harmless);

        assertDoubtful(rig.offer("{not json"), harmless + 1 + " rejected records");
    }

    @Test
    void aStrayRecordRaisesNoAlertAsTheBoundFirstPassesTheThreshold() {
        Rig rig = rig("").offer("{not json").offer(0, 2000, VerdictTest::healthy);

        assertThat(rig.alerts).isEmpty();
    }

    @Test
    void holesLeaveWithTheirBlockAndTheDoubtResolvesOnce() {
        Rig rig = rig("").offer(0, 1000, i -> sample(i, 1)).offer(0, 500, i -> "{not json");

        assertThat(rig.offer(1000, 2199, i -> sample(i, 1)).judgement().holes()).isEqualTo(500);
        assertThat(rig.offer(sample(2199, 1)).judgement().holes()).isZero();
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.alerts(Alert.Kind.DOUBT)).containsExactly("firing 1000", "resolved 2200");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "``         | 'NaN'",
                "``         | null",
                "labels: {} | 'NaN'",
                "labels: {} | null",
                "trainer: true | null",
                "`` | [1, 2]"
            })
    void aModelThatFailsOnHalfItsTrafficDoesNotPass(String settings, String failure) {
        Rig rig = rig(settings).offer(0, 4000, i -> sample(i, i % 2 == 0 ? 1 : failure));

        assertDoubtful(rig, "may be as high as 50.5%");
        assertThat(rig.judgement().holes()).isBetween(1000L, 1001L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "`` | 'NaN'",
                "`` | null",
                "labels: {} | 'NaN'",
                "labels: {} | null",
                "labels: {order: prediction} | 'NaN'"
            })
    void norWhenItsLabelsAllComeLater(String settings, String failure) {
        Rig rig = rig(settings)
                .offer(0, 6000, i -> prediction(i, i % 2 == 0 ? 1 : failure))
                .offer(0, 6000, i -> label(i, 1));

        assertDoubtful(rig, "may be as high as 50.53%");
        assertThat(rig.monitor.status().coverage()).isEqualTo(0.5);
    }

    @Test
    void norWhenTheLatestPredictionsAreTheOnesThatFailed() {
        Rig rig = rig("labels: {}")
                .offer(0, 3000, i -> prediction(i, 1))
                .offer(0, 500, i -> "{not json")
                .offer(0, 3000, i -> label(i, 1));

        assertDoubtful(rig, "500 rejected records");
    }

    @Test
    void labelsThatOnlyCameEarlyLeaveNoHole() {
        Rig rig = rig("labels: {}")
                .offer(0, 1000, i -> "{'id': " + i + ", 'label': 1, 'by': 'review'}")
                .offer(0, 1000, i -> prediction(i, 1));

        assertThat(rig.judgement().holes()).isZero();
        assertThat(rig.monitor.status().coverage()).isEqualTo(1);
    }

    @Test
    void labelsOfPredictionsThatWereNeverSentAreNoHoles() {
        Rig rig = rig("labels: {}").offer(0, 1000, i -> prediction(i, 1)).offer(0, 5000, i -> label(i, 1));

        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aRatesConditionRulesHolesOut() {
        Rig rig = rig("loss: miss-rate")
                .offer(0, 4000, i -> i % 2 == 0 ? sample(i, 1) : "{'prediction': 'NaN', 'label': 0}");

        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.judgement().holes()).isZero();
    }

    @Test
    void aLossAboveMaxLossBreaksTheAssumptionWhileItIsRecent() {
        var rig = new Rig("loss: given, max-loss: 10, threshold: 2, window: 1000")
                .offer(0, 2000, i -> "{'loss': " + (i % 50 == 0 ? 1000 : 0.5) + "}");

        assertDoubtful(rig, "above max-loss");
        assertThat(rig.judgement().message()).containsPattern("may be as high as 2[01]\\.");

        rig.offer(0, 1200, i -> "{'loss': 0.5}");
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.alerts(Alert.Kind.ASSUMPTION)).hasSize(2);
    }

    @Test
    void aHoleOfAnUnboundedLossIsChargedTwentyThresholds() {
        var rig =
                new Rig("loss: given, rms-limit: 1.5, threshold: 1, window: 1000").offer(0, 1000, i -> "{'loss': 0.2}");
        int harmless = (int) (1000 * (1 - rig.last().series().recentUpper()) / 19);

        assertThat(rig.offer(0, harmless, i -> "{'loss': 'NaN'}").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.offer("{'loss': 'NaN'}").verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void aHoleCountsInItsSegmentAndOneOfNoKnownSegmentInAll() {
        Rig rig = rig("segment-by: s")
                .offer(
                        0,
                        3000,
                        i -> "{'s': '" + "abb".charAt(i % 3) + "', 'prediction': " + (i % 3 == 2 ? "'NaN'" : 1)
                                + ", 'label': 1}");

        assertThat(rig.monitor.status().segments())
                .extracting(SeriesStatus::verdict)
                .containsExactly(Verdict.CERTIFIED, Verdict.DOUBTFUL);
        assertThat(rig.offer(0, 500, i -> "{not json").monitor.status().segments())
                .extracting(SeriesStatus::verdict)
                .containsOnly(Verdict.DOUBTFUL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'prediction': 1}", "{'prediction': 'NaN', 'label': 1}", "{'label': 1}", "{not json"})
    void underWorstCaseTheyAreMissingLossesWithOrWithoutAnId(String record) {
        Rig rig = rig("labels: {missing: worst-case}")
                .offer(0, 2000, i -> i % 10 < 3 ? record : "{'prediction': 1, 'label': 1}");

        assertThat(rig.last().missing()).isEqualTo(600);
        assertThat(rig.last().series().recentUpper()).isGreaterThan(0.3);
        assertThat(rig.verdict()).isEqualTo(Verdict.UNCERTIFIED);
        assertThat(rig.judgement().holes()).isZero();
    }

    @Test
    void underWorstCaseErrorsThatAreLabelledSoonerAreNoBreach() {
        Function<String, Rig> errorsFirst = order -> rig("labels: {missing: worst-case" + order + "}")
                .offer(0, 4000, i -> prediction(i, 1))
                .offer(0, 4000, i -> i % 20 == 0 ? label(i, 0) : null)
                .offer(0, 4000, i -> i % 20 == 0 ? null : label(i, 1));

        assertThat(errorsFirst.apply("").alerts).isEmpty();
        assertThat(errorsFirst.apply(", order: arrival").alerts(Alert.Kind.BREACH))
                .isNotEmpty();
    }

    @Test
    void anOrderThatNobodyChoseStartsNoEpoch() {
        Rig rig = rig("labels: {missing: worst-case, order: arrival}").offer(0, 10, i -> sample(i, 1));

        rig.configure(BASE + ", labels: {missing: worst-case}");

        assertThat(rig.monitor.settings().labelsOrDefaults().inPredictionOrder())
                .isTrue();
        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(10);
    }

    @Test
    void errorsThatAreHeldBehindAnUnlabelledPredictionDoNotPassMeanwhile() {
        Rig rig = rig("labels: {order: prediction}")
                .offer(0, 1000, i -> sample(i, 1))
                .offer(prediction(1000, 1));

        assertThat(rig.offer(1001, 3000, i -> sample(i, i % 20 == 0 ? 0 : 1)).verdict())
                .isEqualTo(Verdict.CERTIFIED);
        assertDoubtful(rig.offer(3000, 4000, i -> sample(i, 0)), "wait for earlier predictions");
        assertThat(rig.count(Count.PENDING)).isEqualTo(3000);
    }

    @Test
    void anUnlabelledSampleIsChargedNoMoreThanItCouldCost() {
        Rig rate = rig("loss: miss-rate, labels: {missing: worst-case}")
                .offer(0, 2000, i -> i % 2 == 0 ? "{'prediction': 1}" : "{'prediction': 1, 'label': 1}");
        Rig brier = rig("loss: brier, labels: {missing: worst-case}").offer(0, 1000, i -> "{'probability': 0.4}");

        assertThat(rate.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rate.last().series().n()).isEqualTo(1000);
        assertThat(brier.last().series().upper()).isBetween(0.36, 0.38);
    }

    @Test
    void aLullEndsNoWaitSoonerThanTheWaitAfterArrival() {
        Rig rig = rig("stale-after: 99d, labels: {wait: 7d, missing: {label: 0}}")
                .offer(0, 4000, i -> "{'id': " + i + ", 'time': '" + LONG_AGO + "', 'prediction': 0}");

        rig.pass(Duration.ofSeconds(75));
        assertThat(rig.count(Count.WAITING)).isEqualTo(4000);

        rig.offer(0, 4000, i -> i % 5 < 2 ? label(i, 1) : null);
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.judgement().message()).contains("2,400 predictions may still get the default label");
        rig.pass(Duration.ofDays(7));
        assertThat(rig.last().series().mean()).isEqualTo(0.4);
        assertDoubtful(rig, "Many default labels came at once");
    }

    @Test
    void anOldIncidentRaisesNoDoubtWhenTheDefaultLabelsOfItsTimeComeInSteadyTraffic() {
        Rig rig = rig("labels: {wait: 3000s, missing: {label: 0}}");
        for (int i = 0; i < 8000; i++) {
            rig.offer(prediction(i, i % 5 == 0 && (i < 1000 || i >= 2000) ? 1 : 0))
                    .offer(i, i + 1, id -> id % 5 == 0 ? label(id, 1) : null);
            rig.pass(Duration.ofSeconds(1));
        }

        assertThat(rig.alerts(Alert.Kind.DOUBT)).isEmpty();
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aLateLabelThatContradictsItsDefaultIsAHoleWhenTheDefaultCounts() {
        Rig rig = rig("stale-after: 99d, labels: {wait: 7d, missing: {label: 0}}")
                .offer(0, 5000, i -> "{'id': " + i + ", 'time': '" + LONG_AGO + "', 'prediction': 0}")
                .offer(
                        0,
                        5000,
                        i -> "{'id': " + i + ", 'time': '" + Rig.START + "', 'label': " + (i % 5 < 2 ? 1 : 0) + "}");

        rig.pass(Duration.ofDays(8));

        assertDoubtful(rig, "400 late labels that contradicted the default label");
    }

    @ParameterizedTest
    @CsvSource({"1, CERTIFIED", "0, DOUBTFUL"})
    void aLateLabelAndACorrectionAreChargedTheirOwnLoss(int prediction, Verdict verdict) {
        Rig late = rig("labels: {wait: 1m}").offer(0, 1000, i -> prediction(i, prediction));
        late.pass(Duration.ofHours(1));
        late.offer(1000, 2000, i -> sample(i, 1)).offer(0, 1000, i -> label(i, 1));
        Rig corrected = rig("").offer(0, 1000, i -> sample(i, i < 100 ? 0 : 1))
                .offer(1000, 2000, i -> sample(i, 1))
                .offer(0, 300, i -> label(prediction == 1 ? i % 100 : 1000 + i, 0));

        assertThat(late.verdict()).isEqualTo(verdict);
        assertThat(corrected.verdict()).isEqualTo(verdict);
        assertThat(corrected.judgement().holes()).isEqualTo(300);
    }

    @Test
    void idsThatAreUsedAgainHideNoBadModel() {
        Rig rig = rig("").offer(0, 1000, i -> sample(i, 1)).offer(0, 1000, i -> sample(i, 0));

        assertDoubtful(rig, "1,000 other predictions under an id that had been counted");
    }

    @Test
    void repeatsAndTheFurtherRowsOfAVisitRaiseNoDoubt() {
        var random = new Random(1);
        Rig visits = rig("").offer(0, 20_000, i -> sample(i / 20, random.nextInt(20) == 0 ? 0 : 1));
        Rig retried = rig("").offer(0, 1000, i -> sample(i, i == 0 ? 0 : 1)).offer(0, 1000, i -> sample(0, 0));

        assertThat(visits.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(retried.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(retried.judgement().holes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{order: prediction}", "{missing: {label: 0}}", "{missing: worst-case}"})
    void predictionsFromBeforeAResetStayOutOfTheNewEpoch(String labels) {
        Rig rig = rig("labels: " + labels).offer(0, 1200, i -> prediction(i, 1));
        rig.reset("a new model");

        rig.restart()
                .offer(0, 1000, i -> label(i, 0))
                .offer(0, 1000, i -> label(i, 1))
                .offer(2000, 2010, i -> sample(i, 1));
        rig.pass(Duration.ofDays(8));

        assertThat(rig.last().series().n()).isEqualTo(10);
        assertThat(rig.last().series().mean()).isZero();
        assertThat(rig.judgement().holes()).isZero();
        assertThat(rig.count(Count.EARLIER_EPOCH)).isEqualTo(1200);
        assertThat(rig.count(Count.PENDING)).isZero();
    }
}
