package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.Certificate;
import dev.ville.engine.Candidate;
import dev.ville.model.GaussianWeights;
import dev.ville.model.Posterior;
import dev.ville.model.Split;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;

/**
 * A posterior with its certificate and provenance, as published, stored and exported.
 *
 * <p>Numbers are written so that they read back exactly. {@code kl} and the certificate's figures are for people: a
 * reader works them out again from the weights and the sums.
 */
public final class PosteriorFormat {
    /** What a certificate is about, wherever one is shown. */
    public static final String ABOUT = "A certificate bounds the true risk of the randomised predictor, which draws its"
            + " weights afresh for each sample, over the covered samples.";

    private static final int FORMAT = 1;

    private PosteriorFormat() {}

    public static byte[] write(Candidate candidate) {
        Posterior posterior = candidate.posterior();
        return Json.record(FORMAT, out -> {
            out.writeStringField("monitor", posterior.monitor());
            out.writeNumberField("version", posterior.version());
            out.writeNumberField("kl", posterior.weights().kl());
            writeCertificate(out, candidate);
            LossFormat.write(out, posterior.loss());
            out.writeNumberField("delta", posterior.delta());
            out.writeNumberField("draws", posterior.draws());
            writeProvenance(out, posterior.split(), candidate.provenance());
            ModelFormat.write(out, posterior.model());
            writeWeights(out, posterior.weights());
        });
    }

    public static ObjectNode tree(Candidate candidate) {
        return (ObjectNode) Json.parse("posterior", write(candidate), FORMAT);
    }

    public static Candidate read(byte[] bytes) {
        JsonNode node = Json.parse("posterior", bytes, FORMAT);
        try {
            JsonNode provenance = node.path("provenance");
            JsonNode weights = node.path("weights");
            var posterior = new Posterior(
                    Json.text(node, "monitor"),
                    Json.whole(node, "version"),
                    LossFormat.read(node),
                    Json.number(node, "delta"),
                    new Split(
                            Json.whole(provenance, "split"),
                            Json.smallWhole(provenance, "halvings"),
                            Json.smallWhole(provenance, "history"),
                            Json.whole(provenance, "last_index")),
                    ModelFormat.read(node),
                    new GaussianWeights(
                            readNumbers(weights, "mean"),
                            readNumbers(weights, "variance"),
                            readNumbers(weights, "prior_mean"),
                            Json.smallWhole(weights, "grid_point")),
                    Json.smallWhole(node, "draws"));
            Map<String, String> notes = new HashMap<>();
            provenance.path("notes").forEachEntry((key, value) -> notes.put(key, value.asText()));
            return new Candidate(posterior, Base64.getDecoder().decode(Json.text(node, "sums")), notes);
        } catch (IllegalArgumentException e) {
            throw new FormatException("posterior", e);
        }
    }

    private static void writeCertificate(JsonGenerator out, Candidate candidate) throws IOException {
        Certificate certificate = candidate.certificate();
        Json.put(out, "certificate", certificate.upper());
        out.writeNumberField("n", certificate.n());
        Json.put(out, "mean", certificate.mean());
        out.writeNumberField("certificate_delta", candidate.posterior().certificateDelta());
        out.writeStringField("guarantee", "anytime");
        out.writeStringField("about", ABOUT);
        out.writeBinaryField("sums", candidate.sums());
    }

    private static void writeProvenance(JsonGenerator out, Split split, Map<String, String> notes) throws IOException {
        out.writeObjectFieldStart("provenance");
        out.writeNumberField("first_index", split.firstIndex());
        out.writeNumberField("split", split.index());
        out.writeNumberField("last_index", split.lastIndex());
        out.writeNumberField("history", split.history());
        out.writeNumberField("halvings", split.halvings());
        out.writeObjectFieldStart("notes");
        for (Map.Entry<String, String> note : new TreeMap<>(notes).entrySet()) {
            out.writeStringField(note.getKey(), note.getValue());
        }
        out.writeEndObject();
        out.writeEndObject();
    }

    private static void writeWeights(JsonGenerator out, GaussianWeights weights) throws IOException {
        out.writeObjectFieldStart("weights");
        out.writeStringField("type", "gaussian");
        writeNumbers(out, "mean", weights.size(), weights::mean);
        writeNumbers(out, "variance", weights.size(), weights::variance);
        writeNumbers(out, "prior_mean", weights.size(), weights::priorMean);
        out.writeNumberField("prior_variance", GaussianWeights.gridVariance(weights.gridPoint()));
        out.writeNumberField("grid_point", weights.gridPoint());
        out.writeEndObject();
    }

    private static void writeNumbers(JsonGenerator out, String name, int size, IntToDoubleFunction value)
            throws IOException {
        out.writeArrayFieldStart(name);
        for (int j = 0; j < size; j++) {
            out.writeNumber(value.applyAsDouble(j));
        }
        out.writeEndArray();
    }

    private static double[] readNumbers(JsonNode node, String name) {
        return Json.array(node, name)
                .valueStream()
                .mapToDouble(value -> value.isNumber() ? value.doubleValue() : Double.NaN)
                .toArray();
    }
}
