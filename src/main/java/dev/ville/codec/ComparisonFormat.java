package dev.ville.codec;

import dev.ville.report.ComparisonReport;
import java.util.Map;

/** The {@code comparison} field of a bound record. */
final class ComparisonFormat {
    private ComparisonFormat() {}

    static void write(JsonWriter out, ComparisonReport report) {
        out.name("comparison").beginObject();
        out.name("champion").value(report.champion());
        out.name("challengers").beginArray();
        for (ComparisonReport.Challenger challenger : report.challengers()) {
            out.beginObject();
            out.name("model").value(challenger.model());
            out.name("verdict").value(challenger.verdict().label());
            out.name("n").value(challenger.n());
            out.name("difference").value(challenger.difference());
            out.name("lower").value(challenger.lower());
            out.name("upper").value(challenger.upper());
            out.endObject();
        }
        out.endArray();
        if (report.choice() != null) {
            writeChoice(out, report.choice());
        }
        out.endObject();
    }

    private static void writeChoice(JsonWriter out, ComparisonReport.Choice choice) {
        out.name("best").beginObject();
        out.name("model").value(choice.best());
        out.name("n").value(choice.n());
        out.name("certificate").value(choice.bestCertificate());
        out.endObject();
        out.name("gibbs").beginObject();
        out.name("n").value(choice.n());
        out.name("kl").value(choice.kl());
        out.name("certificate").value(choice.certificate());
        out.name("weights").beginObject();
        for (Map.Entry<String, Double> weight : choice.weights().entrySet()) {
            out.name(weight.getKey()).value(weight.getValue());
        }
        out.endObject();
        out.endObject();
    }
}
