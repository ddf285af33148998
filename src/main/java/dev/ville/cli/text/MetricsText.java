package dev.ville.cli.text;

import dev.ville.bounds.SeriesReport;
import dev.ville.model.loss.Metric;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A monitor's metrics and outlooks, for a person at a terminal. */
final class MetricsText {
    private MetricsText() {}

    static void metrics(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> all = monitor.ofAllSamples();
        if (all.size() > 1) {
            var table = new Table(
                    "metric", "verdict", "samples", "lifetime", "recent", "true recent value", "target", "alerts");
            for (SeriesStatus each : all) {
                SeriesReport series = each.bound().series();
                Units units = Units.of(each.bound());
                table.add(
                        units.label(),
                        each.ownVerdict() == Verdict.NO_THRESHOLD
                                ? "no target"
                                : each.ownVerdict().text(),
                        Figures.count(series.n()),
                        units.plain(series.mean()),
                        units.plain(series.recentMean()),
                        units.recentInterval(),
                        units.limitText(),
                        StatusText.firing(each));
            }
            text.append('\n').append(table.text("  "));
        }
        List<String> notes =
                all.stream().flatMap(each -> notes(monitor, each)).distinct().toList();
        text.append(notes.isEmpty() || all.size() == 1 ? "" : "\n");
        notes.forEach(note -> StatusText.paragraph(text, note));
    }

    /** What a figure must be read with. Those of the monitor's own series stand with its table. */
    private static Stream<String> notes(MonitorStatus monitor, SeriesStatus status) {
        BoundRecord record = status.bound();
        Goal goal = record.goal();
        if (goal == null) {
            return Stream.of();
        }
        List<String> notes = new ArrayList<>();
        long excluded = Objects.requireNonNullElse(status.excluded(), monitor.count(Count.EXCLUDED));
        if (goal.kind() == Metric.AUC) {
            notes.add(
                    "AUC ranks each positive sample against the last 1,024 negative ones, so it compares samples that are near in time.");
        }
        if (goal.kind() == Metric.MAPE && excluded > 0) {
            notes.add(
                    "The " + goal.words() + " leaves out " + Figures.count(excluded, "sample") + " whose label is 0.");
        }
        if (!goal.main() && record.clip() != null) {
            notes.add("The " + goal.words() + " is that of the " + record.lossName() + " loss clipped at "
                    + Figures.plain(record.clip()) + "; " + Figures.count(record.clipped())
                    + " of the losses were larger.");
        }
        if (!goal.main()
                && record.series().n() > 0
                && !Double.isFinite(record.series().upper())) {
            notes.add("The " + goal.words()
                    + " has an upper bound only with a clip, a max-loss, or an rms-limit that holds, such as --metric "
                    + goal.name() + ",clip=LOSS.");
        }
        return notes.stream();
    }

    static void outlooks(StringBuilder text, MonitorStatus monitor) {
        List<String> outlooks = monitor.ofAllSamples().stream()
                .map(SeriesStatus::bound)
                .flatMap(record -> Stream.ofNullable(record.outlook())
                        .map(outlook -> "Outlook: " + Wording.outlook(record, outlook)))
                .toList();
        text.append(outlooks.isEmpty() ? "" : "\n");
        outlooks.forEach(outlook -> StatusText.paragraph(text, outlook));
    }
}
