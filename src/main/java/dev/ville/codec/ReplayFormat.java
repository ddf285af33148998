package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.report.ReplayOutcome;
import dev.ville.report.SuggestedLimits;

/** What {@code replay --format json} writes. */
public final class ReplayFormat {
    private ReplayFormat() {}

    /**
     * Writes one line.
     *
     * @param rejected how many rows could not be used
     * @param ignored how many records held no row, and so reached no monitor
     */
    public static String write(ReplayOutcome outcome, long rejected, long ignored) {
        ObjectNode result = Json.MAPPER.createObjectNode();
        ArrayNode series = result.putArray("series");
        for (MonitorStatus status : outcome.statuses()) {
            series.add(RecordTrees.of(status.whole()));
            status.parts().forEach(part -> series.add(RecordTrees.of(part)));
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
