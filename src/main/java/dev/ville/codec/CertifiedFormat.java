package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ville.engine.Certified;
import java.io.IOException;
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

    private static void writeSummary(JsonGenerator out, Certified result, String sentence) throws IOException {
        Json.put(out, "bound", result.bound());
        ClaimFormat.writeLabels(out, result.claim());
        out.writeNumberField("n", result.evidence().n());
        Json.put(out, "kl", result.kl());
        Json.put(out, "train_risk", result.evidence().mean());
        Json.put(out, "test_risk", result.test().risk());
        Json.put(out, "deployed_test_risk", result.test().deployedRisk());
        out.writeNumberField("test_n", result.test().n());
        out.writeNumberField("prior_n", result.priorN());
        out.writeNumberField("delta", result.delta());
        out.writeNumberField("draws", result.claim().draws());
        out.writeBooleanField("vacuous", result.isVacuous());
        Json.put(out, "flatness", result.evidence().flatness(result.weights()));
        Json.put(out, "qsb_ratio", result.evidence().qsbRatio());
        out.writeStringField("message", sentence);
        out.writeObjectFieldStart("parts");
        for (Map.Entry<String, Double> part : result.parts().entrySet()) {
            Json.put(out, part.getKey(), part.getValue());
        }
        out.writeEndObject();
        ClaimFormat.writeTerms(out, result.claim());
        LossFormat.write(out, result.loss());
        out.writeObjectFieldStart("provenance");
        for (Map.Entry<String, String> note : new TreeMap<>(result.provenance()).entrySet()) {
            out.writeStringField(note.getKey(), note.getValue());
        }
        out.writeEndObject();
    }
}
