package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.ville.codec.ContrastFormat;
import dev.ville.codec.ExplanationFormat;
import dev.ville.codec.Json;
import dev.ville.codec.RecordTrees;
import dev.ville.config.MonitorSettings;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReplayOutcome;
import dev.ville.report.steps.Commands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A replay as one HTML file. Its size has a limit, which goes to the worst monitors first, and then to their segments and versions. */
public final class Report {
    private static final int MOST_LISTED = 10_000;
    private static final int CHARACTERS_FOR_MONITORS = 1_200_000;
    private static final int CHARACTERS_FOR_SEGMENTS = 600_000;
    private static final int CHARACTERS_FOR_VERSIONS = 600_000;

    /** For a version, and for a segment that has several metrics, so that many of them fit. */
    private static final int FEWER_POINTS = 128;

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

    public String html(Input input, ReplayOutcome outcome, @Nullable Explanation explanation, Commands commands) {
        Map<SeriesName, List<Alert>> bySeries = outcome.alerts().stream()
                .collect(Collectors.groupingBy(alert -> alert.figures().name()));
        Map<Ranked, MonitorStatus> worstFirst = new TreeMap<>();
        Map<String, List<Alert>> byMonitor = outcome.alerts().stream()
                .collect(Collectors.groupingBy(alert -> alert.figures().monitor()));
        outcome.statuses().forEach(status -> worstFirst.put(ranked(status, byMonitor), status));

        ObjectNode data = Json.MAPPER.createObjectNode();
        data.set("input", Json.MAPPER.valueToTree(input));
        outcome.remarks().forEach(data.putArray("remarks")::add);
        data.set(
                "explanation",
                explanation == null
                        ? null
                        : ExplanationFormat.tree(explanation)
                                .put("percent", explanation.notation() == Notation.PERCENT));
        if (outcome.reference() != null) {
            data.set("reference", ContrastFormat.forReport(outcome.reference()));
        }
        data.set("fleet", Documents.fleet(List.copyOf(worstFirst.keySet()), each -> true, Search.ALL, MOST_LISTED));
        ArrayNode series = data.putArray("series");
        List<Views> drawn = new ArrayList<>();
        fill(series, CHARACTERS_FOR_MONITORS, worstFirst.values().stream().map(status -> () -> {
            var views = new Views(status, bySeries, commands);
            drawn.add(views);
            return views.of(status.bound().name());
        }));
        fill(
                series,
                CHARACTERS_FOR_SEGMENTS,
                drawn.stream()
                        .flatMap(Views::segments)
                        .sorted(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue));
        fill(
                series,
                CHARACTERS_FOR_VERSIONS,
                drawn.stream()
                        .flatMap(Views::versions)
                        .sorted(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue));
        return Html.REPORT.of(data);
    }

    /** Each that is wanted gives the views of the same samples under all metrics, which are kept or left out together. */
    private static void fill(ArrayNode series, int characters, Stream<Supplier<List<ObjectNode>>> wanted) {
        int left = characters;
        for (var each = wanted.iterator(); left > 0 && each.hasNext(); ) {
            for (ObjectNode view : each.next().get()) {
                String document = view.toString();
                series.addRawValue(new RawValue(document));
                left -= document.length();
            }
        }
    }

    /** Those of one monitor's series. */
    private final class Views {
        private final MonitorStatus status;
        private final Map<SeriesName, List<Alert>> alerts;
        private final Map<SeriesName, SeriesStatus> parts;
        private final Family family;
        private final Commands commands;

        Views(MonitorStatus status, Map<SeriesName, List<Alert>> alerts, Commands commands) {
            this.commands = commands;
            this.status = status;
            this.alerts = alerts;
            parts = status.parts().stream().collect(Collectors.toMap(SeriesStatus::name, part -> part));
            family = new Family(
                    Glance.of(status),
                    status.parts().stream().map(Glance::of),
                    Timeliness.of(status),
                    settings.apply(status.bound().monitor()));
        }

        List<ObjectNode> of(SeriesName samples) {
            return family.alongside(samples).stream()
                    .map(each -> view(each.name()))
                    .toList();
        }

        Stream<Map.Entry<Ranked, Supplier<List<ObjectNode>>>> segments() {
            return family.parts(null, SeriesName::segment).map(segment -> {
                Measures measures = family.measures(segment);
                Ranked.Past past = past(measures.all().stream().flatMap(each -> alertsOf(each.name())));
                return Map.entry(Ranked.part(measures, Timeliness.of(status), past), () -> of(segment.name()));
            });
        }

        /** By their place in the monitor's table, so that one monitor's hundreds leave room for another's few. */
        Stream<Map.Entry<Integer, Supplier<List<ObjectNode>>>> versions() {
            List<Glance> versions = family.parts(null, SeriesName::version)
                    .sorted(Family.ORDER_OF_VERSIONS)
                    .toList();
            return IntStream.range(0, versions.size())
                    .mapToObj(place ->
                            Map.entry(place, () -> of(versions.get(place).name())));
        }

        private ObjectNode view(SeriesName name) {
            var incidents = new IncidentLog();
            alertsOf(name).forEach(incidents::add);
            ObjectNode document = Documents.series(
                    name.isWhole() ? RecordTrees.of(status) : RecordTrees.of(part(name)),
                    name.isWhole() ? status.bound() : part(name).bound(),
                    status.stale(),
                    points(name),
                    incidents,
                    settings.apply(name.monitor()));
            family.addTables(
                    document,
                    name,
                    each -> (int) alertsOf(each)
                            .filter(Alert::firing)
                            .filter(Alert::isWorthTelling)
                            .count(),
                    each -> RecordTrees.of(part(each)));
            Documents.addNextSteps(
                    document,
                    status.withParts(family.bearingOn(name).map(this::part).toList()),
                    name,
                    commands);
            return document;
        }

        private List<Point> points(SeriesName name) {
            List<Point> all = sampler.points(name);
            boolean fewer = name.version() != null
                    || (name.segment() != null && family.alongside(name).size() > 1);
            int stride = fewer ? 1 + (all.size() - 1) / FEWER_POINTS : 1;
            return IntStream.iterate(0, i -> i < all.size(), i -> i + stride)
                    .mapToObj(all::get)
                    .toList();
        }

        private SeriesStatus part(SeriesName name) {
            return Objects.requireNonNull(parts.get(name));
        }

        private Stream<Alert> alertsOf(SeriesName name) {
            return alerts.getOrDefault(name, List.of()).stream();
        }
    }

    private static Ranked ranked(MonitorStatus status, Map<String, List<Alert>> alerts) {
        return Ranked.monitor(
                Glance.of(status),
                status.parts().stream().map(Glance::of).toList(),
                Timeliness.of(status),
                past(alerts.getOrDefault(status.bound().monitor(), List.of()).stream()));
    }

    private static Ranked.Past past(Stream<Alert> alerts) {
        List<Alert.Kind> kinds = alerts.filter(Alert::firing).map(Alert::kind).toList();
        return new Ranked.Past(
                Collections.frequency(kinds, Alert.Kind.BREACH), Collections.frequency(kinds, Alert.Kind.BURN));
    }
}
