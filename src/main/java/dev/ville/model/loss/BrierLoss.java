package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** ½ Σ (pₖ − yₖ)², which lies in [0, 1] for any number of classes and is (p − y)² for two. */
public final class BrierLoss implements TrainableLoss {
    private final LossSettings settings;

    BrierLoss(LossSettings settings) {
        this.settings = settings;
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        if (label == null || !served.hasProbability()) {
            return Double.NaN;
        }
        double shortfall = 1 - Probabilities.ofLabel(served, label, settings);
        if (served.probabilities().isEmpty()) {
            return shortfall * shortfall;
        }
        double sum = shortfall * shortfall;
        for (Map.Entry<String, Double> entry : served.probabilities().entrySet()) {
            sum += entry.getKey().equals(label) ? 0 : entry.getValue() * entry.getValue();
        }
        return Math.min(1, sum / 2);
    }

    @Override
    public Input input() {
        return Input.PROBABILITY;
    }

    @Override
    public LossRange naturalRange() {
        return new LossRange.Bounded(1);
    }

    @Override
    public double of(double[] scores, double target) {
        double normaliser = Probabilities.logNormaliser(scores, 1);
        double sum = 0;
        for (int k = 0; k < scores.length; k++) {
            double error = Math.exp(scores[k] - normaliser) - (k == (int) target ? 1 : 0);
            sum += error * error;
        }
        return Math.min(1, sum / 2);
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        Probabilities.softmax(scores, 1, into);
        double shared = -into[(int) target];
        for (double probability : into) {
            shared += probability * probability;
        }
        for (int k = 0; k < scores.length; k++) {
            into[k] *= into[k] - (k == (int) target ? 1 : 0) - shared;
        }
    }
}
