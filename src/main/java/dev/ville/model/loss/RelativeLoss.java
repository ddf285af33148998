package dev.ville.model.loss;

import dev.ville.model.Served;
import dev.ville.model.Values;
import org.jspecify.annotations.Nullable;

/** |error| / |label|, for the samples whose label is not 0. By default it is clipped at 1. */
final class RelativeLoss implements Loss {
    @Override
    public double measure(Served served, @Nullable String label) {
        double error = RegressionLoss.ABSOLUTE.measure(served, label);
        return label == null || !applies(served, label) ? Double.NaN : error / Math.abs(Values.finite("label", label));
    }

    @Override
    public boolean applies(Served served, @Nullable String label) {
        return label == null || Values.finite("label", label) != 0;
    }

    @Override
    public Input input() {
        return Input.NUMBER;
    }

    @Override
    public Double defaultClip() {
        return 1.0;
    }
}
