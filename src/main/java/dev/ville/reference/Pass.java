package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.input.file.Rows;
import dev.ville.replay.Replay;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * One replay of the reference.
 *
 * @param cells what each series' outlook has learned
 * @param unowned how many rows were rejected before their monitor was known
 */
record Pass(
        Configuration configuration,
        Map<String, MonitorStatus> monitors,
        List<Alert> alerts,
        List<String> remarks,
        Map<SeriesName, List<String>> cells,
        long unowned) {

    /** {@code prepare} may add listeners before the first row. */
    static Pass of(Source source, Configuration configuration, Consumer<Replay> prepare, PrintWriter err) {
        try (var replay = new Replay(configuration, null, (series, figures) -> {}, err)) {
            prepare.accept(replay);
            Rows rows = source.feed(configuration, replay, err);
            Map<String, MonitorStatus> monitors = new LinkedHashMap<>();
            replay.statuses().forEach(status -> monitors.put(status.bound().monitor(), status));
            long owned = monitors.values().stream()
                    .mapToLong(MonitorStatus::rejectedInAll)
                    .sum();
            return new Pass(
                    configuration,
                    monitors,
                    replay.alerts(),
                    replay.remarks(),
                    replay.outlookCells(),
                    Math.max(0, rows.rejected() - owned));
        }
    }

    List<Subject> subjects() {
        return monitors.keySet().stream()
                .flatMap(monitor -> Subject.of(configuration, monitor).stream())
                .toList();
    }

    MonitorStatus monitor(Subject subject) {
        return Objects.requireNonNull(monitors.get(subject.name().monitor()));
    }

    BoundRecord figures(Subject subject) {
        return subject.in(monitor(subject)).bound();
    }
}
