package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SleepTest {
    private final List<MonitorStatus> lastLooks = new ArrayList<>();

    /** Gives both the same events. One sleeps between any two of them. */
    private Rig sameAsleepAsAwake(String settings, Consumer<Rig> events) {
        var awake = new Rig(settings);
        var sleeper = new Rig(settings);
        sleeper.host.limitHeap(all -> 0, monitor -> lastLooks.add(monitor.status()));
        events.accept(awake);
        events.accept(sleeper);
        assertThat(sleeper.host.monitors()).isEmpty();
        assertThat(sleeper.bounds).isEqualTo(awake.bounds);
        assertThat(sleeper.alerts).isEqualTo(awake.alerts);
        assertThat(lastLooks.get(lastLooks.size() - 1)).isEqualTo(awake.monitor.status());
        return sleeper;
    }

    @Test
    void aMonitorThatSleepsJoinsLabelsEndsWaitsAndGoesStaleAllTheSame() {
        Rig rig = sameAsleepAsAwake(
                "threshold: 0.2, window: 100, stale-after: 2h, segment-by: [c], labels: {wait: 1h, missing: {label: 0}}",
                each -> {
                    each.offer(0, 300, i -> "{'id': %d, 'prediction': 1, 'c': %d}".formatted(i, i % 3));
                    each.offer(0, 150, i -> i % 10 == 0 ? "{oops" : "{'id': %d, 'label': 1}".formatted(i));
                    each.pass(Duration.ofMinutes(61));
                    each.pass(Duration.ofDays(1));
                });
        assertThat(rig.alerts(Alert.Kind.BURN)).hasSize(1);
        assertThat(rig.alerts(Alert.Kind.STALE)).hasSize(1);
    }

    @Test
    void aMonitorThatIsFarBehindIsNotCertifiedWhenItWakes() {
        sameAsleepAsAwake("threshold: 0.2, window: 100", each -> {
            each.predict(200, "1");
            each.backlog = new Backlog(1000, Rig.START.minus(Duration.ofHours(1)));
            each.pass(Duration.ofSeconds(1));
            lastLooks.clear();
            each.predict(200, "1");
            each.pass(Duration.ofSeconds(1));
        });
        assertThat(lastLooks).extracting(MonitorStatus::verdict).containsOnly(Verdict.DOUBTFUL);
    }
}
