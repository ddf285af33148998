package dev.ville.observe;

import dev.ville.bounds.SeriesReport;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.engine.Alert;
import dev.ville.engine.BoundRecord;
import dev.ville.engine.Figures;
import dev.ville.engine.MonitorStatus;
import dev.ville.engine.Wording;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** The monitors of this instance, as a page that refreshes itself and as JSON. */
final class FleetPage {
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="refresh" content="2">
            <title>Ville</title>
            <style>
              body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem; color: #1c2430; }
              table { border-collapse: collapse; }
              th, td { padding: .55rem .9rem; border-bottom: 1px solid #d9dee5; text-align: left; vertical-align: top; }
              td:nth-child(n+2):nth-child(-n+8) { white-space: nowrap; font-variant-numeric: tabular-nums; }
              td:nth-child(2) { font-weight: 600; }
              .certified td:nth-child(2) { color: #17753a; }
              .uncertified td:nth-child(2), .stale td:nth-child(2) { color: #9a6200; }
              .breached td:nth-child(2) { color: #c01f1f; }
              p { color: #566170; }
            </style>
            <h1>Ville</h1>
            <table>
            <tr><th>Monitor<th>State<th>Samples<th>Recent mean<th>True recent risk<th>Threshold<th>Alerts\
            <th>Newest certificate<th>What it means
            %s</table>
            <p>%s
            <p><a href="metrics">Metrics</a> · <a href="api/v1/monitors">JSON</a>
            </html>
            """;

    private FleetPage() {}

    static String html(List<MonitorStatus> statuses) {
        String rows = statuses.stream().map(FleetPage::row).collect(Collectors.joining());
        return PAGE.formatted(rows, statuses.isEmpty() ? "No monitor has been seen yet." : PosteriorFormat.ABOUT);
    }

    static String json(List<MonitorStatus> statuses) {
        return statuses.stream()
                .flatMap(status -> OutputFormat.statuses(status).stream())
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                .collect(Collectors.joining(",", "[", "]"));
    }

    private static String row(MonitorStatus status) {
        BoundRecord record = status.bound();
        SeriesReport series = record.series();
        String state = series.state() == null ? "" : series.state().label();
        String shown = status.stale() ? "stale" : state;
        return Stream.of(
                        record.monitor(),
                        shown.replace('_', ' '),
                        Figures.count(series.n()),
                        Figures.plain(series.recentMean()),
                        Figures.interval(series.recentLower(), series.recentUpper()),
                        record.threshold() == null ? "none" : Figures.exact(record.threshold()),
                        status.whole().firing().stream().map(Alert.Kind::label).collect(Collectors.joining(", ")),
                        record.posteriors().isEmpty()
                                ? ""
                                : Figures.upper(record.posteriors().get(0).certificate()),
                        Wording.status(status))
                .map(StringEscapeUtils::escapeHtml4)
                .collect(Collectors.joining("<td>", "<tr class=\"" + shown + "\"><td>", "\n"));
    }
}
