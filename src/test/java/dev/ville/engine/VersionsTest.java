package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ville.bounds.State;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.report.VersionReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest {
    private static final String VERSIONED = "fields: {model-version: v}, threshold: 0.2, window: 200";

    private static String sample(Object version, boolean wrong) {
        return "{'v': '" + version + "', 'prediction': " + (wrong ? 0 : 1) + ", 'label': 1}";
    }

    private static List<String> names(Rig rig) {
        return rig.monitor.status().versions().stream()
                .map(each -> each.name().version())
                .toList();
    }

    @Test
    void versionsSplitOneDeltaAndAreNamesAndNoNumbers() {
        var rig = new Rig(VERSIONED);
        Stream.of("'1.1'", "'1.10'", "null", "1.1", "' 1.10'")
                .forEach(version -> rig.send("{'v': " + version + ", 'prediction': 1, 'label': 1}")
                        .restart());

        assertThat(rig.monitor.status().versions())
                .extracting(
                        each -> each.name().version(),
                        each -> each.bound().series().n(),
                        SeriesStatus::delta)
                .containsExactly(
                        tuple("1.1", 2L, 0.05 * (10.0 / 110)),
                        tuple("1.10", 2L, 0.05 * (10.0 / 132)),
                        tuple("(missing)", 1L, 0.05 * (10.0 / 156)));
    }

    @Test
    void weeklyReleasesGetTheirOwnLabelsThirtyDaysLateAndAreRetiredAfterThose() {
        var rig = new Rig(VERSIONED + ", labels: {wait: 35d}");
        int daily = 40;
        Map<String, BoundRecord> last = new HashMap<>();
        for (int day = 0; day < 120; day++) {
            int today = day;
            rig.offer(
                    day * daily,
                    (day + 1) * daily,
                    id -> "{'id': " + id + ", 'v': 'w" + today / 7 + "', 'prediction': "
                            + (today / 7 == 2 && id % 2 == 0 ? 0 : 1) + "}");
            // Each label names the release that runs when it comes.
            rig.offer(
                    Math.max(0, day - 30) * daily,
                    Math.max(0, day - 29) * daily,
                    id -> "{'id': " + id + ", 'v': 'w" + today / 7 + "', 'label': 1}");
            rig.restart().pass(Duration.ofDays(1));
            if (day == 20) {
                assertThat(rig.monitor.status().versions())
                        .extracting(SeriesStatus::verdict)
                        .hasSize(3)
                        .containsOnly(Verdict.STALE);
            }
        }
        rig.bounds.stream()
                .filter(record -> record.name().version() != null)
                .forEach(record -> last.put(record.name().version(), record));

        IntStream.range(0, 12).forEach(week -> {
            assertThat(last.get("w" + week).series().n()).isEqualTo(7L * daily);
            assertThat(last.get("w" + week).series().mean()).isEqualTo(week == 2 ? 0.5 : 0);
        });
        assertThat(names(rig)).containsExactly("w11", "w12", "w13", "w14", "w15", "w16", "w17");
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.kind() == Alert.Kind.BREACH
                        && alert.figures().name().version() != null)
                .extracting(Alert::message)
                .satisfiesExactly(
                        fired -> assertThat(fired).startsWith("m [version w2]: The true error rate"),
                        closed -> assertThat(closed).contains("gone quiet, and was retired"));
        assertThat(rig.states).hasSize(3 + 2 * 7);
    }

    @Test
    void aBadCanaryIsBreachedAndProvenWorseWhileTheWholeIsCertified() {
        var rig = new Rig("fields: {model-version: v}, threshold: 0.2, window: 1000");
        rig.offer(0, 8000, i -> i % 20 == 7 ? sample("canary", i % 40 == 7) : sample("stable", i % 20 == 0))
                .restart();

        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("version canary").verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.series("version canary").version().against())
                .containsExactly(new VersionReport.Rival("stable", ComparisonReport.Verdict.WORSE));
        assertThat(rig.series("version stable").version().against())
                .containsExactly(new VersionReport.Rival("canary", ComparisonReport.Verdict.BETTER));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id': @, 'v': 'canary', 'prediction': 'NaN', 'label': 1}",
                "{'id': @, 'v': 'canary', 'prediction': 0, 'time': 'soon', 'label': 1}",
                "{'id': @, 'v': 'canary', 'prediction",
                "{'id': @, 'v': {'name': 'canary'}, 'prediction': 0, 'label': 1}",
                "{'id': @, 'v': 'canary', 'label': 1}",
                "{'id': @, 'v': 'canary', 'prediction': 0}|{'id': @, 'label': {}}",
                "{'id': @, 'v': 'canary', 'prediction': 0, 'label': 0}|{'id': @, 'label': 1}"
            })
    void aCanaryWhoseErrorsHideIsNeitherCertifiedNorBetter(String hidden) {
        var rig = new Rig("fields: {model-version: v}, threshold: 0.2, window: 1000");
        for (int i = 0; i < 6000; i++) {
            rig.offer((i % 20 == 7 ? sample("canary", false) : i % 20 == 8 ? hidden : sample("stable", i % 10 == 0))
                    .replace("@", "" + i)
                    .split("\\|", -1));
        }

        SeriesStatus canary = rig.restart().series("version canary");
        assertThat(canary.bound().series().state()).isEqualTo(State.CERTIFIED);
        assertThat(canary.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(canary.version().against())
                .extracting(VersionReport.Rival::verdict)
                .containsExactly(ComparisonReport.Verdict.UNDECIDED);
    }

    @Test
    void aHoleOfNoKnownVersionCountsOnceInEachAndLeavesWithItsRange() {
        var rig = new Rig(VERSIONED).offer(0, 100, i -> sample(i % 2, false)).offer("{'v': ");
        assertThat(rig.series("version 0").judgement().holes()).isEqualTo(1);

        rig.offer(0, 100, i -> sample(i % 2, false)).restart();
        assertThat(rig.monitor.status().versions())
                .extracting(each -> each.judgement().holes())
                .containsExactly(1L, 1L);

        rig.offer(0, 400, i -> sample(0, false));
        assertThat(rig.monitor.status().versions())
                .extracting(each -> each.judgement().holes())
                .containsExactly(0L, 1L);
    }

    @Test
    void holesWaitWithTheirVersionsPredictions() {
        var rig = new Rig(VERSIONED + ", labels: {wait: 35d}");
        rig.offer(0, 4000, i -> "{'id': " + i + ", 'v': 'a', 'prediction': " + (i % 2 == 0 ? "'NaN'" : 1) + "}")
                .restart();
        rig.offer(0, 2000, i -> "{'id': " + (2 * i + 1) + ", 'label': 1}");

        assertThat(rig.series("version a").verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void aVersionsVerdictIsItsWorstMetricsAndItsAucRanksOnlyItsOwnScores() {
        var rig = new Rig("fields: {model-version: v}, window: 200, metrics: {auc: 0.8, recall: 0.6}");
        rig.offer(
                        0,
                        2000,
                        i -> "{'v': '" + (i % 4 < 2 ? "low" : "high") + "', 'probability': "
                                + (i % 4 < 2 ? 0.1 + 0.1 * (i % 2) : 0.4 + 0.4 * (i % 2)) + ", 'label': " + i % 2 + "}")
                .restart();

        assertThat(rig.series("version low").bound().metric().value()).isEqualTo(1);
        assertThat(rig.series("version low").ownVerdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("version low").verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.series("version high").verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aVersionWhoseLabelsStopGoesStaleWhileTheOthersGoOn() {
        var rig = new Rig(VERSIONED).offer(0, 600, i -> sample(i % 2, false));
        rig.pass(Duration.ofHours(20));
        rig.send(sample(0, false), "{'v': 1, 'prediction': 1}").pass(Duration.ofHours(20));

        assertThat(rig.restart().verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("version 0").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("version 1").verdict()).isEqualTo(Verdict.STALE);
        assertThat(rig.alerts(Alert.Kind.STALE)).isEmpty();
        assertThat(rig.send("{'v': 1, 'prediction': 1}")
                        .restart()
                        .series("version 1")
                        .firing())
                .containsExactly(Alert.Kind.STALE);
        assertThat(rig.send(sample(1, false)).series("version 1").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.alerts(Alert.Kind.STALE)).containsExactly("firing 300", "resolved 301");
    }

    @Test
    void neitherTheLastVersionNorOneThatWaitsIsRetired() {
        var rig = new Rig(VERSIONED + ", labels: {wait: 60d}");
        rig.send(sample("done", false), "{'id': 1, 'v': 'waits', 'prediction': 0}", sample("last", true))
                .pass(Duration.ofDays(30));
        assertThat(names(rig)).containsExactly("waits", "last");

        rig.pass(Duration.ofDays(31));
        rig.pass(Duration.ofDays(8));
        assertThat(names(rig.restart())).containsExactly("last");

        assertThat(rig.send(sample("done", false)).series("version done").delta())
                .isEqualTo(0.05 * (10.0 / 182));
    }

    @Test
    void theOldestVersionMakesRoomUnlessAllStillWait() {
        var rig = new Rig(VERSIONED + ", max-versions: 2").offer(0, 50, i -> sample(i, false));
        assertThat(names(rig.restart())).containsExactly("48", "49");
        assertThat(rig.states).hasSize(3 + 2 * 2);

        rig.offer(0, 3, i -> "{'id': " + i + ", 'v': 'w" + i + "', 'prediction': 1}");
        assertThat(names(rig)).containsExactly("w0", "w1");
        assertThat(rig.monitor.status().warnings()).singleElement().asString().contains("max-versions");
    }

    @Test
    void aBreachedVersionIsTheLastToMakeRoom() {
        var rig = new Rig(VERSIONED + ", max-versions: 3").offer(0, 300, i -> sample("bad", true));
        rig.offer(0, 10, i -> sample(i, false));

        assertThat(names(rig)).containsExactly("bad", "8", "9");
    }

    @Test
    void twoVersionsThatTakeTurnsDoNotKeepRetiringEachOther() {
        var rig = new Rig(VERSIONED + ", max-versions: 1").offer(0, 600, i -> sample(i % 2, i % 2 == 0));

        assertThat(rig.series("version 0").verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.monitor.status().warnings()).singleElement().asString().contains("max-versions");
    }

    @Test
    void aNewEpochStartsTheVersionsAnewAndTakesNoEarlierPrediction() {
        var rig = new Rig(VERSIONED).send(sample("a", false), "{'id': 1, 'v': 'b', 'prediction': 0}");
        rig.reset("by hand");
        rig.restart().send("{'id': 1, 'label': 1}", sample("c", false));

        assertThat(names(rig)).containsExactly("c");
        assertThat(rig.series("version c").delta()).isEqualTo(0.05 * (10.0 / 110));
    }

    @Test
    void theVersionIsTheChampionsWhenAShadowsRecordComesFirst() {
        var rig = new Rig(VERSIONED + ", champion: champion");
        rig.send(
                "{'id': 1, 'v': 'shadow-9', 'predictions': {'shadow': 1}}",
                "{'id': 1, 'v': 'live-3', 'predictions': {'champion': 0}}",
                "{'id': 1, 'label': 1}");

        assertThat(names(rig)).containsExactly("live-3");
        assertThat(rig.series("version live-3").bound().series().mean()).isEqualTo(1);
    }

    @Test
    void theVersionMayBeAmongTheFeatures() {
        assertThat(names(new Rig(VERSIONED).send("{'features': {'v': 'a'}, 'prediction': 1, 'label': 1}")))
                .containsExactly("a");
    }

    @Test
    void aCanaryWhoseIdsStopMatchingIsNotCertifiedOnDefaultLabels() {
        var rig = new Rig(VERSIONED + ", labels: {wait: 1h, missing: {label: 0}, order: prediction}");
        rig.offer(
                0,
                4000,
                i -> i % 20 == 7
                        ? "{'id': '" + (i > 100 ? "canary-" : "") + i + "', 'v': 'canary', 'prediction': 0}"
                        : "{'id': " + i + ", 'v': 'stable', 'prediction': " + (i % 3 == 1 ? 1 : 0) + "}");
        rig.offer(0, 4000, i -> i % 3 == 1 ? "{'id': " + i + ", 'label': 1}" : null)
                .pass(Duration.ofHours(2));

        assertThat(rig.restart().series("version stable").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("version canary").verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.monitor.status().warnings())
                .anyMatch(warning -> warning.startsWith("Version 'canary' got a label for 2 of 200 predictions"));
    }

    @Test
    void aBuildNumberThatIsStoredAsAFloatKeepsItsDigits() {
        assertThat(names(new Rig(VERSIONED).send("{'v': 20260108.0, 'prediction': 1, 'label': 1}")))
                .containsExactly("20260108");
    }
}
