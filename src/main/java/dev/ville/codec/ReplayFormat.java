package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.SuggestedLimits;
import dev.ville.report.result.Contrast;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReferenceReport;
import dev.ville.report.result.ReplayOutcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code replay --format json} writes. */
public final class ReplayFormat {
    private ReplayFormat() {}

    /**
     * Writes one line.
     *
     * @param explanation written only beside a reference
     * @param rejected how many rows could not be used
     * @param ignored how many records held no row, and so reached no monitor
     */
    public static String write(ReplayOutcome outcome, @Nullable Explanation explanation, long rejected, long ignored) {
        ObjectNode result = Json.MAPPER.createObjectNode();
        ReferenceReport reference = outcome.reference();
        ArrayNode series = result.putArray("series");
        for (MonitorStatus status : outcome.statuses()) {
            series.add(series(status.whole(), reference));
            status.parts().forEach(part -> series.add(series(part, reference)));
        }
        if (reference != null) {
            result.setAll(ofOnlyMonitor(outcome.statuses(), reference));
            result.set("explanation", explanation == null ? null : ExplanationFormat.tree(explanation));
        }
        result.putArray("alerts")
                .addAll(outcome.alerts().stream().map(RecordTrees::of).toList());
        result.put("rejected", rejected);
        for (Count count : Count.values()) {
            if (!count.isOfJoin()) {
                result.put(count.label(), outcome.count(count) + (count == Count.IGNORED ? ignored : 0));
            }
        }
        result.putArray("labels")
                .addAll(outcome.statuses().stream()
                        .filter(status -> status.delay() != null)
                        .map(ReplayFormat::labels)
                        .toList());
        outcome.warnings().forEach(result.putArray("warnings")::add);
        result.putArray("suggestions")
                .addAll(outcome.suggestions().stream()
                        .map(ReplayFormat::suggestion)
                        .toList());
        return result.toString();
    }

    private static JsonNode series(SeriesStatus status, @Nullable ReferenceReport reference) {
        var series = (ObjectNode) RecordTrees.of(status);
        Contrast contrast =
                reference == null ? null : reference.of(status.bound().name()).orElse(null);
        if (contrast != null) {
            series.setAll(ContrastFormat.fields(contrast, null));
            if (contrast.goal() != null) {
                series.withObjectProperty("metric").setAll(ContrastFormat.fields(contrast, contrast.goal()));
            }
        }
        return series;
    }

    /** Among several monitors, no one's figures may pass for those of all. */
    private static ObjectNode ofOnlyMonitor(List<MonitorStatus> statuses, ReferenceReport reference) {
        return reference
                .of(statuses.get(0).bound().name())
                .filter(contrast -> statuses.size() == 1)
                .map(contrast -> ContrastFormat.fields(contrast, null))
                .orElseGet(() ->
                        Json.MAPPER.createObjectNode().putNull("reference").putNull("difference"));
    }

    private static JsonNode labels(MonitorStatus status) {
        return RecordTrees.object(out -> {
            CountsFormat.writeJoin(out.name("monitor").value(status.bound().monitor()), status);
            out.name(Count.PENDING.label()).value(status.count(Count.PENDING));
        });
    }

    private static JsonNode suggestion(SuggestedLimits limits) {
        return Json.MAPPER
                .createObjectNode()
                .put("monitor", limits.monitor())
                .put("largest", limits.largest())
                .put("rms", limits.rms())
                .put("clip", limits.clip())
                .put("rms_limit", limits.rmsLimit());
    }
}
