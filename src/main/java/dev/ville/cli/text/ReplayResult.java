package dev.ville.cli.text;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.error.InputException;
import dev.ville.input.file.Rows;
import dev.ville.observe.page.Report;
import dev.ville.replay.LossProfile;
import dev.ville.replay.Replay;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a replay came to, as text and as JSON. */
public final class ReplayResult {
    private static final int MOST_ALERTS_SHOWN = 30;

    private final List<MonitorStatus> statuses;
    private final List<MonitorView> views;
    private final List<Alert> alerts;
    private final List<ObjectNode> suggestions;
    private final Rows rows;

    public ReplayResult(Replay replay, Rows rows) {
        statuses = replay.statuses();
        views = MonitorView.each(statuses);
        alerts = replay.alerts();
        suggestions = replay.suggestions();
        this.rows = rows;
    }

    public List<MonitorView> views() {
        return views;
    }

    /** Throws, with the likeliest cause, if nothing was measured. */
    public void requireSamples() {
        if (sum(Count.SAMPLES) + sum(Count.EXCLUDED) > 0
                || statuses.stream()
                        .anyMatch(status -> !status.bound().posteriors().isEmpty())) {
            return;
        }
        String why;
        if (sum(Count.UNSCORED) > 0) {
            why = "no row has a prediction, and no posterior was trained. Name the field with --prediction, or use"
                    + " --train with a --train-every below the number of rows.";
        } else if (rows.rejected() > 0) {
            why = rows.rejectedText() + ", as shown above.";
        } else if (sum(Count.LATE) > 0) {
            why = "every label came more than the wait after its prediction. Raise --wait.";
        } else if (sum(Count.UNMATCHED) > 0) {
            why = "no label has the id of a prediction. Check --id and --prediction. The fields are "
                    + rows.fieldsText() + ".";
        } else if (rows.taken() > 0) {
            why = "no row has a label or a loss. Name the field with --label, or for --loss given with --loss-field,"
                    + " or give a file of labels with --labels. The fields are " + rows.fieldsText() + ".";
        } else {
            why = "the input has no rows.";
        }
        throw new InputException("no row was usable: " + why);
    }

    /** What the summary holds and the other formats have no place for. */
    public void printNotes(PrintWriter err) {
        statuses.forEach(status -> status.warnings()
                .forEach(warning -> err.println("Warning: " + status.bound().monitor() + ": " + warning)));
        suggestions.forEach(suggestion -> err.println(LossProfile.text(suggestion)));
    }

    public void printSummary(PrintWriter out) {
        views.forEach(view -> out.println(StatusText.detail(view)));
        if (!alerts.isEmpty()) {
            out.println(
                    alerts.size() > MOST_ALERTS_SHOWN
                            ? "The last " + MOST_ALERTS_SHOWN + " of " + alerts.size()
                                    + " alerts (--format json has all)"
                            : "Alerts");
            alerts.subList(Math.max(0, alerts.size() - MOST_ALERTS_SHOWN), alerts.size())
                    .forEach(alert -> out.println(StatusText.alert(OutputFormat.parse(OutputFormat.alert(alert)))));
            out.println();
        }
        suggestions.forEach(suggestion -> out.println(StatusText.wrapped(LossProfile.text(suggestion)) + "\n"));
        out.println(counts());
    }

    public String html(Report report, List<String> files) {
        return report.html(
                new Report.Input(files, counts(), rows.rejectedByReason(), rows.firstRejected()), statuses, alerts);
    }

    public ObjectNode json() {
        ObjectNode result = Json.MAPPER.createObjectNode();
        result.putArray("series")
                .addAll(statuses.stream()
                        .flatMap(status -> Stream.concat(Stream.of(status.whole()), status.parts().stream()))
                        .map(series -> OutputFormat.parse(OutputFormat.bound(series.bound())))
                        .toList());
        result.putArray("alerts")
                .addAll(alerts.stream()
                        .map(alert -> OutputFormat.parse(OutputFormat.alert(alert)))
                        .toList());
        result.put("rejected", rows.rejected());
        Arrays.stream(Count.values())
                .filter(count -> !count.isOfJoin())
                .forEach(count -> result.put(count.label(), sum(count)));
        result.put(Count.IGNORED.label(), sum(Count.IGNORED) + rows.ignored());
        ArrayNode labels = result.putArray("labels");
        for (MonitorView view : views) {
            if (view.whole().has("label_coverage")) {
                ObjectNode joined = labels.addObject().put("monitor", view.name());
                Stream.concat(
                                Arrays.stream(Count.values())
                                        .filter(Count::isOfJoin)
                                        .map(Count::label),
                                Stream.of("label_coverage", "label_delay_mean_seconds", "label_delay_max_seconds"))
                        .forEach(field -> joined.set(field, view.whole().path(field)));
            }
        }
        ArrayNode warnings = result.putArray("warnings");
        statuses.forEach(status ->
                status.warnings().forEach(warning -> warnings.add(status.bound().monitor() + ": " + warning)));
        result.putArray("suggestions").addAll(suggestions);
        return result;
    }

    public String counts() {
        return Figures.count(rows.taken() + rows.rejected(), "row")
                + (sum(Count.RECORDS) > sum(Count.PREDICTIONS)
                                && statuses.stream().anyMatch(status -> status.delay() != null)
                        ? " of predictions and labels: "
                        : ": ")
                + CountsText.of(this::sum) + ", "
                + rows.rejectedText() + "."
                + (rows.ignored() == 0
                        ? ""
                        : " " + Figures.count(rows.ignored(), "record") + ", such as deletes, held no row.")
                + (sum(Count.DUPLICATES) == 0
                        ? ""
                        : "\nAn id counts once. If that field does not name single samples, use --id none.");
    }

    private long sum(Count count) {
        return statuses.stream().mapToLong(status -> status.count(count)).sum();
    }
}
