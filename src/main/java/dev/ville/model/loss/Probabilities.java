package dev.ville.model.loss;

import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import java.util.Map;

/** Class probabilities: those that a served model reports, and those that scores imply. */
public final class Probabilities {
    /** Rounded probabilities may add up to a little more than 1. */
    private static final double LARGEST_SUM = 1.05;

    private static final String LOGITS = "; give --probability-is logit for logits";

    private Probabilities() {}

    /** Refuses what cannot be probabilities. */
    static void check(Served served) {
        if (served.probability() != null) {
            check("probability", served.probability());
        }
        double sum = 0;
        for (Map.Entry<String, Double> entry : served.probabilities().entrySet()) {
            check("the probability of class " + entry.getKey(), entry.getValue());
            sum += entry.getValue();
        }
        if (sum > LARGEST_SUM) {
            throw UnusableRecord.invalid("the sum of the probabilities", sum, "at most 1" + LOGITS);
        }
    }

    private static void check(String field, double probability) {
        if (!(probability >= 0 && probability <= 1)) {
            throw UnusableRecord.invalid(
                    field,
                    probability,
                    "between 0 and 1" + LOGITS + (probability > 1 ? ", or percent for percentages" : ""));
        }
    }

    /** The probability that the served model gave to the label. A class that it did not name got 0. */
    static double ofLabel(Served served, String label, LossSettings settings) {
        if (served.probabilities().isEmpty() && served.probability() != null) {
            return settings.isPositive("label", label) ? served.probability() : 1 - served.probability();
        }
        return served.probabilities().getOrDefault(label, 0.0);
    }

    /** ln Σ exp(sharpness · score). */
    static double logNormaliser(double[] scores, double sharpness) {
        double top = Double.NEGATIVE_INFINITY;
        for (double score : scores) {
            top = Math.max(top, score);
        }
        double sum = 0;
        for (double score : scores) {
            sum += Math.exp(sharpness * (score - top));
        }
        return sharpness * top + Math.log(sum);
    }

    public static void softmax(double[] scores, double sharpness, double[] into) {
        double normaliser = logNormaliser(scores, sharpness);
        for (int k = 0; k < scores.length; k++) {
            into[k] = Math.exp(sharpness * scores[k] - normaliser);
        }
    }

    /** The place of the highest score, and of the first if several are. */
    public static int highest(double[] scores) {
        int best = 0;
        for (int k = 1; k < scores.length; k++) {
            if (scores[k] > scores[best]) {
                best = k;
            }
        }
        return best;
    }
}
