package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The loss behind AUC: for a positive sample, the share of recent negatives that have a higher score. That takes a series'
 * own memory of negatives, so {@link #measure} gives only the most that a sample can cost. It applies to negatives too,
 * since one that goes missing flatters the positives after it.
 */
public record Ranking(LossSettings settings) implements OneAgainstRest {
    @Override
    public double measure(Served served, @Nullable String label) {
        settings.requireOneOfTwo(served, label);
        if (label != null) {
            boolean unused = isPositive(label);
        }
        return Double.isNaN(score(served)) || label == null ? Double.NaN : 1;
    }

    public boolean isPositive(String label) {
        return settings.isInFocus("label", label);
    }

    /** Higher for a likelier positive; NaN if there is none. A class that the model did not name has 0. */
    public double score(Served served) {
        if (!served.probabilities().isEmpty()) {
            double score = 0;
            for (Map.Entry<String, Double> each : served.probabilities().entrySet()) {
                score += settings.isInFocus("the class of a probability", each.getKey()) ? each.getValue() : 0;
            }
            return score;
        }
        Double single = served.probability();
        return single == null ? Double.NaN : settings.isProbabilityOfFocus() ? single : -single;
    }

    /** Only the order of single scores counts, so they may be any numbers. */
    @Override
    public void check(Served served) {
        if (!served.probabilities().isEmpty()) {
            Probabilities.check(served);
        }
    }

    @Override
    public boolean appliesToAllModelsAlike() {
        return false;
    }

    @Override
    public Input input() {
        return Input.PROBABILITY;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Bounded(1);
    }
}
