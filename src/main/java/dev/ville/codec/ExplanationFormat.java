package dev.ville.codec;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.result.Explanation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An explanation as JSON, alike for {@code explain}, {@code replay} and the report. */
public final class ExplanationFormat {
    private ExplanationFormat() {}

    public static ObjectNode tree(Explanation explanation) {
        ObjectNode result = Json.MAPPER
                .createObjectNode()
                .put("monitor", explanation.monitor())
                .put("finding", explanation.finding().label())
                .put("summary", explanation.summary())
                .put("risk", explanation.risk());
        if (explanation.metric() != null) {
            result.put("metric", explanation.metric());
        }
        put(result.putObject("before"), explanation.before());
        put(result.putObject("after"), explanation.after());
        result.put("features", explanation.features()).put("slices_tried", explanation.tried());
        put(result.putArray("slices"), explanation.slices());
        put(result.putArray("shifts"), explanation.shifts());
        explanation.notes().forEach(result.putArray("notes")::add);
        return result;
    }

    private static void put(ObjectNode out, Explanation.Period period) {
        out.put("n", period.n())
                .put("mean", finite(period.mean()))
                .put("name", period.name())
                .put("from", Objects.toString(period.from(), null))
                .put("to", Objects.toString(period.to(), null));
    }

    private static void put(ArrayNode out, List<Explanation.Slice> slices) {
        slices.forEach(slice -> out.addObject()
                .put("field", slice.field())
                .put("condition", slice.condition())
                .put("part", finite(slice.part()))
                .put("share_before", slice.shareBefore())
                .put("share_after", slice.shareAfter())
                .put("risk_before", finite(slice.riskBefore()))
                .put("risk_after", finite(slice.riskAfter()))
                .put("excess", finite(slice.excess()))
                .put("z", finite(slice.z())));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
