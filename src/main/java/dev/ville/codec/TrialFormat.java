package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import dev.ville.report.ComparisonReport;
import dev.ville.report.PairReport;
import dev.ville.report.TrialReport;
import org.jspecify.annotations.Nullable;

/** The fields of a posterior that say whether it is worth deploying. */
final class TrialFormat {
    private TrialFormat() {}

    static void write(JsonWriter out, TrialReport trial) {
        writePair(out, "against_served", trial.againstServed());
        writePair(out, "against_trivial", trial.againstTrivial());
        out.name("metrics").beginArray();
        trial.metrics().forEach(metric -> writeMetric(out, metric));
        out.endArray();
        out.name("recommended").value(trial.recommended());
        writeObstacle(out, trial.obstacle());
    }

    private static void writePair(JsonWriter out, String name, @Nullable PairReport pair) {
        if (pair == null) {
            out.name(name).value((String) null);
            return;
        }
        out.name(name).beginObject();
        out.name("verdict").value(pair.verdict().label());
        out.name("n").value(pair.n());
        out.name("difference").value(pair.difference());
        out.name("lower").value(pair.lower());
        out.name("upper").value(pair.upper());
        out.name("recent_difference").value(pair.recentDifference());
        out.endObject();
    }

    private static void writeMetric(JsonWriter out, TrialReport.OnMetric metric) {
        out.beginObject();
        MetricFormat.writeGoal(out, metric.goal());
        out.name("n").value(metric.n());
        out.name("value").value(metric.value());
        out.name("lower").value(metric.lower());
        out.name("upper").value(metric.upper());
        out.name("served_value").value(metric.servedValue());
        writeObstacle(out, metric.obstacle());
        out.endObject();
    }

    private static void writeObstacle(JsonWriter out, TrialReport.@Nullable Obstacle obstacle) {
        out.name("obstacle").value(obstacle == null ? null : obstacle.label());
    }

    static TrialReport read(JsonNode node) {
        if (!node.has("recommended") && !node.has("against_served")) {
            return TrialReport.NONE;
        }
        var trial = new TrialReport(
                readPair(node, "against_served"),
                readPair(node, "against_trivial"),
                Json.array(node, "metrics")
                        .valueStream()
                        .map(TrialFormat::readMetric)
                        .toList(),
                readObstacle(node));
        if (Json.flag(node, "recommended") != trial.recommended()
                || (trial.recommended() && trial.againstServed() == null)) {
            throw new FormatException("the field recommended does not agree with obstacle and against_served");
        }
        return trial;
    }

    private static @Nullable PairReport readPair(JsonNode parent, String name) {
        if (Json.isNull(parent, name)) {
            return null;
        }
        JsonNode node = Json.object(parent, name);
        long n = Json.whole(node, "n");
        return new PairReport(
                Json.word(node, "verdict", ComparisonReport.Verdict.values(), ComparisonReport.Verdict::label),
                n,
                Json.figure(node, "difference"),
                Json.figure(node, "lower"),
                Json.upperBound(node, "upper", n),
                Json.figure(node, "recent_difference"));
    }

    private static TrialReport.OnMetric readMetric(JsonNode node) {
        long n = Json.whole(node, "n");
        return new TrialReport.OnMetric(
                MetricFormat.goal(node),
                n,
                Json.figure(node, "value"),
                Json.figure(node, "lower"),
                Json.upperBound(node, "upper", n),
                Json.figure(node, "served_value"),
                readObstacle(node));
    }

    private static TrialReport.@Nullable Obstacle readObstacle(JsonNode node) {
        return Json.isNull(node, "obstacle")
                ? null
                : Json.word(node, "obstacle", TrialReport.Obstacle.values(), TrialReport.Obstacle::label);
    }
}
