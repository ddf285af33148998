package dev.ville.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Rig;
import dev.ville.model.UnusableRecord;
import dev.ville.report.VariedMonitors;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The files under {@code metrics} are the first release's scrapes. Series may be added to them, and none changed. */
class FleetTest {
    private static final String OPEN_METRICS = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Fleet fleet = new Fleet(registry);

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
    }

    private Stream<String> currentStates() {
        return registry.scrape().lines().filter(line -> line.startsWith("ville_state{") && line.endsWith(" 1.0"));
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
