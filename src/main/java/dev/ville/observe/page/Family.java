package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.MonitorSettings;
import dev.ville.report.Alert;
import dev.ville.report.ComparisonReport;
import dev.ville.report.SeriesName;
import dev.ville.report.VersionReport;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All series of one monitor, and the tables in which the view of one lists the others. */
final class Family {
    private static final int MOST_ROWS = 100;
    private static final int MOST_MENTIONED = 3;

    /** Those that are breached, and then the newest. One that cannot be read has no place, and counts as the newest. */
    static final Comparator<Glance> ORDER_OF_VERSIONS = Comparator.comparing(
                    (Glance each) -> !each.standing().isBreached())
            .thenComparing(
                    Glance::version,
                    Comparator.nullsFirst(
                            Comparator.comparingLong(VersionReport::place).reversed()));

    private final List<Glance> members;
    private final Map<SeriesName, List<Glance>> bySamples;
    private final Timeliness timeliness;

    Family(Glance whole, Stream<Glance> parts, Timeliness timeliness, MonitorSettings settings) {
        this.timeliness = timeliness;
        List<@Nullable String> configured =
                settings.withMetrics().map(MonitorSettings::furtherName).toList();
        members = Stream.concat(Stream.of(whole), parts)
                .sorted(Comparator.comparing((Glance each) -> each.name().metric() != null)
                        .thenComparingInt(each -> configured.indexOf(each.name().metric()))
                        .thenComparing(each -> Objects.toString(each.name().metric(), ""))
                        .thenComparingInt(each -> kind(each.name())))
                .toList();
        bySamples = members.stream()
                .collect(Collectors.groupingBy(each -> each.name().under(null)));
    }

    private static int kind(SeriesName name) {
        if (name.isOfAllSamples()) {
            return 0;
        }
        return name.segment() != null ? 1 : name.model() != null ? 2 : 3;
    }

    /** For each metric in the configuration's order: the series of all samples, the segments, the models and the versions. */
    List<Glance> members() {
        return members;
    }

    /** Those of the same samples, under the monitor's own loss first. */
    List<Glance> alongside(SeriesName name) {
        return bySamples.getOrDefault(name.under(null), List.of());
    }

    /** A further metric's series stands for itself alone. */
    Measures measures(Glance series) {
        return Measures.of(
                series,
                series.name().metric() != null
                        ? List.of()
                        : alongside(series.name()).stream()
                                .filter(each -> each.name().metric() != null)
                                .toList());
    }

    /** The segments, the models or the versions under one metric. */
    Stream<Glance> parts(@Nullable String metric, Function<SeriesName, @Nullable String> kind) {
        return members.stream()
                .filter(each -> kind.apply(each.name()) != null
                        && Objects.equals(each.name().metric(), metric));
    }

    /** Adds the metrics of the series' samples, and to a series of all samples its segments, versions and models. */
    void addTables(
            ObjectNode document,
            SeriesName name,
            ToIntFunction<SeriesName> incidents,
            Function<SeriesName, JsonNode> records) {
        if (alongside(name).size() > 1) {
            ArrayNode rows = document.putArray("metrics");
            alongside(name).forEach(each -> rows.add(metricRow(each, incidents)));
        }
        if (name.isOfAllSamples()) {
            addSegments(document, name.metric(), incidents);
            addVersions(document, name.metric(), incidents);
            breachedParts(name.metric())
                    .limit(MOST_MENTIONED)
                    .forEach(part -> document.withArray("breached_parts").add(mention(part, records)));
            parts(name.metric(), SeriesName::model)
                    .filter(each -> each.standing().isReadable())
                    .map(each -> records.apply(each.name()))
                    .forEach(document.putArray("models")::add);
        }
    }

    private Stream<Glance> breachedParts(@Nullable String metric) {
        return members.stream()
                .filter(each -> each.isSegmentOrVersion()
                        && each.standing().isBreached()
                        && Objects.equals(each.name().metric(), metric))
                .sorted(Glance.BREACHED_FIRST);
    }

