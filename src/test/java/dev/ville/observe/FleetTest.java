package dev.ville.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Rig;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Backlog;
import dev.ville.report.VariedMonitors;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The files under {@code metrics} hold the first release's scrapes. Series may be added to them, and none changed. */
class FleetTest {
    private static final String OPEN_METRICS = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private Instant now = Rig.START;
    private final Fleet fleet = new Fleet(registry, () -> now);

    private static String stored(String name) throws IOException {
        try (var in = FleetTest.class.getResourceAsStream("/metrics/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void aBusyMonitorHasItsSeriesAndTheyLeaveWithIt() throws IOException {
        fleet.update(VariedMonitors.busy().monitor.status());
        assertThat(registry.scrape()).isEqualToNormalizingNewlines(stored("busy.txt"));
        assertThat(registry.scrape(OPEN_METRICS)).isEqualToNormalizingNewlines(stored("busy.openmetrics.txt"));

        fleet.remove("m");
        assertThat(registry.scrape()).isEmpty();
    }

    @Test
    void onlyClassesThatShareNothingAreAClassMismatch() {
        var rig = new Rig("").send("{'prediction': 'yes', 'label': 'Y'}", "{'prediction': 'no', 'label': 'N'}");
        fleet.update(rig.monitor.status());
        assertThat(registry.scrape())
                .contains("ville_class_mismatch{monitor=\"m\"} 1.0", "ville_input_warning{monitor=\"m\"} 1.0");
    }

    @Test
    void aNewStatusReplacesTheOldAndAFigureThatDoesNotExistHasNoSeries() throws IOException {
        fleet.update(VariedMonitors.busy().monitor.status());
        fleet.update(VariedMonitors.withObjective());
        assertThat(registry.scrape()).isEqualToNormalizingNewlines(stored("posteriors.txt"));
    }

    @Test
    void aStaleSeriesIsNeverCertifiedButStaysBreached() {
        fleet.update(VariedMonitors.stale().monitor.status());
        assertThat(currentStates())
                .containsExactlyInAnyOrder(
                        "ville_state{monitor=\"m\",state=\"stale\"} 1.0",
                        "ville_state{monitor=\"m\",segment=\"s=a\",state=\"stale\"} 1.0");

        Rig breached = VariedMonitors.losses("threshold: 0.2, window: 100", 100, 1);
        breached.pass(Duration.ofDays(2));
        fleet.update(breached.monitor.status());
        assertThat(currentStates())
                .containsExactlyInAnyOrder(
                        "ville_state{monitor=\"m\",state=\"stale\"} 1.0",
                        "ville_state{monitor=\"m\",state=\"breached\"} 1.0");
        assertThat(current("ville_verdict")).containsExactly("ville_verdict{monitor=\"m\",verdict=\"breached\"} 1.0");
    }

    @Test
    void aBurnIsABreachedVerdictAndLeavesTheStateAlone() {
        Rig rig = VariedMonitors.losses("threshold: 0.2, segment-by: s", 0, 0);
        for (int i = 0; i < 3100; i++) {
            rig.send("{'s': 'a', 'loss': " + (i < 3000 ? 0 : 1) + "}");
        }
        fleet.update(rig.monitor.status());
        assertThat(currentStates()).hasSize(2).allMatch(line -> line.contains("certified"));
        assertThat(current("ville_verdict")).hasSize(2).allMatch(line -> line.contains("breached"));
        assertThat(current("ville_alert_firing").filter(line -> line.contains("burn")))
                .hasSize(2);
        assertThat(rig.monitor.status().bound().overspend()).isGreaterThan(20);
        assertThat(registry.scrape())
                .contains(
                        "ville_overspend{monitor=\"m\"} "
                                + rig.monitor.status().bound().overspend(),
                        "ville_allowance{monitor=\"m\"} 20.0");
    }

    @Test
    void holesAreCountedAndPutTheVerdictInDoubt() {
        Rig rig = VariedMonitors.losses("threshold: 0.5, window: 100", 100, 0);
        for (int i = 0; i < 100; i++) {
            rig.send("{'label': 1, 'predictions': {'champion': 'NaN', 'v2': 1}}");
        }
        fleet.update(rig.monitor.status());
        assertThat(registry.scrape())
                .contains(
                        "ville_holes{monitor=\"m\"} 100.0",
                        "ville_state{monitor=\"m\",state=\"certified\"} 1.0",
                        "ville_alert_firing{kind=\"doubt\",monitor=\"m\"} 1.0");
        assertThat(current("ville_verdict")).containsExactly("ville_verdict{monitor=\"m\",verdict=\"doubtful\"} 1.0");
    }

    @Test
    void aMonitorThatIsStuckIsDoubtfulAndThenStaleThoughItSaysNothingNew() {
        fleet.update(VariedMonitors.losses("threshold: 0.5, window: 100", 100, 0)
                .monitor
                .status());
        fleet.readBacklogsFrom(monitor -> new Backlog(65_000, Rig.START));
        now = Rig.START.plus(Backlog.LIMIT);
        assertThat(registry.scrape())
                .contains("ville_backlog_records{monitor=\"m\"} 65000.0", "ville_backlog_seconds{monitor=\"m\"} 300.0");
        assertThat(current("ville_verdict")).singleElement().asString().contains("certified");
        now = now.plusSeconds(1);
        assertThat(current("ville_verdict")).singleElement().asString().contains("doubtful");
        now = now.plus(Duration.ofDays(2));
        assertThat(current("ville_verdict")).singleElement().asString().contains("stale");
        assertThat(currentStates()).singleElement().asString().contains("certified");
    }

    private Stream<String> currentStates() {
        return current("ville_state");
    }

    private Stream<String> current(String metric) {
        return registry.scrape().lines().filter(line -> line.startsWith(metric + "{") && line.endsWith(" 1.0"));
    }

    @Test
    void straysAreSummedOverThePartitionsThatTheInstanceHas() {
        fleet.updateStrays(0, Map.of(UnusableRecord.Reason.MALFORMED, 2L));
        fleet.updateStrays(1, Map.of(UnusableRecord.Reason.MALFORMED, 3L));
        assertThat(registry.scrape())
                .contains(
                        "ville_rejected_total{monitor=\"\",reason=\"malformed\"} 5.0",
                        "ville_rejected_total{monitor=\"\",reason=\"too_large\"} 0.0");

        fleet.updateStrays(1, Map.of());
        assertThat(registry.scrape()).contains("ville_rejected_total{monitor=\"\",reason=\"malformed\"} 2.0");
    }
}
