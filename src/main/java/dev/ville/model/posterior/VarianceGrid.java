package dev.ville.model.posterior;

import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The prior variances that training may choose from, each at the price of its share of δ. Point i has the variance
 * 1.1 · exp(−i/100).
 */
public enum VarianceGrid {
    /** Every point, with the share 6/(π² i²) (Dziugaite and Roy). That is 13 nats at i = 500. */
    PAPER(1),

    /**
     * Every hundredth point, at under 4 nats each. The first point has a quarter of δ, since a data-free prior often
     * wants the largest variance.
     */
    COARSE(100);

    public static final int LAST_POINT = 4000;

    private static final double LARGEST_VARIANCE = 1.1;
    private static final double POINTS_PER_NAT = 100;
    private static final double FIRST_SHARE = 0.25;

    private final int stride;

    VarianceGrid(int stride) {
        this.stride = stride;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static double variance(int point) {
        return LARGEST_VARIANCE * StrictMath.exp(-point / POINTS_PER_NAT);
    }

    /** The place of a variance, which need not be whole while training. */
    public static double point(double variance) {
        return Math.max(1, Math.log(LARGEST_VARIANCE / variance) * POINTS_PER_NAT);
    }

    public boolean has(int point) {
        return point == 1 || (point > 1 && point <= LAST_POINT && point % stride == 0);
    }

    public IntStream points() {
        return IntStream.rangeClosed(1, LAST_POINT).filter(this::has);
    }

    public int nearest(double point) {
        return (int) Math.max(1, Math.min(LAST_POINT, Math.round(point / stride) * stride));
    }

    /** The points on either side of a place, and the first. */
    public IntStream around(double point) {
        return IntStream.of(1, nearest(point - stride / 2.0), nearest(point + stride / 2.0))
                .distinct();
    }

    /** The part of δ that a point takes. Between the points it is only a guide for training. */
    public double share(double point) {
        if (this == PAPER) {
            return 6 / (Math.PI * Math.PI * point * point);
        }
        return Math.round(point) == 1 ? FIRST_SHARE : (1 - FIRST_SHARE) * stride / LAST_POINT;
    }
}
