package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.bounds.State;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelJoinTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private static String prediction(Object id, Object value) {
        return "{'id': '" + id + "', 'prediction': " + value + "}";
    }

    private static String label(Object id, Object value) {
        return "{'id': '" + id + "', 'label': " + value + "}";
    }

    private static String at(String record, Instant time) {
        return record.replace("}", ", 'time': '" + time + "'}");
    }

    private static List<Double> losses(Rig rig) {
        return rig.bounds.stream().map(BoundRecord::loss).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order: arrival",
                "order: prediction",
                "missing: worst-case",
                "missing: {label: 0}, order: prediction"
            })
    void anyInterleavingOfTheSameRecordsGivesTheSameTotals(String policy) {
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            List<String> records = new ArrayList<>();
            long labelled = 0;
            long errors = 0;
            long unlabelled = 0;
            long unlabelledPositives = 0;
            long repeats = 0;
            long strays = 0;
            for (int id = 0; id < 60; id++) {
                int predicted = random.nextInt(2);
                int actual = random.nextInt(2);
                int predictions = random.nextInt(3);
                int labels = random.nextInt(3);
                records.addAll(Collections.nCopies(predictions, prediction(id, predicted)));
                records.addAll(Collections.nCopies(labels, label(id, actual)));
                repeats += Math.max(0, predictions - 1) + Math.max(0, labels - 1);
                if (predictions == 0) {
                    strays += Math.min(1, labels);
                } else if (labels == 0) {
                    unlabelled++;
                    unlabelledPositives += predicted;
                } else {
                    labelled++;
                    errors += predicted ^ actual;
                }
            }
            Collections.shuffle(records, random);

            var rig = new Rig("labels: {wait: 1h, " + policy + "}");
            for (String record : records) {
                rig.send(record).pass(Duration.ofSeconds(random.nextInt(10)));
                if (random.nextInt(10) == 0) {
                    rig.restart();
                }
            }
            rig.pass(HOUR.multipliedBy(2));

            assertThat(List.of(
                            rig.count(Count.LABELLED),
                            rig.count(Count.UNLABELLED),
                            rig.count(Count.DUPLICATES),
                            rig.count(Count.UNMATCHED),
                            rig.count(Count.WAITING),
                            rig.count(Count.CORRECTIONS)))
                    .as("seed " + seed)
                    .containsExactly(labelled, unlabelled, repeats, strays, 0L, 0L);
            assertThat(rig.last().series().n()).isEqualTo(labelled + (policy.contains("missing") ? unlabelled : 0));
            assertThat(losses(rig).stream().filter(loss -> loss == 1).count())
                    .isEqualTo(errors + (policy.contains("label") ? unlabelledPositives : 0));

            rig.pass(Duration.ofDays(15));
            assertThat(rig.entries).as("all is forgotten after the horizon").isEmpty();
        }
    }

    @Test
    void inPredictionOrderASampleWaitsForAllBeforeIt() {
        var rig = new Rig("loss: absolute, labels: {wait: 1h, order: prediction}");
        rig.send(prediction("a", 1), prediction("never", 2), prediction("c", 3), label("c", 0));
        assertThat(rig.bounds).isEmpty();

        rig.send(label("a", 0));
        assertThat(losses(rig)).containsExactly(1.0);

        rig.pass(HOUR.plusSeconds(1));
        assertThat(losses(rig)).containsExactly(1.0, 3.0);
    }

    @Test
    void withNoConfigurationALabelJoinsOnTheSameTopic() {
        var rig = new Rig("");
        rig.send(label("a", 1), prediction("a", 1), prediction("b", 1), "{'id': 'b', 'label': 0, 'reviewer': 'x'}");

        assertThat(losses(rig)).containsExactly(0.0, 1.0);
        assertThatThrownBy(() -> rig.send("{'id': 'c', 'label': 0, 'my_prediction': 1}"))
                .hasMessageContaining("--prediction");
    }

    @Test
    void aRepeatOrACorrectionChangesNoSumWithinTheHorizon() {
        var rig = new Rig("");
        String sample = "{'id': 7, 'prediction': 1, 'label': 1}";
        rig.send(sample, sample.replace("7", "'7'"), sample.replace("7", "7.0"), label(7, 0));
        rig.pass(Duration.ofDays(13));
        rig.send(sample);
        assertThat(rig.bounds).hasSize(1);
        assertThat(List.of(rig.count(Count.DUPLICATES), rig.count(Count.CORRECTIONS)))
                .containsExactly(4L, 1L);

        rig.pass(Duration.ofDays(2));
        assertThat(rig.send(sample).bounds).hasSize(2);
    }

    @Test
    void idsOfTwoEpochsShareNoSlotThoughTheyAreSavedTogether() {
        var rig = new Rig("");
        rig.host.saves().defer();
        rig.send("{'id': 1, 'prediction': 1, 'label': 1}");
        rig.reset("a test");
        rig.send("{'id': 2, 'prediction': 1, 'label': 1}", "{'id': 3, 'prediction': 1, 'label': 1}");
        rig.host.saves().writeAll();

        assertThat(rig.entries.keySet())
                .filteredOn(key -> key.startsWith("m\0q"))
                .hasSize(2);
        assertThat(rig.restart().send("{'id': 3, 'prediction': 1, 'label': 1}").count(Count.DUPLICATES))
                .isOne();
    }

    @Test
    void aLabelAfterTheWaitIsLateAndChangesNoSum() {
        var rig = new Rig("labels: {wait: 1h}");
        rig.send(
                prediction("expired", 1),
                at(prediction("timed", 1), Rig.START),
                at(label("timed", 1), Rig.START.plus(HOUR).plusSeconds(1)));
        rig.pass(HOUR.multipliedBy(2));
        rig.send(label("expired", 1));

        assertThat(rig.bounds).isEmpty();
        assertThat(List.of(rig.count(Count.LATE), rig.count(Count.UNLABELLED))).containsExactly(2L, 2L);
    }

    @Test
    void oneTimestampFarInTheFutureExpiresNothing() {
        var rig = new Rig("labels: {wait: 1h}");
        Instant backlog = Rig.START.minus(Duration.ofDays(100));
        rig.send(at(prediction("a", 1), backlog), at(prediction("b", 1), backlog));
        rig.now = rig.now.plusSeconds(20);
        rig.send(
                at(prediction("wild", 1), Instant.parse("2999-01-01T00:00:00Z")),
                at(prediction("today", 1), Rig.START),
                at(prediction("c", 1), backlog));
        rig.pass(Duration.ofSeconds(20));
        rig.send(at(label("a", 1), backlog.plusSeconds(60)), at(label("b", 1), backlog.plusSeconds(180)));

        assertThat(rig.bounds).hasSize(2);
        assertThat(rig.monitor.status().delay()).isEqualTo(new LabelDelay(2, 240, 180));
        assertThat(rig.monitor.status().coverage()).isEqualTo(0.4);
        rig.pass(HOUR.multipliedBy(2));
        assertThat(rig.count(Count.WAITING))
                .as("the wild one waits from its arrival")
                .isZero();
    }

    @Test
    void aBacklogEndsWaitsByItsOwnTimesAndNotByTheWallClock() {
        var rig = new Rig("labels: {wait: 1h}");
        Instant backlog = Rig.START.minus(Duration.ofDays(100));
        for (int minute = 0; minute < 200; minute++) {
            rig.now = rig.now.plusSeconds(1);
            rig.send(at(prediction(minute, 1), backlog.plusSeconds(60L * minute)));
        }

        assertThat(rig.count(Count.WAITING)).isEqualTo(62);
    }

    @Test
    void noWaitEndsWhileItsLabelMayStillBeInABacklog() {
        var rig = new Rig("labels: {wait: 1h, missing: {label: 0}}");
        Instant backlog = Rig.START.minus(Duration.ofDays(100));
        rig.readUpTo = Rig.START;
        for (int second = 0; second < 100; second++) {
            rig.now = rig.now.plusSeconds(1);
            rig.send(at(prediction(second, 1), backlog.plus(HOUR.multipliedBy(second))))
                    .pass(Duration.ZERO);
        }
        assertThat(rig.bounds).isEmpty();

        rig.readUpTo = rig.now.plusSeconds(20);
        rig.pass(Duration.ofSeconds(20));
        assertThat(rig.bounds).hasSize(97);
    }

    @Test
    void noIdIsForgottenWhileItsRepeatMayStillBeInABacklog() {
        var rig = new Rig("id-horizon: 14d");
        String sample = "{'id': 1, 'prediction': 1, 'label': 1}";
        rig.readUpTo = Rig.START;
        rig.send(sample).pass(Duration.ofDays(15));

        assertThat(rig.send(sample).count(Count.DUPLICATES)).isEqualTo(1);
    }

    @Test
    void aTickDoesNoMoreThanItsBudget() {
        var rig = new Rig("labels: {wait: 1h}");
        IntStream.range(0, 100).forEach(id -> rig.send(prediction(id, 1)));
        rig.monitor.tick(new Moment(Rig.START.plus(HOUR.multipliedBy(2)), rig.readUpTo), true, null, 30, () -> true);

        assertThat(rig.count(Count.WAITING)).isEqualTo(70);
    }

    @Test
    void defaultLabelsDoNotHideThatLabelsHaveStopped() {
        var rig = new Rig("threshold: 0.5, stale-after: 3h, labels: {wait: 1h, missing: {label: 0}}");
        rig.send(prediction("first", 0), label("first", 0));
        for (int id = 0; id < 300; id++) {
            rig.send(prediction(id, 0)).pass(Duration.ofMinutes(1));
        }

        assertThat(rig.last().series().state()).isEqualTo(State.CERTIFIED);
        assertThat(rig.monitor.status().stale()).isTrue();
    }

    @Test
    void anUnusableLabelLeavesItsPredictionWaiting() {
        var rig = new Rig("loss: absolute, max-loss: 5, labels: {}");
        rig.send(prediction("a", 1));
        assertThatThrownBy(() -> rig.send(label("a", 100))).hasMessageContaining("max-loss");
        assertThatThrownBy(() -> rig.send("{'prediction': 1}")).hasMessageContaining("needs an id");

        assertThat(losses(rig.send(label("a", 3)))).containsExactly(2.0);
    }

    @Test
    void aDatabaseRowCountsOnceThroughItsInsertUpdatesAndSnapshots() {
        var rig = new Rig("");
        String change =
                "{'op': '%s', 'source': {'connector': 'postgresql'}, 'before': null, 'after': {'id': 1, 'prediction': 1, 'label': %s}}";
        Stream.of("c null", "u 0", "u 1", "r 1", "d 1")
                .forEach(each ->
                        rig.send(change.replaceFirst("%s", each.substring(0, 1)).replace("%s", each.substring(2))));
        rig.pass(Duration.ofDays(30));
        rig.send(change.replaceFirst("%s", "r").replace("%s", "1"));

        assertThat(losses(rig)).containsExactly(1.0);
    }
}
