package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.ville.codec.ExplanationFormat;
import dev.ville.codec.ContrastFormat;
import dev.ville.codec.Json;
import dev.ville.codec.RecordTrees;
import dev.ville.config.MonitorSettings;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Explanation;
import dev.ville.report.MonitorStatus;
import dev.ville.report.ReplayOutcome;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Standing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A replay as one HTML file. Its size has a limit, which goes to the worst monitors first and then to their segments. */
public final class Report {
    private static final int MOST_LISTED = 10_000;
    private static final int CHARACTERS_FOR_MONITORS = 1_200_000;
    private static final int CHARACTERS_FOR_SEGMENTS = 600_000;

    /**
     * What was read.
     *
     * @param counts what became of the rows, in a sentence
     * @param rejected how many rows could not be used, by reason
     * @param examples the first of those, each with its place and its cause
     */
    public record Input(List<String> files, String counts, Map<String, Long> rejected, List<String> examples) {}

    private final Sampler sampler = new Sampler();
    private final Function<String, MonitorSettings> settings;

    public Report(Function<String, MonitorSettings> settings) {
        this.settings = settings;
    }

    /** Must be told of every sample that a series takes. */
    public void offer(SeriesName series, Supplier<BoundRecord> record) {
        sampler.offer(series, record);
    }

    public String html(Input input, ReplayOutcome outcome) {
        return html(input, outcome, null);
    }

    public String html(Input input, ReplayOutcome outcome, @Nullable Explanation explanation) {
        Map<SeriesName, List<Alert>> bySeries = outcome.alerts().stream()
                .collect(Collectors.groupingBy(alert -> alert.figures().name()));
        Map<Ranked, MonitorStatus> worstFirst = new TreeMap<>();
        outcome.statuses().forEach(status -> worstFirst.put(ranked(status, bySeries), status));

        ObjectNode data = Json.MAPPER.createObjectNode();
        data.set("input", Json.MAPPER.valueToTree(input));
        outcome.remarks().forEach(data.putArray("remarks")::add);
        data.set("explanation", explanation == null ? null : ExplanationFormat.tree(explanation));
        if (outcome.reference() != null) {
            data.set("reference", ContrastFormat.forReport(outcome.reference()));
        }
        data.set("fleet", Documents.fleet(List.copyOf(worstFirst.keySet()), each -> true, MOST_LISTED));
        ArrayNode series = data.putArray("series");
        fill(
                series,
                CHARACTERS_FOR_MONITORS,
                worstFirst.values().stream().map(status -> () -> monitor(status, bySeries)));
        fill(
                series,
                CHARACTERS_FOR_SEGMENTS,
                worstFirst.values().stream()
                        .limit(series.size())
                        .flatMap(status -> segments(status, bySeries))
                        .sorted(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue));
        return Html.of(data);
    }

    private static void fill(ArrayNode series, int characters, Stream<Supplier<ObjectNode>> wanted) {
        int left = characters;
        for (var each = wanted.iterator(); left > 0 && each.hasNext(); ) {
            String document = each.next().get().toString();
            series.addRawValue(new RawValue(document));
            left -= document.length();
        }
    }

    private ObjectNode monitor(MonitorStatus status, Map<SeriesName, List<Alert>> alerts) {
        ObjectNode document = series(RecordTrees.of(status), status.bound(), status.stale(), alerts);
        Map<String, Integer> incidents = new HashMap<>();
        List<Ranked> segments = new ArrayList<>();
        for (SeriesStatus part : status.segments()) {
            Ranked segment = Ranked.segment(Standing.of(part), Timeliness.of(status));
            segments.add(segment);
            incidents.put(segment.name(), (int) fired(part, alerts).count());
        }
        Documents.addParts(
                document,
                segments,
                incidents,
                status.models().stream().map(RecordTrees::of).toList());
        Documents.addObjections(document, status.bound().comparison());
        return document;
    }

    private Stream<Map.Entry<Ranked, Supplier<ObjectNode>>> segments(
            MonitorStatus status, Map<SeriesName, List<Alert>> alerts) {
        return status.segments().stream()
                .map(part -> Map.entry(
                        new Ranked(Standing.of(part), Timeliness.of(status), 0, past(Stream.of(part), alerts)),
                        () -> series(RecordTrees.of(part), part.bound(), status.stale(), alerts)));
    }

    private ObjectNode series(
            JsonNode status, BoundRecord figures, boolean stale, Map<SeriesName, List<Alert>> alerts) {
        SeriesName name = figures.name();
        var incidents = new IncidentLog();
        alerts.getOrDefault(name, List.of()).forEach(incidents::add);
        return Documents.series(
                status, Point.of(figures), stale, sampler.points(name), incidents, settings.apply(name.monitor()));
    }

    private static Ranked ranked(MonitorStatus status, Map<SeriesName, List<Alert>> alerts) {
        return new Ranked(
                Standing.of(status),
                Timeliness.of(status),
                Documents.breached(status.segments().stream().map(Standing::of)),
                past(Stream.concat(Stream.of(status.whole()), status.parts().stream()), alerts));
    }

    private static Ranked.Past past(Stream<SeriesStatus> series, Map<SeriesName, List<Alert>> alerts) {
        List<Alert.Kind> kinds =
                series.flatMap(each -> fired(each, alerts)).map(Alert::kind).toList();
        return new Ranked.Past(
                Collections.frequency(kinds, Alert.Kind.BREACH), Collections.frequency(kinds, Alert.Kind.BURN));
    }

    private static Stream<Alert> fired(SeriesStatus series, Map<SeriesName, List<Alert>> alerts) {
        return alerts.getOrDefault(series.bound().name(), List.of()).stream().filter(Alert::firing);
    }
}
