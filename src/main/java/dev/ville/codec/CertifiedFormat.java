package dev.ville.codec;

import dev.ville.report.Certified;
import java.util.Map;
import java.util.TreeMap;

/** What {@code certify} prints as JSON, and the model file that it writes. */
public final class CertifiedFormat {
    private static final int FORMAT = 1;

    private CertifiedFormat() {}

    public static byte[] summary(Certified result, String sentence) {
        return Json.record(FORMAT, out -> writeSummary(out, result, sentence));
    }

    /** The summary, with the model and the weights as a published posterior has them. */
    public static byte[] whole(Certified result, String sentence) {
        return Json.record(FORMAT, out -> {
            writeSummary(out, result, sentence);
            ModelFormat.write(out, result.model());
            WeightsFormat.write(out, result.weights());
        });
    }

    private static void writeSummary(JsonWriter out, Certified result, String sentence) {
        out.name("bound").value(result.bound());
        ClaimFormat.writeLabels(out, result.claim());
        out.name("n").value(result.evidence().n());
        out.name("kl").value(result.kl());
        out.name("train_risk").value(result.evidence().mean());
        out.name("test_risk").value(result.test().risk());
        out.name("deployed_test_risk").value(result.test().deployedRisk());
        out.name("test_n").value(result.test().n());
        out.name("prior_n").value(result.priorN());
        out.name("delta").value(result.delta());
        out.name("draws").value(result.claim().draws());
        out.name("vacuous").value(result.isVacuous());
        out.name("flatness").value(result.evidence().flatness(result.weights()));
        out.name("qsb_ratio").value(result.evidence().qsbRatio());
        out.name("message").value(sentence);
        out.name("parts").beginObject();
        for (Map.Entry<String, Double> part : result.parts().entrySet()) {
            out.name(part.getKey()).value(part.getValue());
        }
        out.endObject();
        ClaimFormat.writeTerms(out, result.claim());
        LossFormat.write(out, result.loss());
        out.name("provenance").beginObject();
        for (Map.Entry<String, String> note : new TreeMap<>(result.provenance()).entrySet()) {
            out.name(note.getKey()).value(note.getValue());
        }
        out.endObject();
    }
}
