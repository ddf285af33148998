package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ville.engine.ComparisonReport;
import java.io.IOException;
import java.util.Map;

/** The {@code comparison} field of a bound record. */
final class ComparisonFormat {
    private ComparisonFormat() {}

    static void write(JsonGenerator out, ComparisonReport report) throws IOException {
        out.writeObjectFieldStart("comparison");
        out.writeStringField("champion", report.champion());
        out.writeArrayFieldStart("challengers");
        for (ComparisonReport.Challenger challenger : report.challengers()) {
            out.writeStartObject();
            out.writeStringField("model", challenger.model());
            out.writeStringField("verdict", challenger.verdict().label());
            out.writeNumberField("n", challenger.n());
            Json.put(out, "difference", challenger.difference());
            Json.put(out, "lower", challenger.lower());
            Json.put(out, "upper", challenger.upper());
            out.writeEndObject();
        }
        out.writeEndArray();
        if (report.choice() != null) {
            writeChoice(out, report.choice());
        }
        out.writeEndObject();
    }

    private static void writeChoice(JsonGenerator out, ComparisonReport.Choice choice) throws IOException {
        out.writeObjectFieldStart("best");
        out.writeStringField("model", choice.best());
        out.writeNumberField("n", choice.n());
        Json.put(out, "certificate", choice.bestCertificate());
        out.writeEndObject();
        out.writeObjectFieldStart("gibbs");
        out.writeNumberField("n", choice.n());
        Json.put(out, "kl", choice.kl());
        Json.put(out, "certificate", choice.certificate());
        out.writeObjectFieldStart("weights");
        for (Map.Entry<String, Double> weight : choice.weights().entrySet()) {
            Json.put(out, weight.getKey(), weight.getValue());
        }
        out.writeEndObject();
        out.writeEndObject();
    }
}
