package dev.ville.model.loss;

import dev.ville.model.Served;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * (1/K) Σ max(0, 1 − α (h[y] − h[y′])) over the wrong classes y′ (Viallard, Haddouche, Şimşekli and Guedj), clipped at
 * 1 by default. A served model's scores h are its probabilities; given per class, they may be any finite numbers.
 */
public final class MarginLoss implements TrainableLoss {
    private final LossSettings settings;

    MarginLoss(LossSettings settings) {
        this.settings = settings;
    }

    @Override
    public double measure(Served served, @Nullable String label) {
        if (label == null || !served.hasProbability()) {
            return Double.NaN;
        }
        if (served.probabilities().isEmpty()) {
            double right = Probabilities.ofLabel(served, label, settings);
            return of(new double[] {right, 1 - right}, 0);
        }
        int target = new ArrayList<>(served.probabilities().keySet()).indexOf(label);
        double[] scores = served.probabilities().values().stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
        return target < 0 ? Double.POSITIVE_INFINITY : of(scores, target);
    }

    @Override
    public Input input() {
        return Input.PROBABILITY;
    }

    @Override
    public void check(Served served) {
        if (served.probabilities().isEmpty()) {
            Probabilities.check(served);
        }
    }

    @Override
    public Double defaultClip() {
        return 1.0;
    }

    @Override
    public double of(double[] scores, double target) {
        double sum = 0;
        for (int k = 0; k < scores.length; k++) {
            sum += hinge(scores, (int) target, k);
        }
        return sum / scores.length;
    }

    @Override
    public void gradient(double[] scores, double target, double[] into) {
        double sum = 0;
        for (int k = 0; k < scores.length; k++) {
            into[k] = hinge(scores, (int) target, k) > 0 ? settings.alpha() / scores.length : 0;
            sum += into[k];
        }
        into[(int) target] = -sum;
    }

    private double hinge(double[] scores, int target, int k) {
        return k == target ? 0 : Math.max(0, 1 - settings.alpha() * (scores[target] - scores[k]));
    }
}
