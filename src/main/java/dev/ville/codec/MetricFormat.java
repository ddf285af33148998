package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.Guarantee;
import dev.ville.model.loss.Metric;
import dev.ville.report.BoundRecord;
import dev.ville.report.Goal;
import dev.ville.report.MetricReport;
import dev.ville.report.OutlookReport;
import org.jspecify.annotations.Nullable;

/** The {@code metric} and {@code outlook} fields of a bound record. */
final class MetricFormat {
    private MetricFormat() {}

    static void write(JsonWriter out, BoundRecord record) {
        MetricReport metric = record.metric();
        if (metric != null) {

            out.name("metric").beginObject();
            writeGoal(out, metric.goal());
            out.name("value").value(metric.value());
            out.name("lower").value(metric.lower());
            out.name("upper").value(metric.upper());
            out.name("recent_value").value(metric.recentValue());
            out.name("recent_lower").value(metric.recentLower());
            out.name("recent_upper").value(metric.recentUpper());
            out.endObject();
        }
        OutlookReport outlook = record.outlook();
        if (outlook != null) {
            out.name("outlook").beginObject();
            out.name("guarantee").value(Guarantee.ESTIMATE.label());
            out.name("value").value(outlook.value());
            if (metric != null) {
                out.name("metric_value").value(metric.goal().kind().value(outlook.value()));
            }
            out.name("n").value(outlook.n());
            out.name("error_lower").value(outlook.errorLower());
            out.name("error_upper").value(outlook.errorUpper());
            out.name("off").value(outlook.off());
            out.endObject();
        }
    }

    static void writeGoal(JsonWriter out, Goal goal) {
        out.name("name").value(goal.name());
        out.name("kind").value(goal.kind().label());
        out.name("main").value(goal.main());
        out.name("target").value(goal.value());
    }

    /** The metric's figures follow from the series'. */
    static @Nullable Goal readGoal(JsonNode record) {
        return record.has("metric") ? goal(Json.object(record, "metric")) : null;
    }

    static Goal goal(JsonNode metric) {
        return new Goal(
                Json.text(metric, "name"),
                Json.word(metric, "kind", Metric.values(), Metric::label),
                Json.isNull(metric, "target") ? null : Json.number(metric, "target"),
                Json.flag(metric, "main"));
    }

    static @Nullable OutlookReport readOutlook(JsonNode record) {
        if (!record.has("outlook")) {
            return null;
        }
        JsonNode outlook = Json.object(record, "outlook");
        return new OutlookReport(
                Json.figure(outlook, "value"),
                Json.whole(outlook, "n"),
                Json.figure(outlook, "error_lower"),
                Json.figure(outlook, "error_upper"),
                Json.flag(outlook, "off"));
    }
}
