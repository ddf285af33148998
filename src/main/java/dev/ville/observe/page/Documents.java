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
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import dev.ville.report.steps.Commands;
import dev.ville.report.steps.NextSteps;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON that the scripts draw. */
final class Documents {
    private Documents() {}

    /** Counts by verdict and by state, and the first of the wanted monitors. */
    static ObjectNode fleet(List<Ranked> worstFirst, Predicate<Ranked> wanted, Search search, int most) {
        ObjectNode fleet = Json.MAPPER.createObjectNode().put("total", worstFirst.size());
        tally(worstFirst, Ranked::listedAs, fleet.putObject("verdicts"));
        fleet.put(
                "breached_in_part",
                worstFirst.stream()
                        .filter(each -> each.listedAs() != each.verdict())
                        .count());
        tally(worstFirst, Ranked::state, fleet.putObject("counts"));
        List<Ranked> matched = worstFirst.stream().filter(wanted).toList();
        ArrayNode rows = fleet.put("matched", matched.size()).putArray("rows");
        // As text, a report's ten thousand rows take a sixth of the room.
        matched.stream()
                .limit(most)
                .forEach(each -> rows.addRawValue(new RawValue(each.json(search).toString())));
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
     * One series: its status record, its chart, and the settings that its figures rest on. A metric's points are in the
     * metric's units.
     *
     * @param figures those of that status record
     * @param settings its monitor's
     */
    static ObjectNode series(
            JsonNode status,
            BoundRecord figures,
            boolean stale,
            List<Point> points,
            IncidentLog incidents,
            MonitorSettings settings) {
        Point last = Point.of(figures);
        var scale = new Scale(figures.goal());
        ObjectNode series = Json.MAPPER.createObjectNode().put("stale", stale);
        series.set("status", status);
        series.set("incidents", incidents.json(scale, last));
        series.set("premises", premises(settings, figures.name().metric()));
        if (figures.goal() != null) {
            series.put("figure", Wording.risk(figures)).put("better_high", scale.isBetterHigh());
        }
        if (figures.outlook() != null) {
            series.put("outlook", Wording.outlook(figures, figures.outlook()));
        }
        addObjections(series, figures.comparison());
        series.put("percent", Units.of(figures).notation() == Notation.PERCENT)
                .put("loss_percent", Units.ofLoss(figures).notation() == Notation.PERCENT);
        Map<Long, Point> inOrder = new TreeMap<>();
        Stream.concat(Stream.concat(incidents.points(last), points.stream()), Stream.of(last))
                .filter(point -> point.epoch() == last.epoch() && point.n() > 0 && point.n() <= last.n())
                .forEach(point -> inOrder.put(point.n(), point));
        series.putArray("points")
                .addAll(inOrder.values().stream()
                        .map(point -> point.json(scale))
                        .toList());
        return series;
    }

    /** The monitor must hold that series, unless it is its own. */
    static void addNextSteps(ObjectNode document, MonitorStatus monitor, SeriesName name, Commands commands) {
        SeriesStatus series = monitor.parts().stream()
                .filter(part -> part.name().equals(name))
                .findFirst()
                .orElse(monitor.whole());
        NextSteps next = NextSteps.of(monitor, series, commands);
        if (!next.steps().isEmpty()) {
            document.set("next", Json.MAPPER.valueToTree(next));
        }
    }

    /** Adds why each challenger that is proven better may still not be promoted. */
    private static void addObjections(ObjectNode series, @Nullable ComparisonReport comparison) {
        if (comparison != null) {
            comparison.challengers().stream()
                    .filter(each -> each.verdict() == ComparisonReport.Verdict.BETTER)
                    .flatMap(each -> Reasons.againstPromoting(each).stream())
                    .forEach(series.putArray("objections")::add);
        }
    }

    /** A figure with only the digits that are shown, by one of the roundings of {@code Figures}; null if there is none. */
    static JsonNode brief(double value, DoubleFunction<String> rounding) {
        return Double.isFinite(value)
                ? JsonNodeFactory.instance.numberNode(new BigDecimal(rounding.apply(value)))
                : JsonNodeFactory.instance.nullNode();
    }

    private static ObjectNode premises(MonitorSettings settings, @Nullable String metric) {
        ObjectNode premises = Json.MAPPER
                .createObjectNode()
                .put("order", settings.labelsOrDefaults().order())
                .put("missing", settings.labelsOrDefaults().missing());
        Optional<MonitorSettings> own = settings.ofMetric(metric);
        if (own.isEmpty()) {
            // Another instance runs the monitor, with a metric that this one's configuration lacks.
            return premises.put("limit_unknown", true);
        }
        LossRange range = own.get().series().range();
        return range instanceof LossRange.Unbounded unbounded
                ? premises.put("rms_limit", unbounded.rmsLimit())
                : premises.put("largest_loss", range.max());
    }
}
