package dev.ville.reference;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.MetricKeys;
import dev.ville.config.MonitorSettings;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * A series that gets a threshold: a monitor's own, or a further metric's.
 *
 * @param settings as if the monitor had only this loss
 */
record Subject(SeriesName name, MonitorSettings settings) {

    static List<Subject> of(Configuration configuration, String monitor) {
        return configuration
                .monitor(monitor)
                .settings()
                .withMetrics()
                .map(each -> new Subject(SeriesName.of(monitor).under(each.furtherName()), each))
                .toList();
    }

    SeriesSettings series() {
        return settings.series();
    }

    boolean lacksLimit() {
        return series().range().equals(new LossRange.Unbounded(null));
    }

    /** A threshold must lie below this. */
    double ceiling() {
        return series().range() instanceof LossRange.Unbounded unbounded && unbounded.rmsLimit() != null
                ? unbounded.rmsLimit()
                : series().range().max();
    }

    /** The key of its threshold. */
    Key<Double> limitKey() {
        return settings.goal() == null ? Keys.THRESHOLD : MetricKeys.TARGET;
    }

    /** A risk in the units of that key. */
    double value(double risk) {
        Goal target = settings.goal();
        return target == null ? risk : target.kind().value(risk);
    }

    /** How the user would set it by hand, as the end of a sentence. */
    String byHand() {
        Goal target = settings.goal();
        return target == null ? "choose a --threshold yourself" : "give " + target.name() + " a target yourself";
    }

    /** Its series in a monitor's status. */
    SeriesStatus in(MonitorStatus monitor) {
        return Stream.concat(Stream.of(monitor.whole()), monitor.parts().stream())
                .filter(series -> series.bound().name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
