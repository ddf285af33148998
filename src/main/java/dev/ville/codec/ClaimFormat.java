package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import java.util.List;
import java.util.Locale;

/** The fields that name a bound, say how far it holds, and give its terms. */
final class ClaimFormat {
    private ClaimFormat() {}

    static void writeLabels(JsonWriter out, Claim claim) {
        writeLabels(out, claim.inequality(), claim.guarantee(), claim.assumes());
    }

    static void writeLabels(JsonWriter out, Inequality inequality, Guarantee guarantee, List<String> assumes) {
        out.name("name").value(inequality.label());
        out.name("guarantee").value(guarantee.label());
        out.name("assumes").value(assumes);
    }

    static void writeTerms(JsonWriter out, Claim claim) {
        Complexity terms = claim.terms();
        out.name("terms").beginObject();
        out.name("divergence").value(terms.divergence());
        out.name("distance").value(terms.distance());
        out.name("lipschitz").value(terms.lipschitz());
        out.name("searched").value(terms.searched());
        out.name("poincare").value(terms.poincare());
        out.name("qsb").value(terms.qsb());
        out.name("gradient_gap").value(terms.gradientGap());
        out.name("delta_share").value(claim.share());
        out.name("scoring").value(claim.scoring().name().toLowerCase(Locale.ROOT));
        out.endObject();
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
