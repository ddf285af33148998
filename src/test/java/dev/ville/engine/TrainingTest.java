package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.bounds.State;
import dev.ville.engine.training.Job;
import dev.ville.model.Served;
import dev.ville.model.posterior.Posteriors;
import dev.ville.model.posterior.Recipe;
import dev.ville.report.Alert;
import dev.ville.report.PosteriorReport;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrainingTest {
    private static final double RIGHT = 10;
    private static final double WRONG = -10;

    private final Rig rig = new Rig("threshold: 0.2, window: 500, trainer: {every: 1000}");

    private void answer(int job, double weight) {
        rig.activate(Posteriors.answering(rig.jobs.get(job), weight));
    }

    @Test
    void jobsComeOnScheduleAndOnABreachWithItsOnset() {
        rig.predict(1200, "1");
        rig.predict(1300, "0");
        long breach = Long.parseLong(rig.alerts(Alert.Kind.BREACH).get(0).substring("firing ".length()));
        assertThat(rig.jobs)
                .extracting(job -> job.version() + " " + job.cause() + " " + job.firstUseful() + " " + job.lastIndex())
                .containsExactly("0 schedule 1 1000", "1 breach 1201 " + breach, "2 schedule 1201 " + (breach + 1000));
    }

    @Test
    void aCertificateLeavesOutTheSamplesBetweenItsJobAndItsActivation() {
        rig.predict(1250, "1");
        answer(0, RIGHT);
        rig.predict(10, "1");
        PosteriorReport report = rig.last().posteriors().get(0);
        assertThat(report.n()).isEqualTo(900 + 10);
        assertThat(report.deployedN()).isEqualTo(10);
    }

    @Test
    void eachJobIsAnsweredOnceAndOnlyAfterItWasIssued() {
        rig.predict(3000, "1");
        answer(1, RIGHT);
        assertThatThrownBy(() -> answer(1, WRONG)).hasMessageContaining("already answered");
        assertThatThrownBy(() -> answer(0, RIGHT)).hasMessageContaining("overtaken");
        Job job = rig.jobs.get(2);
        for (Job forged : List.of(
                new Job("m", 3, 1, 3000, job.history(), job.loss(), 0.05, Recipe.DEFAULTS, 1000, "schedule"),
                new Job("m", 2, 1, 3001, job.history(), job.loss(), 0.05, Recipe.DEFAULTS, 1000, "schedule"),
                new Job("other", 2, 1, 3000, job.history(), job.loss(), 0.05, Recipe.DEFAULTS, 1000, "schedule"),
                new Job("m", 2, 1, 3000, job.history(), job.loss(), 0.5, Recipe.DEFAULTS, 1000, "schedule"))) {
            assertThatThrownBy(() -> rig.activate(Posteriors.answering(forged, RIGHT)))
                    .hasMessageStartingWith("posterior");
        }
        assertThat(rig.stored).containsOnlyKeys(1L);
    }

    @Test
    void theNewestThreeAreScored() {
        for (int job = 0; job < 5; job++) {
            rig.predict(1000, "1");
            answer(job, RIGHT);
        }
        rig.predict(1, "1");
        assertThat(rig.last().posteriors()).extracting(PosteriorReport::version).containsExactly(4L, 3L, 2L);
        assertThat(rig.stored).containsOnlyKeys(4L, 3L, 2L);
    }

    @Test
    void aPosteriorNeverSpeaksForTheServedModel() {
        rig.predict(1100, "0");
        answer(1, RIGHT);
        rig.now = Rig.START.plus(Duration.ofDays(2));
        rig.predict(3000, null);
        assertThat(rig.bounds).hasSize(1100);
        assertThat(rig.monitor.status().bound().series().state()).isEqualTo(State.BREACHED);
        assertThat(rig.monitor.status().bound().posteriors().get(0).certificate())
                .isLessThan(0.2);
        assertThat(rig.pass(Duration.ZERO)).as("stale").isTrue();
    }

    @Test
    void withoutPredictionsTheSeriesFollowsTheNewestPosteriorAcrossVersions() {
        rig.predict(2000, null);
        assertThat(rig.bounds).isEmpty();
        assertThat(rig.examples).hasSize(2000);
        answer(0, RIGHT);
        rig.predict(30, null);
        answer(1, WRONG);
        rig.predict(10, null);
        assertThat(rig.last().series().n()).isEqualTo(40);
        assertThat(rig.last().series().mean()).isEqualTo(0.25);

        rig.predict(1, "1");
        assertThat(rig.last().epoch().number()).isEqualTo(1);
        assertThat(rig.last().series().n()).isEqualTo(1);
    }

    @Test
    void theCertificateAlertFollowsTheNewestPosteriorAndWaitsABlock() {
        rig.predict(1000, "1");
        answer(0, WRONG);
        rig.predict(1000, "1");
        answer(1, RIGHT);
        rig.predict(200, "1");
        assertThat(rig.alerts(Alert.Kind.CERTIFICATE)).hasSize(2).endsWith("resolved 2100");
    }

    @Test
    void indexesAndVersionsOutliveEpochsWhileAnotherLossWithdrawsPosteriors() {
        rig.predict(2000, "1");
        answer(0, RIGHT);
        rig.reset("new model");
        assertThat(rig.monitor.status().bound().posteriors()).hasSize(1);
        rig.configure("loss: brier, trainer: {every: 1000}");
        assertThat(rig.stored).isEmpty();
        assertThatThrownBy(() -> answer(1, RIGHT)).hasMessageContaining("withdrawn");
        rig.take(1000, Served.NOTHING, "1");
        assertThat(rig.jobs.get(2)).extracting(Job::version, Job::lastIndex).containsExactly(2L, 3000L);
    }
}
