package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.Guarantee;
import dev.ville.report.PosteriorReport;
import org.jspecify.annotations.Nullable;

/** An active posterior's figures, as a bound record lists them. */
final class PosteriorReportFormat {
    private PosteriorReportFormat() {}

    /** A bound record is written for every sample, so it goes without the sentence of {@code advice}. */
    static void write(JsonWriter out, PosteriorReport posterior, @Nullable String advice) {
        out.name("version").value(posterior.version());
        out.name("n").value(posterior.n());
        out.name("kl").value(posterior.kl());
        out.name("mean").value(posterior.mean());
        out.name("quadratic_variation").value(posterior.quadraticVariation());
        out.name("predictable_variation").value(posterior.predictableVariation());
        out.name("variation_upper").value(posterior.variationUpper());
        out.name("certificate").value(posterior.certificate());
        out.name("deployed_n").value(posterior.deployedN());
        out.name("deployed_mean").value(posterior.deployedMean());
        out.name("deployed_upper").value(posterior.deployedUpper());
        out.name("flatness").value(posterior.flatness());
        out.name("qsb_ratio").value(posterior.qsbRatio());
        if (posterior.clip() != null) {
            out.name("clip").value(posterior.clip());
        }
        TrialFormat.write(out, posterior.trial());
        if (advice != null) {
            out.name("advice").value(advice);
        }
        PosteriorReport.Objective objective = posterior.objective();
        if (objective != null) {
            out.name("objective").beginObject();
            ClaimFormat.writeLabels(out, objective.name(), objective.guarantee(), objective.assumes());
            out.name("n").value(objective.n());
            out.name("bound").value(objective.upper());
            out.endObject();
        }
    }

    static PosteriorReport read(JsonNode node) {
        long n = Json.whole(node, "n");
        long deployedN = Json.whole(node, "deployed_n");
        return new PosteriorReport(
                Json.whole(node, "version"),
                n,
                Json.figure(node, "kl"),
                Json.figure(node, "mean"),
                Json.figure(node, "quadratic_variation"),
                Json.figure(node, "predictable_variation"),
                Json.upperBound(node, "variation_upper", n),
                Json.upperBound(node, "certificate", n),
                deployedN,
                Json.figure(node, "deployed_mean"),
                Json.upperBound(node, "deployed_upper", deployedN),
                Json.figure(node, "flatness"),
                Json.figure(node, "qsb_ratio"),
                Json.optionalNumber(node, "clip"),
                node.has("objective") ? readObjective(Json.object(node, "objective")) : null,
                TrialFormat.read(node));
    }

    private static PosteriorReport.Objective readObjective(JsonNode node) {
        long n = Json.whole(node, "n");
        return new PosteriorReport.Objective(
                Json.word(node, "name", DeclaredInequality.allLabels().toArray(String[]::new), name -> name),
                Json.word(node, "guarantee", Guarantee.values(), Guarantee::label),
                Json.texts(node, "assumes"),
                n,
                Json.upperBound(node, "bound", n));
    }
}
