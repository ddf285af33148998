package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import java.io.IOException;
import java.util.Locale;

/** The fields that name a bound, say how far it holds, and give its terms. */
final class ClaimFormat {
    private ClaimFormat() {}

    static void writeLabels(JsonGenerator out, Claim claim) throws IOException {
        out.writeStringField("name", claim.inequality().label());
        out.writeStringField("guarantee", claim.guarantee().label());
        out.writeFieldName("assumes");
        out.writeArray(
                claim.assumes().toArray(String[]::new), 0, claim.assumes().size());
    }

    static void writeTerms(JsonGenerator out, Claim claim) throws IOException {
        Complexity terms = claim.terms();
        out.writeObjectFieldStart("terms");
        out.writeNumberField("divergence", terms.divergence());
        out.writeNumberField("distance", terms.distance());
        out.writeNumberField("lipschitz", terms.lipschitz());
        Json.put(out, "searched", terms.searched());
        out.writeNumberField("poincare", terms.poincare());
        out.writeNumberField("qsb", terms.qsb());
        out.writeNumberField("gradient_gap", terms.gradientGap());
        out.writeNumberField("delta_share", claim.share());
        out.writeStringField("scoring", claim.scoring().name().toLowerCase(Locale.ROOT));
        out.writeEndObject();
    }

    static Claim read(JsonNode node, LossRange range, int draws) {
        JsonNode terms = node.path("terms");
        return new Claim(
                Inequality.labelled(Json.text(node, "name")),
                new Complexity(
                        Json.number(terms, "divergence"),
                        Json.number(terms, "distance"),
                        Json.number(terms, "lipschitz"),
                        terms.path("searched").asDouble(Double.NaN),
                        Json.number(terms, "poincare"),
                        Json.number(terms, "qsb"),
                        Json.number(terms, "gradient_gap")),
                range,
                Claim.Scoring.valueOf(constant(Json.text(terms, "scoring"))),
                draws,
                Json.number(terms, "delta_share"),
                Guarantee.valueOf(constant(Json.text(node, "guarantee"))),
                Json.array(node, "assumes").valueStream().map(JsonNode::asText).toList());
    }

    private static String constant(String label) {
        return label.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
