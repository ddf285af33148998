package dev.ville.model.loss;

import dev.ville.model.Forecast;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a prediction says of its own loss, before its label.
 *
 * @param cell names the predictions that are alike: a bin, a space, and the predicted class. The bin is one of 20 of the
 *     probability, {@code p} and one of 20 of the proxy, or {@code -} where there is only a class.
 * @param own the proxy, or the loss to expect if the model's probabilities are right; null where there is only a class
 */
public record Guess(String cell, @Nullable Forecast own) {
    private static final int BINS = 20;

    /** Less likely classes are passed over, so that thousands of classes take no square of their number. */
    private static final double LEAST_CHANCE = 0.001;

    /** Whether a loss can be guessed from a model's own output. */
    public static boolean suits(LimitedLoss loss) {
        return isBounded(loss) && loss.unlimited().input().isOfClasses();
    }

    /** Whether a loss can be guessed from a proxy. */
    public static boolean isBounded(LimitedLoss loss) {
        return Double.isFinite(loss.range().max()) && !(loss.unlimited() instanceof Ranking);
    }

    /** A proxy is in the units of the loss. Null if the sample says nothing of its loss. */
    public static @Nullable Guess of(LimitedLoss loss, Served output, @Nullable Double proxy) {
        if (proxy != null) {
            double guess = loss.capped(proxy);
            return new Guess("p" + bin(guess / loss.range().max()) + " ", new Forecast(guess, 1));
        }
        if (!suits(loss) || !loss.unlimited().reads(output)) {
            return null;
        }
        LossSettings settings = loss.settings();
        String predicted = output.predictedClass();
        try {
            Probabilities.check(output);
            if (!output.probabilities().isEmpty()) {
                return new Guess(
                        bin(Collections.max(output.probabilities().values())) + " " + predicted,
                        expected(loss, output, output.probabilities()));
            }
            Double single = output.probability();
            if (single != null) {
                String positive = Objects.requireNonNullElse(settings.positiveClass(), "1");
                String negative = negative(settings, predicted);
                String side = predicted == null ? (single >= settings.cutoff() ? positive : negative) : predicted;
                return new Guess(
                        bin(single) + " " + side,
                        expected(loss, output, Map.of(positive, single, negative, 1 - single)));
            }
        } catch (UnusableRecord notAProbability) {
            // The loss may do without it, and so may the guess.
        }
        return predicted == null ? null : new Guess("- " + predicted, null);
    }

    /** The other of two classes, by the name under which the loss would know it. */
    private static String negative(LossSettings settings, @Nullable String predicted) {
        String focus = settings.terms().focus();
        if (focus != null && !settings.isProbabilityOfFocus()) {
            return focus;
        }
        if (predicted != null && !settings.isPositive("prediction", predicted)) {
            return predicted;
        }
        return settings.positiveClass() == null ? "0" : "";
    }

    private static @Nullable Forecast expected(LimitedLoss loss, Served output, Map<String, Double> chances) {
        double total = 0;
        double condition = 0;
        double all = 0;
        for (Map.Entry<String, Double> each : chances.entrySet()) {
            double chance = each.getValue() < LEAST_CHANCE ? 0 : each.getValue();
            all += chance;
            if (chance > 0 && loss.unlimited().applies(output, each.getKey())) {
                condition += chance;
                total += chance * loss.capped(loss.unlimited().measure(output, each.getKey()));
            }
        }
        return all == 0 ? null : new Forecast(total / all, condition / all);
    }

    private static int bin(double share) {
        return Math.min(BINS - 1, (int) (BINS * share));
    }
}
