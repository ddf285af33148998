package dev.ville.model.posterior;

import dev.ville.bounds.LossRange;

/** Maps numbers of any size to about [−1, 1]. */
public record Scaling(double centre, double scale) {
    public Scaling {
        if (!(Double.isFinite(centre) && scale > 0 && Double.isFinite(scale))) {
            throw new IllegalArgumentException("no scaling has centre " + centre + " and scale " + scale);
        }
    }

    public double standardise(double value) {
        return Math.max(-LossRange.LARGEST_SCALE, Math.min(LossRange.LARGEST_SCALE, (value - centre) / scale));
    }
}
