package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import org.jspecify.annotations.Nullable;

/**
 * From risks to the figures that are shown. A bound is rounded outward after the metric's map, which may swap the ends.
 *
 * @param goal null for the loss's own units
 */
record Scale(@Nullable Goal goal) {
    static final Scale LOSS = new Scale(null);

    boolean isBetterHigh() {
        return goal != null && goal.kind().isBetterHigh();
    }

    private double at(double risk) {
        return goal == null ? risk : goal.kind().value(risk);
    }

    JsonNode value(double risk) {
        return Documents.brief(at(risk), Figures::plain);
    }

    JsonNode lower(double riskLower, double riskUpper) {
        return Documents.brief(at(isBetterHigh() ? riskUpper : riskLower), Figures::lower);
    }

    JsonNode upper(double riskLower, double riskUpper) {
        return Documents.brief(at(isBetterHigh() ? riskLower : riskUpper), Figures::upper);
    }

    /** What an upper bound on the risk allows at worst. */
    JsonNode worst(double riskUpper) {
        return Documents.brief(at(riskUpper), isBetterHigh() ? Figures::lower : Figures::upper);
    }
}
