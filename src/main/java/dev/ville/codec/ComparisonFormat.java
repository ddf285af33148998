package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.ComparisonReport;
import java.util.LinkedHashMap;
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
            out.name("recent_difference").value(challenger.recentDifference());
            out.name("spike").value(challenger.spike());
            out.name("holes").value(challenger.holes());
            out.name("promotable").value(challenger.promotable());
            if (challenger.misses() != null) {
                out.name("misses").value(challenger.misses());
            }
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

    static ComparisonReport read(JsonNode node) {
        return new ComparisonReport(
                Json.text(node, "champion"),
                Json.array(node, "challengers")
                        .valueStream()
                        .map(ComparisonFormat::readChallenger)
                        .toList(),
                node.has("best") || node.has("gibbs")
                        ? readChoice(Json.object(node, "best"), Json.object(node, "gibbs"))
                        : null);
    }

    /** The first release wrote nothing of the recent range. */
    private static ComparisonReport.Challenger readChallenger(JsonNode node) {
        long n = Json.whole(node, "n");
        ComparisonReport.Verdict verdict =
                Json.word(node, "verdict", ComparisonReport.Verdict.values(), ComparisonReport.Verdict::label);
        boolean recent = node.has("promotable") || node.has("recent_difference");
        return new ComparisonReport.Challenger(
                Json.text(node, "model"),
                n,
                Json.figure(node, "difference"),
                Json.figure(node, "lower"),
                Json.upperBound(node, "upper", n),
                verdict,
                recent ? Json.figure(node, "recent_difference") : Double.NaN,
                recent && Json.flag(node, "spike"),
                recent ? Json.whole(node, "holes") : 0,
                recent ? Json.flag(node, "promotable") : verdict == ComparisonReport.Verdict.BETTER,
                Json.optionalText(node, "misses"));
    }

    private static ComparisonReport.Choice readChoice(JsonNode best, JsonNode gibbs) {
        long n = Json.whole(best, "n");
        JsonNode byModel = Json.object(gibbs, "weights");
        Map<String, Double> weights = new LinkedHashMap<>();
        byModel.fieldNames().forEachRemaining(model -> weights.put(model, Json.figure(byModel, model)));
        return new ComparisonReport.Choice(
                n,
                Json.text(best, "model"),
                Json.upperBound(best, "certificate", n),
                weights,
                Json.figure(gibbs, "kl"),
                Json.upperBound(gibbs, "certificate", Json.whole(gibbs, "n")));
    }
}
