package dev.ville.onnx;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.model.posterior.Weights;
import dev.ville.report.PosteriorReport;
import dev.ville.report.result.Certified;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an ONNX file says of itself. Above all, it says which of its figures are about the weights that it holds. */
final class Metadata {
    private static final String RANDOMISED =
            " the randomised predictor, which draws its weights afresh for each sample. They are no bound for this file.";

    /**
     * Which predictor the figures are about.
     *
     * @param isFixed whether the certificate is about the file's weights, and not the randomised predictor
     */
    record About(boolean isFixed, String sentences) {}

    private Metadata() {}

    static About about(Weights weights, @Nullable PosteriorReport live) {
        boolean fixed = weights instanceof Weights.Dirac;
        String certificate = fixed
                ? "This file holds the posterior's one set of weights, so 'certificate', 'mean' and 'objective', also in"
                        + " 'live', are about it. Its certificate covers only samples that came after its activation."
                : "This file holds the posterior's mean weights. 'certificate', 'mean' and 'objective', also in 'live', are about"
                        + RANDOMISED;
        String deployed = live == null || live.deployedN() == 0
                ? " No figure here comes from running these weights on later samples: the posterior is no longer active, or has seen none yet."
                : " 'deployed_upper' in 'live' bounds the true risk of this file's weights over the 'deployed_n' samples"
                        + " that came after their activation, and 'deployed_mean' is their mean loss there.";
        String trial = live == null
                ? ""
                : " 'against_served' and 'against_trivial' in 'live' compare these weights, which Ville "
                        + (live.trial().recommended() ? "recommended" : "did not recommend")
                        + " when it wrote the file.";
        return new About(fixed, certificate + deployed + trial);
    }

    static About about(Certified result, String sentence) {
        boolean fixed = result.weights() instanceof Weights.Dirac;
        return new About(
                fixed,
                sentence
                        + (fixed
                                ? " This file holds those very weights, so 'bound', 'train_risk' and 'test_risk' are about it."
                                : " This file holds the posterior's mean weights. 'bound', 'train_risk' and 'test_risk' are about"
                                        + RANDOMISED
                                        + " Only 'deployed_test_risk' is about its weights: their mean loss on the test rows, if any.")
                        + result.claim().assumes().stream()
                                .map(assumption -> " It assumes that " + assumption + ".")
                                .collect(Collectors.joining())
                        + result.caveats().warnings().stream()
                                .map(warning -> " Warning: " + warning)
                                .collect(Collectors.joining()));
    }

    static Map<String, String> of(ObjectNode record, About about, Signature signature, List<String> warnings) {
        Map<String, String> metadata = new LinkedHashMap<>();
        metadata.put("ville.about", about.sentences());
        metadata.put("ville.certificate_about", about.isFixed() ? "these-weights" : "randomised-predictor");
        metadata.put("ville.certificate", record.without("weights").toString());
        metadata.put("ville.provenance", record.path("provenance").toString());
        if (record.path("model").has("classes")) {
            metadata.put("ville.classes", record.path("model").path("classes").toString());
        }
        ObjectNode inputs = Json.MAPPER.createObjectNode();
        signature
                .inputs()
                .forEach(input -> inputs.put(
                        input.name(),
                        input.isArray() ? null : input.columns().get(0).name()));
        metadata.put("ville.inputs", inputs.toString());
        ArrayNode texts = Json.MAPPER.createArrayNode();
        record.path("warnings").forEach(texts::add);
        warnings.forEach(texts::add);
        metadata.put("ville.warnings", texts.toString());
        return metadata;
    }
}
