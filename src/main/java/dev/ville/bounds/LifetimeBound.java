package dev.ville.bounds;

import java.nio.ByteBuffer;

/** The upper side of a {@link RiskSeries}' lifetime interval alone, for series that need no state and no alarm. */
public final class LifetimeBound {
    private final Family family;
    private final Lifetime lifetime;
    private final double delta;

    /** Takes the δ of the two-sided interval, as {@link SeriesSettings} does. */
    public LifetimeBound(LossRange range, double delta) {
        RiskBounds.requireProbability(delta);
        this.family = new Family(range, null);
        this.lifetime = new Lifetime(range, family);
        this.delta = delta;
    }

    public void add(double loss) {
        lifetime.add(loss);
    }

    public long n() {
        return lifetime.n();
    }

    /** NaN at n = 0. */
    public double mean() {
        return family.mean(lifetime);
    }

    /** NaN at n = 0, and infinite where no upper bound exists. */
    public double upper() {
        return family.upper(lifetime, delta);
    }

    public void save(ByteBuffer out) {
        lifetime.save(out);
    }

    /** Replaces the sums by those that a bound with the same range saved. */
    public void load(ByteBuffer in) {
        lifetime.load(in);
    }
}
