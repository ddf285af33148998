package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.bounds.State;
import dev.ville.demo.DemoStream;
import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.BoundRecord;
import dev.ville.report.Judgement;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The verdict's own rules: the burn, staleness, a backlog, and a change of threshold. */
class VerdictTest {
    private static final String RIGHT = "{'prediction': 1, 'label': 1}";
    private static final String WRONG = "{'prediction': 0, 'label': 1}";

    /** Errs on one sample in twenty. */
    static String healthy(int i) {
        return i % 20 == 0 ? WRONG : RIGHT;
    }

    @Test
    void aModelThatHasJustFailedIsBreachedWhileItsWindowIsStillCertified() {
        var rig = new Rig("threshold: 0.15").offer(0, 10_000, VerdictTest::healthy);
        rig.now = Rig.START.plusSeconds(60);
        rig.offer(0, 400, i -> WRONG);

        assertThat(rig.last().series().state()).isEqualTo(State.CERTIFIED);
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.judgement().sinceN()).isBetween(10_016L, 10_060L);
        assertThat(rig.judgement().since()).isEqualTo(rig.now);
        assertThat(rig.judgement().recentFrom()).isEqualTo(Rig.START);
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.kind() == Alert.Kind.BURN)
                .singleElement()
                .satisfies(burn -> {
                    assertThat(burn.onset()).isEqualTo(10_001);
                    assertThat(burn.onsetTime()).isEqualTo(rig.now);
                });
        assertThat(rig.alerts(Alert.Kind.BREACH)).isEmpty();
        Judgement before = rig.judgement();
        assertThat(rig.restart().judgement()).isEqualTo(before);
    }

    @Test
    void aModelThatIsAlwaysWrongNeedsNoFullBlock() {
        var rig = new Rig("threshold: 0.15").offer(0, 960, i -> WRONG);

        assertThat(rig.last().series().state()).isEqualTo(State.WARMING_UP);
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.alerts(Alert.Kind.BURN)).containsExactly("firing 47");
        assertThat(rig.judgement().message()).contains("allowance", "at least 99.1%");
    }

    @Test
    void theDemoIsBreachedOnceAndSoon() {
        for (long seed = 1; seed <= 5; seed++) {
            var stream = new DemoStream(seed);
            var rig = new Rig("threshold: 0.15")
                    .offer(0, 50_000, i -> stream.next().toString());
            List<BoundRecord> changes = new ArrayList<>();
            boolean breached = false;
            for (BoundRecord record : rig.bounds) {
                if (breached != (Verdict.of(record.series().state(), record.burn(), false) == Verdict.BREACHED)) {
                    breached = !breached;
                    changes.add(record);
                }
            }
            assertThat(changes).as("seed %d", seed).hasSize(2);
            assertThat(changes.get(0).series().n() - DemoStream.DRIFT_START).isBetween(1L, 450L);
        }
    }

    @Test
    void aNewThresholdKeepsTheSumsAndTheBreach() {
        var rig = new Rig("threshold: 0.10, segment-by: s")
                .offer(
                        0,
                        3000,
                        i -> "{'s': 'a', 'predictions': {'champion': " + (i % 100 < 39 ? 0 : 1)
                                + ", 'v2': 1}, 'label': 1}");
        int alerts = rig.alerts.size();

        MonitorStatus status = rig.configure("threshold: 0.11, segment-by: s")
                .restart()
                .monitor
                .status();

        assertThat(status.bound().epoch().number()).isZero();
        assertThat(Stream.concat(Stream.of(status.whole()), status.parts().stream()))
                .hasSize(4)
                .allSatisfy(series -> {
                    assertThat(series.bound().series().n()).isEqualTo(3000);
                    assertThat(series.bound().threshold()).isEqualTo(0.11);
                });
        assertThat(status.bound().series().state()).isEqualTo(State.BREACHED);
        assertThat(rig.alerts).hasSize(alerts);
    }

    @Test
    void aStricterThresholdIsJudgedAtOnceAndNoneResolvesTheIncidents() {
        var rig = new Rig("threshold: 0.15").offer(0, 5000, VerdictTest::healthy);

        assertThat(rig.configure("threshold: 0.02").verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.configure("").verdict()).isEqualTo(Verdict.NO_THRESHOLD);
        assertThat(rig.alerts(Alert.Kind.BREACH)).containsExactly("firing 5000", "resolved 5000");
    }

    @Test
    void anUnboundedLossStartsAgainUnderANewThreshold() {
        var rig = new Rig("loss: given, threshold: 1").offer(0, 50, i -> "{'loss': 3}");

        BoundRecord after =
                rig.configure("loss: given, threshold: 2").monitor.status().bound();

        assertThat(after.series().n()).isZero();
        assertThat(after.epoch().reason()).isEqualTo("threshold changed from 1.0 to 2.0");
    }

    @Test
    void aBacklogOfMoreThanFiveMinutesIsADoubtUntilItIsWorkedOff() {
        var rig = new Rig("threshold: 0.15, segment-by: s").offer(0, 2000, i -> "{'s': 'a', 'loss': 0}");
        rig.backlog = new Backlog(65_000, rig.now);

        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        rig.pass(Duration.ofSeconds(1));
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().since()).isEqualTo(Rig.START.plus(Backlog.LIMIT));
        assertThat(rig.monitor.status().segments())
                .extracting(SeriesStatus::verdict)
                .containsExactly(Verdict.DOUBTFUL);

        rig.backlog = null;
        rig.pass(Duration.ofSeconds(1));
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.judgement().since()).isEqualTo(rig.now);
        assertThat(rig.alerts(Alert.Kind.DOUBT)).containsExactly("firing 2000", "resolved 2000");
    }

    @Test
    void aBacklogThatIsGoneAfterARestartResolvesItsDoubt() {
        var rig = new Rig("threshold: 0.15").offer(0, 2000, VerdictTest::healthy);
        rig.backlog = new Backlog(65_000, Instant.EPOCH);
        rig.pass(Duration.ZERO);
        rig.backlog = null;

        rig.restart().pass(Duration.ZERO);

        assertThat(rig.alerts(Alert.Kind.DOUBT)).containsExactly("firing 2000", "resolved 2000");
    }

    @Test
    void aBacklogIsOneIncidentThroughChangesOfTheVerdictAndARestart() {
        var rig = new Rig("threshold: 0.15, window: 200").offer(0, 2000, i -> RIGHT);
        rig.backlog = new Backlog(65_000, Instant.EPOCH);
        rig.pass(Duration.ZERO);

        rig.offer(0, 400, i -> i % 8 == 0 ? WRONG : RIGHT);
        assertThat(rig.verdict()).isEqualTo(Verdict.UNCERTIFIED);
        rig.restart().offer(0, 400, i -> RIGHT);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        rig.backlog = null;
        rig.pass(Duration.ZERO);

        assertThat(rig.alerts(Alert.Kind.DOUBT)).containsExactly("firing 2000", "resolved 2800");
    }

    @Test
    void stalenessReplacesEveryVerdictButABreach() {
        var good = new Rig("threshold: 0.15").offer(0, 2000, VerdictTest::healthy);
        var bad = new Rig("threshold: 0.15").offer(0, 100, i -> WRONG);

        good.pass(Duration.ofDays(2));
        bad.pass(Duration.ofDays(2));

        assertThat(good.verdict()).isEqualTo(Verdict.STALE);
        assertThat(good.judgement().since()).isEqualTo(Rig.START.plus(Duration.ofDays(1)));
        assertThat(bad.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(bad.judgement().reasons()).contains(Wording.STALE);
        assertThat(good.offer(RIGHT).judgement().since()).isEqualTo(good.now);
    }

    @Test
    void classesThatNeverMatchPutARateInDoubt() {
        var rig = new Rig("loss: false-positive-rate, positive-class: fraud, threshold: 0.15")
                .offer(0, 1000, i -> "{'prediction': '" + (i % 2 == 0 ? "FRAUD" : "OK") + "', 'label': 'ok'}");

        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains("share no class");
    }
}