    /** With the verdict's fields of the series that decides it. */
    private ObjectNode mention(Glance part, Function<SeriesName, JsonNode> records) {
        Glance deciding = measures(part).deciding();
        ObjectNode mention = part.mention().put("better_high", new Scale(deciding.goal()).isBetterHigh());
        JsonNode record = records.apply(deciding.name());
        Stream.of("since", "since_n", "onset", "onset_time", "reasons")
                .forEach(field -> mention.set(field, record.get(field)));
        return mention;
    }

    /** The few parts that the next steps for a series depend on, so that a refresh need not read thousands. */
    Stream<SeriesName> bearingOn(SeriesName name) {
        Stream<Glance> others = Stream.concat(
                breachedParts(name.metric()).limit(1),
                parts(null, SeriesName::version).limit(1));
        return Stream.concat(Stream.of(SeriesName.of(name.monitor()), name), others.map(Glance::name))
                .flatMap(samples -> alongside(samples).stream())
                .filter(each -> each.standing().isReadable() && !each.name().isWhole())
                .map(Glance::name)
                .distinct();
    }

    private ObjectNode metricRow(Glance series, ToIntFunction<SeriesName> incidents) {
        ObjectNode row = series.figures()
                .put("figure", series.figure())
                .put("verdict", timeliness.applyTo(series.own()).label())
                .put("incidents", incidents.applyAsInt(series.name()));
        series.standing().firing().stream().map(Alert.Kind::label).forEach(row.putArray("firing")::add);
        return row;
    }

    private void addSegments(ObjectNode document, @Nullable String metric, ToIntFunction<SeriesName> incidents) {
        List<Glance> segments = parts(metric, SeriesName::segment).toList();
        segments.stream()
                .map(each -> Ranked.part(measures(each), timeliness, Ranked.Past.NONE))
                .sorted()
                .limit(MOST_ROWS)
                .map(each -> row(each, incidents))
                .forEach(document.put("segment_count", segments.size()).putArray("segments")::add);
        document.put("breached_segments", breached(segments));
    }

    private void addVersions(ObjectNode document, @Nullable String metric, ToIntFunction<SeriesName> incidents) {
        List<Glance> versions = parts(metric, SeriesName::version).toList();
        if (!versions.isEmpty()) {
            versions.stream()
                    .sorted(ORDER_OF_VERSIONS)
                    .limit(MOST_ROWS)
                    .map(each -> versionRow(each, incidents))
                    .forEach(document.put("version_count", versions.size()).putArray("versions")::add);
            document.put("breached_versions", breached(versions));
        }
    }

    private ObjectNode versionRow(Glance version, ToIntFunction<SeriesName> incidents) {
        Measures measures = measures(version);
        ObjectNode row = row(Ranked.part(measures, timeliness, Ranked.Past.NONE), incidents);
        var scale = new Scale(version.goal());
        row.putArray("lifetime")
                .add(scale.lower(version.lifetimeLower(), version.lifetimeUpper()))
                .add(scale.upper(version.lifetimeLower(), version.lifetimeUpper()));
        // Under every metric, since a gain in one is often paid for in another.
        ArrayNode proven = row.putArray("proven");
        for (Glance series : measures.all()) {
            Stream.ofNullable(series.version())
                    .flatMap(report -> report.against().stream())
                    .filter(rival -> rival.verdict() != ComparisonReport.Verdict.UNDECIDED)
                    .forEach(rival -> proven.addArray()
                            .add(rival.verdict().label())
                            .add(rival.version())
                            .add(series.figure()));
        }
        return row;
    }

    private static ObjectNode row(Ranked part, ToIntFunction<SeriesName> incidents) {
        return part.json()
                .put(
                        "incidents",
                        part.measures().all().stream()
                                .map(Glance::name)
                                .mapToInt(incidents)
                                .sum());
    }

    private static long breached(List<Glance> series) {
        return series.stream().filter(each -> each.standing().isBreached()).count();
    }
}
