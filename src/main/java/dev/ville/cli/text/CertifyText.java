package dev.ville.cli.text;

import dev.ville.bounds.Claim;
import dev.ville.model.LimitedLoss;
import dev.ville.model.posterior.Weights;
import dev.ville.report.Certified;
import dev.ville.report.Figures;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.WordUtils;

/** {@code certify}'s result for people: one sentence, what each term adds, and what the bound rests on. */
public final class CertifyText {
    private static final int WIDTH = 100;

    private static final Map<String, String> TERMS = Map.of(
            "empirical_risk", "observed loss",
            "scoring", "scoring by random draws",
            "sample_size", "finite sample",
            "prior_choice", "choice of the prior",
            "divergence", "divergence from the prior",
            "distance", "Wasserstein distance",
            "gradients", "gradients");

    private CertifyText() {}

    public static String of(Certified result) {
        var text = new StringBuilder();
        paragraph(text, sentence(result));
        var terms = new Table("term", "adds", "total");
        double total = 0;
        for (Map.Entry<String, Double> part : result.parts().entrySet()) {
            total += part.getValue();
            terms.add(
                    TERMS.getOrDefault(part.getKey(), part.getKey()),
                    Figures.plain(part.getValue()),
                    Figures.upper(total));
        }
        text.append(terms.text("  ")).append('\n').append(facts(result).text("  "));
        for (String assumption : result.claim().assumes()) {
            text.append('\n').append(WordUtils.wrap("It assumes that " + assumption + ".", WIDTH));
        }
        return text.append(result.claim().assumes().isEmpty() ? "" : "\n").toString();
    }

    public static String sentence(Certified result) {
        Claim claim = result.claim();
        Double clip = new LimitedLoss(result.loss()).clip();
        String risk = result.loss().name().equals("zero-one")
                ? "error rate"
                : "mean " + result.loss().name() + " loss"
                        + (clip == null ? "" : ", clipped at " + Figures.plain(clip) + ",");
        String predictor = result.weights() instanceof Weights.Dirac
                ? "the trained model"
                : "the randomised predictor, which draws its weights afresh for each sample,";
        String rows = Figures.count(result.evidence().n(), "covered row");
        String chance = "With probability at least "
                + BigDecimal.ONE.subtract(BigDecimal.valueOf(result.delta())).toPlainString();
        String claimed = " the true " + risk + " of " + predictor + " is at most " + Figures.upper(result.bound());
        String sentence = switch (claim.guarantee()) {
            case ANYTIME ->
                chance + "," + claimed + " over the " + rows + ", and so on new rows if all are"
                        + " independent draws from one source.";
            case FIXED_N -> chance + "," + claimed + ", if the " + rows + " are independent draws from one source.";
            case ESTIMATE -> "As an estimate from " + rows + ", and with no guarantee," + claimed + ".";
        };
        return sentence
                + (result.isVacuous() ? " That is no better than the loss's own limit, so it says nothing." : "");
    }

    private static Table facts(Certified result) {
        Claim claim = result.claim();
        var facts = new Table(
                "bound", claim.inequality().label() + " (" + claim.guarantee().label() + ")");
        String shape = result.model().depth() == 0
                ? "linear"
                : "mlp, " + result.model().depth() + " x " + result.model().width() + " hidden units";
        facts.add("model", shape + ", " + Figures.count(result.model().weights(), "weight"));
        facts.add("posterior", result.provenance().getOrDefault("posterior", "").toLowerCase(Locale.ROOT));
        facts.add(
                "prior",
                result.priorN() == 0 ? "data-free" : "learned from " + Figures.count(result.priorN(), "other row"));
        if (Double.isFinite(result.kl())) {
            facts.add("KL", Figures.plain(result.kl()) + " (how far training moved the model)");
        }
        facts.add(
                "flatness",
                Figures.plain(result.evidence().flatness(result.weights()))
                        + " (how much the loss changes with the weights)");
        facts.add(
                "QSB ratio",
                Figures.plain(result.evidence().qsbRatio()) + " (near 1 if all draws err on the same rows)");
        Certified.Test test = result.test();
        if (test.n() > 0) {
            facts.add(
                    "test loss",
                    Figures.plain(test.risk()) + " on " + Figures.count(test.n(), "row") + "; "
                            + Figures.plain(test.deployedRisk()) + " at the mean weights");
        }
        return facts;
    }

    private static void paragraph(StringBuilder text, String words) {
        text.append(WordUtils.wrap(words, WIDTH)).append("\n\n");
    }
}
