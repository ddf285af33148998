package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.report.ComparisonReport;
import dev.ville.report.Count;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several models whose outputs are not all there, or not all usable. */
class ChallengerTest {
    private final Rig rig = new Rig("threshold: 0.15, window: 1000");

    private static String both(Object champion, Object challenger) {
        return "{'predictions': {'champion': " + champion + ", 'v2': " + challenger + "}, 'label': 1}";
    }

    /** Right but for this many in a hundred. */
    private static int erring(int i, int percent) {
        return i * 37 % 100 < percent ? 0 : 1;
    }

    private ComparisonReport.Challenger challenger() {
        return rig.restart()
                .monitor
                .status()
                .bound()
                .comparison()
                .challenger("v2")
                .orElseThrow();
    }

    private SeriesStatus model(String name) {
        return rig.monitor.status().models().stream()
                .filter(each -> each.bound().name().model().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'probability': 1.7}", "{'prediction': [1, 2]}", "'NaN'"})
    void aChallengersUnusableOutputHidesNoErrorOfTheChampion(String unusable) {
        rig.offer(0, 2000, i -> erring(i, 40) == 0 ? both(0, unusable) : both(1, 1));

        assertThat(rig.monitor.status().bound().series().mean()).isEqualTo(0.4);
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(model("v2").verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.count(Count.UNUSABLE)).isEqualTo(800);
    }

    @Test
    void aChampionsUnusableOutputIsItsHoleAlone() {
        rig.offer(0, 2000, i -> both(i % 2 == 0 ? 1 : "'NaN'", 1));

        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(model("v2").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(challenger().difference()).isEqualTo(-0.5);
        assertThat(challenger().promotable()).isTrue();
    }

    @Test
    void aChallengerThatAnswersNanIsNotBetter() {
        rig.offer(0, 5000, i -> both(erring(i, 20), i % 5 < 2 ? "'NaN'" : 1));

        assertThat(challenger().verdict()).isEqualTo(ComparisonReport.Verdict.WORSE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'v2': 0}", "{'champion': null, 'v2': 0}"})
    void aCanarysRowsCountForItAloneEvenIfOneComesFirst(String canary) {
        rig.offer(
                0,
                2000,
                i -> i % 10 == 0 ? "{'predictions': " + canary + ", 'label': 1}" : "{'prediction': 1, 'label': 1}");

        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(1800);
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.judgement().holes()).isZero();
        assertThat(model("v2").bound().series().n()).isBetween(199L, 200L);
        assertThat(model("v2").verdict()).isEqualTo(Verdict.BREACHED);
    }

    @Test
    void aCanaryKeepsNoChampionFresh() {
        rig.offer(0, 1000, i -> both(1, 1));
        rig.now = rig.now.plus(Duration.ofDays(2));

        rig.offer("{'predictions': {'v2': 1}, 'label': 1}").pass(Duration.ZERO);

        assertThat(rig.verdict()).isEqualTo(Verdict.STALE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'label': 1"})
    void aShadowModelsOwnRecordDoesNotTakeTheChampionsId(String label) {
        var named = new Rig("threshold: 0.15, champion: live");
        for (int id = 0; id < 100; id++) {
            named.offer(
                    "{'id': " + id + ", 'predictions': {'v2': 1}" + label + "}",
                    "{'id': " + id + ", 'prediction': 0" + label + "}",
                    "{'id': " + id + ", 'prediction': 0" + label + "}",
                    "{'id': " + id + ", 'label': 1}");
        }

        assertThat(named.monitor.status().bound().series().n()).isEqualTo(100);
        assertThat(named.verdict()).isEqualTo(Verdict.BREACHED);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, true", "6000, 45, false", "100, 100, false"})
    void aChallengerThatWasGoodMustStillBe(int last, int percent, boolean promotable) {
        rig.offer(0, 20_000, i -> both(erring(i, 20), erring(i + 7, 5)));
        rig.offer(0, last, i -> both(erring(i, 20), erring(i + 7, percent)));

        assertThat(challenger().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(challenger().promotable()).isEqualTo(promotable);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "'NaN'"})
    void aChallengerThatFailsWhereTheChampionIsNotAskedIsKeptBack(String failure) {
        rig.offer(0, 3000, i -> both(erring(i, 10), 1));
        assertThat(challenger().promotable()).isTrue();

        rig.offer(0, 500, i -> "{'predictions': {'v2': " + (i % 5 < 3 ? failure : 1) + "}, 'label': 1}");
        assertThat(challenger().promotable()).isFalse();
    }

    @Test
    void aShadowModelsAnswersThatFollowTheLabelAreHolesOfTheComparison() {
        for (int id = 0; id < 3000; id++) {
            String shadow = "{'id': " + id + ", 'predictions': {'v2': " + erring(id + 50, 11) + "}}";
            String label = "{'id': " + id + ", 'label': 1}";
            boolean slow = erring(id + 50, 11) == 0;
            rig.offer(
                    "{'id': " + id + ", 'prediction': " + erring(id, 10) + "}",
                    slow ? label : shadow,
                    slow ? shadow : label);
        }

        assertThat(challenger().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(challenger().holes()).isPositive();
        assertThat(challenger().promotable()).isFalse();
    }

    @Test
    void aChampionThatNoLongerAnswersIsInDoubtAfterAWindow() {
        rig.offer(0, 1000, i -> both(1, 1)).offer(0, 1000, i -> "{'predictions': {'v2': 0}, 'label': 1}");
        assertThat(rig.restart().verdict()).isEqualTo(Verdict.CERTIFIED);

        assertThat(rig.offer("{'predictions': {'v2': 0}, 'label': 1}").verdict())
                .isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.offer(both(1, 1)).verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void recordsThatAChallengerMayHaveSpoiledKeepItBack() {
        rig.offer(0, 5000, i -> i % 5 < 2 ? "{'predictions': {'champion': 1, 'v2': oops" : both(erring(i / 5, 20), 1));

        assertThat(challenger().verdict()).isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(Reasons.againstPromoting(challenger())).get().asString().contains("could reverse that");
    }
}
