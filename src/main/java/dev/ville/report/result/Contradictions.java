package dev.ville.report.result;

import dev.ville.bounds.Claim;
import dev.ville.bounds.DeclaredClaim;
import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.RiskClaim;
import dev.ville.model.posterior.Evidence;
import dev.ville.report.Figures;
import java.util.ArrayList;
import java.util.List;

/** Holds each constant that the user declared against the least that the covered rows allow. Silence confirms none. */
final class Contradictions {
    private final List<String> warnings = new ArrayList<>();

    private Contradictions() {}

    static List<String> of(RiskClaim claim, Evidence evidence) {
        var found = new Contradictions();
        double unit = Claim.unit(claim.range());
        double mean = evidence.mean() / unit;
        // Of Err, a row's loss averaged over the posterior.
        double variance = Math.max(0, (evidence.qsbRatio() - mean) * mean);
        double qsb = claim.terms().qsb();
        DeclaredInequality declared = claim instanceof DeclaredClaim own ? own.declared() : null;
        if (declared instanceof DeclaredInequality.Subgaussian subgaussian) {
            found.check("subgaussian", unit * subgaussian.deviation(), unit * Math.sqrt(variance));
        } else if (declared instanceof DeclaredInequality.PoincareData data) {
            double gradient = data.inputGain() * evidence.squaredGradient();
            found.check("qsb", qsb, Math.min(1, mean));
            found.check("data-poincare", data.dataPoincare(), (evidence.qsbRatio() - qsb) * mean / gradient);
        } else if (qsb < 1) {
            found.check("qsb", qsb, evidence.qsbRatio());
        }
        if (declared instanceof DeclaredInequality.EmpiricalFlatMinima smooth) {
            found.check("gradient-qsb", smooth.gradientQsb(), evidence.squaredGradient());
            found.check("smoothness", smooth.smoothness(), evidence.squaredGradient() / 2);
        }
        return found.warnings;
    }

    private void check(String key, double declared, double least) {
        if (least > declared) {
            warnings.add("The covered rows speak against the declared " + key + " of " + Figures.plain(declared)
                    + ": they allow " + (Double.isFinite(least) ? "no less than " + Figures.lower(least) : "none")
                    + ". The bound rests on that constant.");
        }
    }
}
