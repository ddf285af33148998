package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.DeclaredClaim;
import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.DeclaredInequality.EmpiricalFlatMinima;
import dev.ville.bounds.DeclaredInequality.PoincareData;
import dev.ville.bounds.DeclaredInequality.Subgaussian;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskClaim;
import java.util.List;
import java.util.Locale;

/** The fields that name a bound, say how far it holds, and give its terms. */
final class ClaimFormat {
    private ClaimFormat() {}

    static void writeLabels(JsonWriter out, RiskClaim claim) {
        writeLabels(out, claim.label(), claim.guarantee(), claim.assumes());
    }

    static void writeLabels(JsonWriter out, String name, Guarantee guarantee, List<String> assumes) {
        out.name("name").value(name);
        out.name("guarantee").value(guarantee.label());
        out.name("assumes").value(assumes);
    }

    static void writeTerms(JsonWriter out, RiskClaim claim) {
        Complexity terms = claim.terms();
        out.name("terms").beginObject();
        out.name("divergence").value(terms.divergence());
        out.name("distance").value(terms.distance());
        out.name("lipschitz").value(terms.lipschitz());
        out.name("searched").value(terms.searched());
        out.name("poincare").value(terms.poincare());
        out.name("qsb").value(terms.qsb());
        out.name("gradient_gap").value(terms.gradientGap());
        if (claim instanceof DeclaredClaim declared) {
            writeConstants(out, declared.declared());
        }
        out.name("delta_share").value(claim.share());
        out.name("scoring").value(claim.scoring().name().toLowerCase(Locale.ROOT));
        out.endObject();
    }

    private static void writeConstants(JsonWriter out, DeclaredInequality declared) {
        if (declared instanceof Subgaussian subgaussian) {
            out.name("subgaussian").value(subgaussian.deviation());
        } else if (declared instanceof PoincareData data) {
            out.name("data_poincare").value(data.dataPoincare());
            out.name("input_gain").value(data.inputGain());
        } else if (declared instanceof EmpiricalFlatMinima smooth) {
            out.name("smoothness").value(smooth.smoothness());
            out.name("gradient_qsb").value(smooth.gradientQsb());
        }
    }

    static RiskClaim read(JsonNode node, LossRange range, int draws) {
        JsonNode terms = node.path("terms");
        Claim base = readBase(node, range, draws);
        return switch (Json.text(node, "name")) {
            case Subgaussian.LABEL -> new DeclaredClaim(base, new Subgaussian(Json.number(terms, "subgaussian")));
            case PoincareData.LABEL ->
                new DeclaredClaim(
                        base, new PoincareData(Json.number(terms, "data_poincare"), Json.number(terms, "input_gain")));
            case EmpiricalFlatMinima.LABEL ->
                new DeclaredClaim(
                        base,
                        new EmpiricalFlatMinima(Json.number(terms, "smoothness"), Json.number(terms, "gradient_qsb")));
            default -> base;
        };
    }

    private static Claim readBase(JsonNode node, LossRange range, int draws) {
        JsonNode terms = node.path("terms");
        return new Claim(
                DeclaredInequality.baseOf(Json.text(node, "name")),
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
