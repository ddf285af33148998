package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.bounds.State;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.Figures;
import dev.ville.state.HeapStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MonitorTest {
    @Test
    void aBreachFiresOnceWithItsOnsetAndResolvesOnce() {
        var rig = new Rig("threshold: 0.2, window: 500");
        rig.predict(1000, "1");
        rig.predict(300, "0");
        rig.predict(1500, "1");
        List<Alert> breach = rig.alerts.stream()
                .filter(alert -> alert.kind() == Alert.Kind.BREACH)
                .toList();
        assertThat(breach).extracting(Alert::firing).containsExactly(true, false);
        assertThat(breach)
                .extracting(Alert::incident)
                .containsOnly(breach.get(0).incident());
        assertThat(breach.get(0).onset()).isEqualTo(1001);
        assertThat(breach.get(0).message())
                .contains("m: The true error rate", "above the threshold 20%", "UTC (sample 1,001)");
        assertThat(rig.alerts)
                .extracting(Alert::incident)
                .hasSize(8)
                .filteredOn(id -> id.contains("spike"))
                .hasSize(2);
        assertThat(rig.bounds).hasSize(2800);
    }

    @Test
    void uncertifiedResolvesOnlyAfterAWholeBlockUnderTheThreshold() {
        var rig = new Rig("threshold: 0.2, window: 500");
        rig.predict(1000, "1");
        rig.predict(100, "0");
        rig.predict(1000, "1");
        List<Long> uncertified = rig.bounds.stream()
                .filter(record -> record.series().state() == State.UNCERTIFIED)
                .map(record -> record.series().n())
                .toList();
        assertThat(rig.alerts(Alert.Kind.UNCERTIFIED))
                .containsExactly(
                        "firing " + uncertified.get(0), "resolved " + (uncertified.get(uncertified.size() - 1) + 100));
    }

    @Test
    void aModelThatIsWarmingUpRaisesNothing() {
        var rig = new Rig("threshold: 0.001");
        rig.predict(4999, "1");
        assertThat(rig.alerts).isEmpty();
        rig.predict(1, "1");
        assertThat(rig.alerts(Alert.Kind.UNCERTIFIED)).containsExactly("firing 5000");
    }

    @Test
    void aBrokenRmsLimitRaisesTheAssumptionAlert() {
        var rig = new Rig("loss: given, threshold: 1, rms-limit: 2, window: 100");
        rig.take(1000, Served.ofLoss(0.1), null);
        rig.take(1, Served.ofLoss(40), null);
        rig.take(200, Served.ofLoss(0.1), null);
        assertThat(rig.alerts(Alert.Kind.ASSUMPTION)).containsExactly("firing 1001", "resolved 1120");
    }

    @Test
    void clippedLossesAreCountedAndSaidToBe() {
        var rig = new Rig("loss: given, clip: 5, threshold: 1, window: 100");
        rig.take(3, Served.ofLoss(5), null);
        rig.take(50, Served.ofLoss(9), null);
        assertThat(rig.last().loss()).isEqualTo(5);
        assertThat(rig.last().clipped()).isEqualTo(50);
        assertThat(rig.alerts)
                .isNotEmpty()
                .allSatisfy(alert -> assertThat(alert.message()).contains("clipped at 5"));
    }

    @Test
    void anUnusableOrUnlabelledSampleChangesNoSum() {
        var rig = new Rig("loss: absolute, max-loss: 2, trainer: true");
        rig.predict(5, "2");
        BoundRecord before = rig.monitor.status().bound();
        assertThatThrownBy(() -> rig.predict(1, "9")).isInstanceOf(UnusableRecord.class);
        rig.take(2, Served.ofPrediction("1"), null);
        assertThat(rig.monitor.status().bound()).isEqualTo(before);
        assertThat(rig.examples).hasSize(5);
        assertThat(rig.count(Count.UNLABELLED)).isEqualTo(2);
    }

    @Test
    void silenceIsStaleUntilALabelledSampleComes() {
        var rig = new Rig("threshold: 0.2, stale-after: 1h");
        rig.predict(1, "1");
        assertThat(rig.pass(Duration.ofMinutes(59))).isFalse();
        rig.now = Rig.START.plus(Duration.ofMinutes(61));
        rig.take(1, Served.ofPrediction("1"), null);
        assertThat(rig.pass(Duration.ZERO)).isTrue();
        assertThat(rig.pass(Duration.ofSeconds(1))).isFalse();
        assertThat(rig.monitor.status().stale()).isTrue();
        rig.predict(1, "1");
        assertThat(rig.alerts(Alert.Kind.STALE)).containsExactly("firing 1", "resolved 2");
    }

    @Test
    void aResetClosesIncidentsAndStartsARecordedEpoch() {
        var rig = new Rig("threshold: 0.2, window: 100");
        rig.predict(50, "0");
        rig.reset("model v2");
        assertThat(rig.alerts(Alert.Kind.BREACH)).containsExactly("firing 20", "resolved 50");
        assertThat(rig.alerts.get(rig.alerts.size() - 1).message()).contains("without a recovery", "model v2");
        rig.predict(20, "0");
        assertThat(rig.last().epoch()).isEqualTo(new Epoch(1, "model v2", Epoch.Subject.SERVED));
        assertThat(rig.last().series().n()).isEqualTo(20);
        assertThat(rig.alerts.stream().filter(Alert::firing).map(Alert::incident))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyAChangeToWhatIsClaimedStartsAnEpoch() {
        var rig = new Rig("threshold: 0.2");
        rig.predict(50, "0");
        rig.configure("threshold: 0.2, alarm: fast, stale-after: 1h, trainer: true");
        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(50);
        assertThat(rig.monitor.status().bound().series().state()).isEqualTo(State.BREACHED);
        rig.configure("threshold: 0.2, window: 1000");
        assertThat(rig.monitor.status().bound().series().n()).isZero();
        assertThat(rig.monitor.status().bound().epoch().reason()).isEqualTo("window changed from 5000 to 1000");
    }

    @Test
    void boundsInTextAreRoundedOutward() {
        assertThat(Figures.interval(0.123_49, 0.200_01)).isEqualTo("0.1234 to 0.2001");
        assertThat(Figures.interval(3, Double.POSITIVE_INFINITY)).isEqualTo("at least 3");
    }

    @Test
    void eachModelsLossIsWorkedOutOnce() {
        var rig = new Rig("loss: log, threshold: 0.5, segment-by: s");
        var lookups = new AtomicInteger();
        @SuppressWarnings("serial")
        Map<String, Double> probabilities = new HashMap<>(Map.of("1", 0.9)) {
            @Override
            public Double getOrDefault(Object label, Double otherwise) {
                lookups.incrementAndGet();
                return super.getOrDefault(label, otherwise);
            }
        };
        var output = new Served(null, null, probabilities, null);
        Map<String, Served> models =
                IntStream.range(1, 16).boxed().collect(Collectors.toMap(i -> "v" + i, i -> output));

        rig.take(Sample.Kind.PLAIN, new Sample("a", rig.now, true, Map.of(), 0, "s=1", output, models, "1"));

        assertThat(rig.bounds).hasSize(18);
        assertThat(lookups).hasValue(16);
    }

    @Test
    void aHostTakesNoEventBeforeItStartsAndNoStateAfter() {
        var rig = new Rig("");
        var host = new Host(Configurations.of(""), 1, Surroundings.unsaved(new HeapStore(new HashMap<>()), rig));
        assertThatThrownBy(() -> host.deliver("m", null, rig.now, Turn::admit)).hasMessageContaining("not started");
        assertThatThrownBy(() -> rig.host.restore("m", rig.states.get("m"))).hasMessageContaining("has started");
    }
}
