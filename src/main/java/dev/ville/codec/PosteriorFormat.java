package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskClaim;
import dev.ville.engine.training.Candidate;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Split;
import dev.ville.model.posterior.Trivial;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

/**
 * A posterior with its certificate and provenance, as published, stored and exported.
 *
 * <p>Numbers are written so that they read back exactly. {@code kl} and the certificate's figures are for people: a
 * reader works them out again from the weights and the sums. The last field is the SHA-256 of the bytes before it, since one changed digit would leave the sums about other weights.
 */
public final class PosteriorFormat {
    /** What a certificate is about, wherever one is shown. */
    public static final String ABOUT = "A certificate bounds the true risk of the randomised predictor, which draws its"
            + " weights afresh for each sample, over the covered samples.";

    private static final int FORMAT = 1;
    private static final String DIGEST = "sha256";
    private static final int SEAL_LENGTH = seal(new byte[0], 0).length;

    private PosteriorFormat() {}

    public static byte[] write(Candidate candidate) {
        Posterior posterior = candidate.posterior();
        return sealed(Json.record(FORMAT, out -> {
            out.name("monitor").value(posterior.monitor());
            out.name("version").value(posterior.version());
            out.name("kl").value(posterior.kl());
            writeCertificate(out, candidate);
            writeEvidence(out, posterior, candidate.evidence());
            LossFormat.write(out, posterior.loss());
            out.name("delta").value(posterior.delta());
            out.name("draws").value(posterior.draws());
            out.name("exact").value(posterior.exact());
            writeProvenance(out, posterior.split(), candidate.provenance());
            ProvenanceFormat.write(out, candidate.provenance());
            Trivial trivial = posterior.trivial();
            if (trivial != null) {
                out.name("trivial").beginObject();
                out.name("prediction")
                        .value(trivial.prediction(posterior.model().target()));
                out.name("scores").beginArray();
                trivial.scores().forEach(score -> out.value(score.doubleValue()));
                out.endArray();
                out.endObject();
            }
            ModelFormat.write(out, posterior.model());
            WeightsFormat.write(out, posterior.weights());
        }));
    }

    /** The JSON object with its digest as one more field. */
    static byte[] sealed(byte[] object) {
        byte[] seal = seal(object, object.length - 1);
        return ByteBuffer.allocate(object.length - 1 + seal.length)
                .put(object, 0, object.length - 1)
                .put(seal)
                .array();
    }

    private static byte[] seal(byte[] bytes, int length) {
        return (",\"" + DIGEST + "\":\"" + PosteriorParts.sha256(Arrays.copyOf(bytes, length)) + "\"}")
                .getBytes(StandardCharsets.US_ASCII);
    }

    /** For people, who may reformat it, so without the digest. */
    public static ObjectNode tree(Candidate candidate) {
        return ((ObjectNode) Json.parse("posterior", write(candidate), FORMAT)).without(DIGEST);
    }

    public static Candidate read(byte[] bytes) {
        JsonNode node = Json.parse("posterior", bytes, FORMAT);
        int length = Math.max(0, bytes.length - SEAL_LENGTH);
        if (!Arrays.equals(seal(bytes, length), Arrays.copyOfRange(bytes, length, bytes.length))) {
            throw new FormatException("the posterior is damaged: its " + DIGEST + " does not match");
        }
        try {
            JsonNode provenance = node.path("provenance");
            LossSettings loss = LossFormat.read(node);
            int draws = Json.smallWhole(node, "draws");
            var posterior = new Posterior(
                    Json.text(node, "monitor"),
                    Json.whole(node, "version"),
                    loss,
                    Json.number(node, "delta"),
                    new Split(
                            Json.whole(provenance, "split"),
                            Json.smallWhole(provenance, "halvings"),
                            Json.smallWhole(provenance, "history"),
                            Json.whole(provenance, "last_index")),
                    ModelFormat.read(node),
                    WeightsFormat.read(node),
                    draws,
                    node.path("exact").booleanValue(),
                    node.has("objective") ? readClaim(node, new LimitedLoss(loss).range(), draws) : null,
                    Json.smallWhole(node, "block"),
                    node.has("trivial")
                            ? new Trivial(Json.array(node.path("trivial"), "scores")
                                    .valueStream()
                                    .map(score -> score.asDouble(Double.NaN))
                                    .toList())
                            : null);
            return new Candidate(
                    posterior,
                    Base64.getDecoder().decode(Json.text(node, "sums")),
                    ProvenanceFormat.read(node, provenance.path("notes")));
        } catch (IllegalArgumentException | UnusableRecord e) {
            throw new FormatException("posterior", e);
        }
    }

    /** In the first release an unbounded loss always paid for scoring, and its posteriors keep their figures. */
    private static RiskClaim readClaim(JsonNode node, LossRange range, int draws) {
        RiskClaim claim = ClaimFormat.read(node.path("objective"), range, draws);
        return range instanceof LossRange.Unbounded && !node.has("exact")
                ? claim.base().scoredBy(Claim.Scoring.DRAWS, draws)
                : claim;
    }

    private static void writeCertificate(JsonWriter out, Candidate candidate) {
        Certificate certificate = candidate.certificate();
        out.name("certificate").value(certificate.upper());
        out.name("n").value(certificate.n());
        out.name("mean").value(certificate.mean());
        out.name("certificate_delta").value(candidate.posterior().certificateDelta());
        out.name("guarantee").value("anytime");
        out.name("about").value(ABOUT);
        out.name("sums").value(candidate.sums());
    }

    private static void writeEvidence(JsonWriter out, Posterior posterior, Evidence evidence) {
        out.name("flatness").value(evidence.flatness(posterior.weights()));
        out.name("qsb_ratio").value(evidence.qsbRatio());
        out.name("block").value(posterior.block());
        RiskClaim claim = posterior.claim();
        if (claim != null) {
            out.name("objective").beginObject();
            ClaimFormat.writeLabels(out, claim);
            out.name("n").value(evidence.streamN(claim));
            out.name("bound").value(evidence.streamUpper(claim, posterior.jobDelta()));
            ClaimFormat.writeTerms(out, claim);
            out.endObject();
        }
    }

    private static void writeProvenance(JsonWriter out, Split split, Provenance provenance) {
        out.name("provenance").beginObject();
        out.name("first_index").value(split.firstIndex());
        out.name("split").value(split.index());
        out.name("last_index").value(split.lastIndex());
        out.name("history").value(split.history());
        out.name("halvings").value(split.halvings());
        ProvenanceFormat.writeNotes(out.name("notes"), provenance);
        out.endObject();
    }
}
