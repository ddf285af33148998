package dev.ville.cli.text;

import dev.ville.bounds.RiskClaim;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Weights;
import dev.ville.report.Figures;
import dev.ville.report.result.Audit;
import dev.ville.report.result.Caveats;
import dev.ville.report.result.Certified;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** {@code certify}'s result for people: one sentence, its warnings, what each term adds, and what the bound rests on. */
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
        Caveats caveats = result.caveats();
        caveats.warnings().forEach(warning -> paragraph(text, "Warning: " + warning));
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
        List<String> notes = Stream.concat(
                        result.claim().assumes().stream().map(assumption -> "It assumes that " + assumption + "."),
                        caveats.remarks().stream())
                .toList();
        notes.forEach(note -> text.append('\n').append(WordUtils.wrap(note, WIDTH)));
        return text.append(notes.isEmpty() ? "" : "\n").toString();
    }

    public static String sentence(Certified result) {
        RiskClaim claim = result.claim();
        Double clip = result.clip();
        String sample = result.audit().sample();
        String group = result.audit().group();
        String risk = result.loss().name().equals("zero-one")
                ? "error rate"
                : result.loss().name().equals("cost")
                        ? "mean cost"
                        : "mean " + result.loss().name() + " loss"
                                + (clip == null ? "" : ", clipped at " + Figures.plain(clip) + ",");
        String predictor = result.weights() instanceof Weights.Dirac
                ? "the trained model"
                : "the randomised predictor, which draws its weights afresh for each sample,";
        String rows = Figures.count(result.evidence().n(), "covered " + sample);
        String chance = "With probability at least "
                + BigDecimal.ONE.subtract(BigDecimal.valueOf(result.delta())).toPlainString();
        String claimed = " the true " + risk + " of " + predictor + " is at most " + Figures.upper(result.bound());
        String sentence = switch (claim.guarantee()) {
            case ANYTIME ->
                chance + "," + claimed + " over the " + rows + ", and so on new " + sample + "s if all are"
                        + " independent draws from one source.";
            case FIXED_N -> chance + "," + claimed + ", if the " + rows + " are independent draws from one source.";
            case ESTIMATE -> "As an estimate from " + rows + ", and with no guarantee," + claimed + ".";
        };
        return sentence
                + (group == null
                        ? ""
                        : " A group is the rows with one value of " + UnusableRecord.quote(group)
                                + ". Its loss is the mean of theirs, and each group has the same weight.")
                + (result.isVacuous() ? " That is no better than the loss's own limit, so it says nothing." : "");
    }

    private static Table facts(Certified result) {
        Audit audit = result.audit();
        RiskClaim claim = result.claim();
        var facts = new Table("bound", claim.label() + " (" + claim.guarantee().label() + ")");
        String shape = result.model().depth() == 0
                ? "linear"
                : "mlp, " + result.model().depth() + " x " + result.model().width() + " hidden units";
        facts.add("model", shape + ", " + Figures.count(result.model().weights(), "weight"));
        facts.add(
                "posterior",
                result.provenance().notes().getOrDefault("posterior", "")
                        + (result.isDrawn()
                                ? ", drawn once (to pick among several seeds, divide --delta by their number)"
                                : ""));
        facts.add(
                "prior",
                result.priorN() == 0
                        ? "data-free"
                        : "learned from " + Figures.count(result.priorN(), "other " + audit.sample()));
        if (!Double.isNaN(result.variationLower())) {
            facts.add("lower side", Figures.lower(result.variationLower()) + " (holds with a delta of its own)");
        }
        if (Double.isFinite(result.kl())) {
            facts.add(
                    result.isDrawn() ? "ln dQ/dP" : "KL",
                    Figures.plain(result.kl()) + " (how far training moved the model)");
        }
        facts.add(
                "flatness",
                Figures.plain(result.evidence().flatness(result.weights()))
                        + " (how much the loss changes with the weights)");
        facts.add(
                "QSB ratio",
                Figures.plain(result.evidence().qsbRatio()) + " (near 1 if all draws err on the same rows)");
        Audit.Losses test = audit.test();
        if (audit.group() != null) {
            facts.add(
                    "groups",
                    Figures.count(audit.covered().n()) + " covered, with "
                            + Figures.count(audit.covered().rows(), "row")
                            + "; the bound scores one random row of each");
        }
        if (test.n() > 0) {
            facts.add(
                    "test loss",
                    Figures.plain(test.risk()) + " on " + Figures.count(test.n(), audit.sample()) + "; "
                            + Figures.plain(test.deployedRisk()) + " at the mean weights");
        }
        Audit.Baseline trivial = audit.trivial();
        facts.add(
                "trivial loss",
                Figures.plain(trivial.risk())
                        + (test.n() > 0
                                ? "; " + Figures.plain(trivial.testRisk()) + " on the test " + audit.sample() + "s"
                                : "")
                        + " (of always answering "
                        + (result.model().target() instanceof Target.Classes
                                ? UnusableRecord.quote(trivial.prediction())
                                : Figures.plain(Double.parseDouble(trivial.prediction())))
                        + ")");
        if (result.clip() != null) {
            facts.add("clipped", clipped(audit.covered(), "covered row"));
            if (test.n() > 0) {
                facts.add("", clipped(test, "test row"));
            }
        }
        if (!audit.training().text().isEmpty()) {
            facts.add("left out", audit.training().text());
        }
        if (!audit.testFile().text().isEmpty()) {
            facts.add("left out of test", audit.testFile().text());
        }
        return facts;
    }

    private static String clipped(Audit.Losses losses, String noun) {
        return Figures.count(losses.clippedRows()) + " of " + Figures.count(losses.rows(), noun)
                + " at the mean weights; " + Figures.plain(100 * losses.clippedDraws()) + "% of the draws";
    }

    private static void paragraph(StringBuilder text, String words) {
        text.append(WordUtils.wrap(words, WIDTH)).append("\n\n");
    }
}
