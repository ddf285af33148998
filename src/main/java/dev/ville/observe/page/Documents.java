package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.ville.bounds.LossRange;
import dev.ville.codec.Json;
import dev.ville.config.MonitorSettings;
import dev.ville.report.Backlog;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Reasons;
import dev.ville.report.Standing;
import dev.ville.report.Verdict;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON that the scripts draw. */
final class Documents {
    private static final int MOST_SEGMENTS = 100;

    private Documents() {}

    /** Counts by verdict and by state, and the first of the wanted monitors. */
    static ObjectNode fleet(List<Ranked> worstFirst, Predicate<Ranked> wanted, int most) {
        ObjectNode fleet = Json.MAPPER.createObjectNode().put("total", worstFirst.size());
        tally(worstFirst, Ranked::verdict, fleet.putObject("verdicts"));
        tally(worstFirst, Ranked::state, fleet.putObject("counts"));
        List<Ranked> matched = worstFirst.stream().filter(wanted).toList();
        ArrayNode rows = fleet.put("matched", matched.size()).putArray("rows");
        // As text, a report's ten thousand rows take a sixth of the room.
        matched.stream()
                .limit(most)
                .forEach(each -> rows.addRawValue(new RawValue(each.json().toString())));
        return fleet;
    }

    private static void tally(List<Ranked> all, Function<Ranked, Verdict> by, ObjectNode out) {
        Map<String, Integer> counts = new TreeMap<>();
        all.forEach(each -> counts.merge(by.apply(each).label(), 1, Integer::sum));
        counts.forEach(out::put);
    }

    /**
     * Adds the oldest of these monitors' backlogs, if any has one. Monitors share partitions, so their records cannot be
     * summed.
     */
    static void addBacklog(ObjectNode document, List<Timeliness> monitors, Instant now) {
        List<Backlog> backlogs = monitors.stream()
                .flatMap(each -> Stream.ofNullable(each.backlog()))
                .toList();
        backlogs.stream()
                .min(Comparator.comparing(Backlog::asOf))
                .ifPresent(oldest -> document.putObject("behind")
                        .put("monitors", backlogs.size())
                        .put("records", oldest.records())
                        .put("as_of", oldest.asOf().toString())
                        .put("long", monitors.stream().anyMatch(Timeliness::farBehind))
                        .put("text", Reasons.behind(oldest, now)));
    }

    /**
     * A monitor or a segment: its status record, its chart, and the settings that its figures rest on.
     *
     * @param last the point of that status record
     */
    static ObjectNode series(
            JsonNode status,
            Point last,
            boolean stale,
            List<Point> points,
            IncidentLog incidents,
            MonitorSettings settings) {
        ObjectNode series = Json.MAPPER.createObjectNode().put("stale", stale);
        series.set("status", status);
        series.set("incidents", incidents.json());
        series.set("premises", premises(settings));
        Map<Long, Point> inOrder = new TreeMap<>();
        Stream.concat(Stream.concat(incidents.points(), points.stream()), Stream.of(last))
                .filter(point -> point.epoch() == last.epoch() && point.n() > 0 && point.n() <= last.n())
                .forEach(point -> inOrder.put(point.n(), point));
        series.putArray("points")
                .addAll(inOrder.values().stream().map(Point::json).toList());
        return series;
    }

    /** Adds a monitor's worst segments, each with its number of incidents, and its models' status records. */
    static void addParts(
            ObjectNode series, List<Ranked> segments, Map<String, Integer> incidents, List<JsonNode> models) {
        ArrayNode rows = series.put("segment_count", segments.size()).putArray("segments");
        segments.stream()
                .sorted()
                .limit(MOST_SEGMENTS)
                .forEach(each -> rows.add(each.json().put("incidents", incidents.getOrDefault(each.name(), 0))));
        series.put("breached_segments", breached(segments.stream().map(Ranked::standing)));
        series.putArray("models").addAll(models);
    }

    /** Adds why each challenger that is proven better may still not be promoted. */
    static void addObjections(ObjectNode series, @Nullable ComparisonReport comparison) {
        if (comparison != null) {
            comparison.challengers().stream()
                    .filter(each -> each.verdict() == ComparisonReport.Verdict.BETTER)
                    .flatMap(each -> Reasons.againstPromoting(each).stream())
                    .forEach(series.putArray("objections")::add);
        }
    }

    static int breached(Stream<Standing> segments) {
        return (int) segments.filter(Standing::isBreached).count();
    }

    /** A figure with only the digits that are shown, by one of the roundings of {@code Figures}; null if there is none. */
    static JsonNode brief(double value, DoubleFunction<String> rounding) {
        return Double.isFinite(value)
                ? JsonNodeFactory.instance.numberNode(new BigDecimal(rounding.apply(value)))
                : JsonNodeFactory.instance.nullNode();
    }

    private static ObjectNode premises(MonitorSettings settings) {
        ObjectNode premises = Json.MAPPER
                .createObjectNode()
                .put("order", settings.labelsOrDefaults().order())
                .put("missing", settings.labelsOrDefaults().missing());
        LossRange range = settings.series().range();
        return range instanceof LossRange.Unbounded unbounded
                ? premises.put("rms_limit", unbounded.rmsLimit())
                : premises.put("largest_loss", range.max());
    }
}
