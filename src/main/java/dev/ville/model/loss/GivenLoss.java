package dev.ville.model.loss;

import dev.ville.model.Served;
import org.jspecify.annotations.Nullable;

/** The record's own {@code loss}. */
final class GivenLoss implements Loss {
    @Override
    public double measure(Served served, @Nullable String label) {
        return served.loss() == null ? Double.NaN : served.loss();
    }

    @Override
    public boolean isGivenBy(Served served) {
        return served.loss() != null;
    }

    @Override
    public Input input() {
        return Input.LOSS;
    }
}
