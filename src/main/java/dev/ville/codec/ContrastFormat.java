package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.Goal;
import dev.ville.report.Notation;
import dev.ville.report.Wording;
import dev.ville.report.result.Contrast;
import dev.ville.report.result.ReferenceReport;
import org.jspecify.annotations.Nullable;

/** The fields {@code reference} and {@code difference}. */
public final class ContrastFormat {
    private ContrastFormat() {}

    /** In the units of a metric; with null, of the loss. */
    static ObjectNode fields(Contrast contrast, @Nullable Goal units) {
        return (ObjectNode) RecordTrees.object(out -> {
            out.name("reference").beginObject();
            out.name("n").value(contrast.before().figures().series().n());
            write(out, "mean", Contrast.lifetime(contrast.before(), units));
            out.endObject();
            out.name("difference").beginObject();
            write(out, "value", contrast.difference(units));
            out.name("answer").value(contrast.answer().label());
            out.endObject();
        });
    }

    private static void write(JsonWriter out, String name, Contrast.Estimate estimate) {
        out.name(name).value(estimate.value());
        out.name("lower").value(estimate.lower());
        out.name("upper").value(estimate.upper());
    }

    /** What the report's script draws: for each series its sentences, and its figures in its own units. */
    public static JsonNode forReport(ReferenceReport report) {
        ObjectNode document = Json.MAPPER.createObjectNode();
        report.guesses().forEach(document.putArray("guesses")::add);
        ArrayNode series = document.putArray("series");
        for (Contrast contrast : report.contrasts()) {
            Goal units = contrast.goal();
            series.add(fields(contrast, units)
                    .put("monitor", contrast.name().monitor())
                    .put("name", Wording.risk(contrast.after().figures()))
                    .put("percent", contrast.notation() == Notation.PERCENT)
                    .put("text", contrast.sentence() + " " + contrast.limits())
                    .set("now", RecordTrees.object(out -> {
                        out.name("n").value(contrast.after().figures().series().n());
                        write(out, "mean", Contrast.lifetime(contrast.after(), units));
                    })));
        }
        return document;
    }
}
