package dev.ville.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Rig;
import dev.ville.model.UnusableRecord;
import dev.ville.report.MonitorStatus;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Fleet fleet = new Fleet(registry);

    private static MonitorStatus busy(String name) {
        String settings = "loss: absolute, clip: 1, threshold: 0.2, segment-by: s, labels: {}, trainer: {every: 100}";
        var rig = new Rig(name, settings);
        IntStream.range(0, 5)
                .forEach(id -> rig.send(
                        "{'id': " + id + ", 's': 'a', 'predictions': {'champion': 1, 'v2': 3}}",
                        "{'id': " + id + ", 'label': 1}"));
        rig.countRejected(UnusableRecord.Reason.MALFORMED);
        return rig.monitor.status();
    }

    private List<String> linesOf(String monitor) {
        return registry.scrape()
                .lines()
                .filter(line -> line.contains("\"" + monitor + "\""))
                .map(line -> line.replace(monitor, ""))
                .toList();
    }

    @Test
    void aMonitorPastTheMetersHasTheSameSeriesAndTheyLeaveWithIt() {
        fleet.update(busy("first"));

        IntStream.range(0, 1000).forEach(i -> fleet.update(new Rig("m" + i, "").monitor.status()));
        fleet.update(busy("unmetered"));

        assertThat(registry.find("ville.epoch").tag("monitor", "first").gauges())
                .hasSize(1);
        assertThat(registry.find("ville.epoch").tag("monitor", "unmetered").gauges())
                .isEmpty();
        assertThat(linesOf("unmetered")).hasSizeGreaterThan(70).containsExactlyInAnyOrderElementsOf(linesOf("first"));
        assertThat(registry.scrape().lines().filter(line -> line.startsWith("# TYPE")))
                .doesNotHaveDuplicates();

        List.of("first", "unmetered").forEach(fleet::remove);
        assertThat(registry.scrape()).doesNotContain("\"first\"", "\"unmetered\"");
    }
}
