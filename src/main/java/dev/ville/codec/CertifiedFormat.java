package dev.ville.codec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.report.result.Audit;
import dev.ville.report.result.Caveats;
import dev.ville.report.result.Certified;
import java.util.Map;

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

    /** The summary with the model, but without the weights. */
    public static ObjectNode tree(Certified result, String sentence) {
        return (ObjectNode) Json.parse(
                "model",
                Json.record(FORMAT, out -> {
                    writeSummary(out, result, sentence);
                    ModelFormat.write(out, result.model());
                }),
                FORMAT);
    }

    private static void writeAudit(JsonWriter out, Certified result) {
        Audit audit = result.audit();
        out.name("group").value(audit.group());
        out.name("clipped_at").value(result.clip());
        out.name("repeated").value(audit.repeats().repeated());
        writeLosses(out.name("covered"), audit.covered(), result.clip() != null);
        writeLosses(out.name("test"), audit.test(), result.clip() != null);
        writeIntake(out.name("left_out"), audit.training());
        writeIntake(out.name("test_left_out"), audit.testFile());
    }

    private static void writeLosses(JsonWriter out, Audit.Losses losses, boolean clipped) {
        out.beginObject();
        out.name("rows").value(losses.rows());
        out.name("row_risk").value(losses.rowRisk());
        out.name("rms").value(losses.rms());
        if (clipped) {
            out.name("clipped_rows").value(losses.clippedRows());
            out.name("clipped_draws").value(losses.clippedDraws());
            out.name("above_max_loss").value(losses.aboveMaxLoss());
            out.name("unclipped_risk").value(losses.unclippedRisk());
        }
        out.endObject();
    }

    private static void writeIntake(JsonWriter out, Audit.Intake intake) {
        out.beginObject();
        out.name("unlabelled").value(intake.unlabelled());
        out.name("repeated_id").value(intake.repeatedId());
        out.name("conflicting_id").value(intake.conflictingId());
        out.name("relabelled").value(intake.relabelled());
        out.name("rejected").beginObject();
        intake.rejected().forEach((reason, count) -> out.name(reason).value(count));
        out.endObject();
        out.name("share").value(intake.holes());
        out.endObject();
    }

    private static void writeSummary(JsonWriter out, Certified result, String sentence) {
        Audit audit = result.audit();
        out.name("bound").value(result.bound());
        out.name("variation_lower").value(result.variationLower());
        ClaimFormat.writeLabels(out, result.claim());
        out.name("n").value(result.evidence().n());
        out.name("kl").value(result.kl());
        out.name("train_risk").value(result.evidence().mean());
        out.name("test_risk").value(audit.test().risk());
        out.name("deployed_test_risk").value(audit.test().deployedRisk());
        out.name("trivial").value(audit.trivial().prediction());
        out.name("trivial_risk").value(audit.trivial().risk());
        out.name("trivial_test_risk").value(audit.trivial().testRisk());
        out.name("test_lower").value(audit.test().lower());
        out.name("refuted").value(result.isRefuted());
        out.name("test_n").value(audit.test().n());
        out.name("prior_n").value(result.priorN());
        out.name("delta").value(result.delta());
        out.name("draws").value(result.claim().draws());
        out.name("drawn").value(result.isDrawn());
        out.name("vacuous").value(result.isVacuous());
        out.name("flatness").value(result.evidence().flatness(result.weights()));
        out.name("qsb_ratio").value(result.evidence().qsbRatio());
        out.name("message").value(sentence);
        Caveats caveats = result.caveats();
        out.name("warnings").value(caveats.warnings());
        out.name("remarks").value(caveats.remarks());
        writeAudit(out, result);
        out.name("parts").beginObject();
        for (Map.Entry<String, Double> part : result.parts().entrySet()) {
            out.name(part.getKey()).value(part.getValue());
        }
        out.endObject();
        ClaimFormat.writeTerms(out, result.claim());
        LossFormat.write(out, result.loss());
        ProvenanceFormat.writeNotes(out.name("provenance"), result.provenance());
        ProvenanceFormat.write(out, result.provenance());
    }
}
