package dev.ville.bounds;

import java.nio.ByteBuffer;

/**
 * The {@link SpikeAlarm}'s wealth Wₖ as it runs on while a spike stands, and what that proves.
 *
 * <p>The overspend is the most by which the expected losses of a stretch that ends now exceed its budget, the largest
 * Σ (μᵢ − τ). Since E[1 + b(ℓ/τ − 1)] ≤ exp(b(μ − τ)/τ), it exceeds every A ≥ 0 with Σ Wₖ exp(−bₖ A/τ) ≥ 1/δ, at all
 * times, except with probability δ. The alarm fires once that holds for the allowance.
 *
 * <p>Wealth grows exponentially, so Wₖ is kept as {@code wealth[k]} · 2^(256 · {@code scale[k]}). That has the reach of
 * a logarithm, and a sample costs none.
 */
final class BurnAlarm {
    /** A loss is at most 10¹⁹⁰ thresholds, so one factor cannot take a wealth under this to infinity. */
    private static final double STEP = 0x1p256;

    private static final double LOG_STEP = Math.log(STEP);

    /** A term this far under the sum, in nats, is less than the sum's last bit. Leaving one out proves less. */
    private static final double NEGLIGIBLE = -37;

    /** Newton's method squares the error, so the step from here ends at rounding. */
    private static final double CLOSE = 1e-7;

    private static final int MOST_STEPS = 32;
    private static final double ROUND_DOWN = 1 - 1e-12;

    private final double alarmWealth;
    private final double logAlarmWealth;
    private final double allowance;
    private final double[] wealth = new double[Bets.COUNT];
    private final long[] scale = new long[Bets.COUNT];
    private boolean burning;

    // These follow from the above.
    private final double[] discount = new double[Bets.COUNT];
    private final double[] logEvidence = new double[Bets.COUNT];
    private double overspend = Double.NaN;

    /** Starts with no wealth. The allowance is in thresholds. */
    BurnAlarm(double delta, double allowance) {
        alarmWealth = 1 / delta;
        logAlarmWealth = Math.log(alarmWealth);
        this.allowance = allowance;
        restart();
    }

    /** Takes over the wealth that has just raised a spike. */
    void start(double[] raised) {
        for (int k = 0; k < Bets.COUNT; k++) {
            wealth[k] = Math.min(raised[k], Double.MAX_VALUE);
            rescale(k);
        }
        judge();
    }

    /** Forgets the wealth. A burn that stands goes on standing. */
    void restart() {
        for (int k = 0; k < Bets.COUNT; k++) {
            wealth[k] = 0;
            scale[k] = 0;
            rescale(k);
        }
        overspend = Double.NaN;
    }

    /** Takes a sample whose loss is {@code ratio} times the threshold. */
    void watch(double stake, double ratio) {
        for (int k = 0; k < Bets.COUNT; k++) {
            // Beside a scaled wealth, which is at least 2²⁵⁶, a stake is lost in rounding.
            boolean scaled = scale[k] > 0;
            wealth[k] = (scaled ? wealth[k] : wealth[k] + stake) * (1 + Bets.FRACTIONS[k] * (ratio - 1));
            if (wealth[k] >= STEP || (scaled && wealth[k] < 1)) {
                rescale(k);
            }
        }
        judge();
    }

    private void rescale(int k) {
        for (; wealth[k] >= STEP; scale[k]++) {
            wealth[k] /= STEP;
        }
        if (wealth[k] < 1 && scale[k] > 0) {
            scale[k]--;
            wealth[k] *= STEP;
        }
        discount[k] = Math.exp((double) scale[k] * LOG_STEP - Bets.FRACTIONS[k] * allowance);
    }

    private void judge() {
        overspend = Double.NaN;
        if (!burning) {
            double sum = 0;
            for (int k = 0; k < Bets.COUNT; k++) {
                sum += wealth[k] * discount[k];
            }
            burning = sum >= alarmWealth;
        }
    }

    boolean burning() {
        return burning;
    }

    /** The largest proven overspend, in thresholds, or 0. */
    double overspend() {
        if (Double.isNaN(overspend)) {
            overspend = solve();
        }
        return overspend;
    }

    /**
     * ln(δ Σ Wₖ exp(−bₖ x)) is convex and falls, so Newton's method, started where one term alone proves x, climbs to
     * the root and never passes it.
     */
    private double solve() {
        double proven = 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            logEvidence[k] = Math.log(wealth[k]) + (double) scale[k] * LOG_STEP - logAlarmWealth;
            proven = Math.max(proven, logEvidence[k] / Bets.FRACTIONS[k]);
        }
        double excess = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MOST_STEPS && excess > CLOSE; step++) {
            double sum = 0;
            double slope = 0;
            for (int k = 0; k < Bets.COUNT; k++) {
                // No term exceeds 1 but by rounding, which a huge wealth would magnify.
                double logTerm = Math.min(0, logEvidence[k] - Bets.FRACTIONS[k] * proven);
                if (logTerm > NEGLIGIBLE) {
                    double term = Math.exp(logTerm);
                    sum += term;
                    slope += Bets.FRACTIONS[k] * term;
                }
            }
            if (sum <= 1) {
                break;
            }
            excess = Math.log(sum);
            proven += excess * sum / slope;
        }
        return proven * ROUND_DOWN;
    }

    /** Writes a count with a bit for each scale that is not 0, above the bit for a burn, and then the wealth. */
    void save(ByteBuffer out) {
        int flags = burning ? 1 : 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            flags |= scale[k] > 0 ? 2 << k : 0;
        }
        Buffers.putCount(out, flags);
        for (int k = 0; k < Bets.COUNT; k++) {
            out.putDouble(wealth[k]);
            if (scale[k] > 0) {
                Buffers.putCount(out, scale[k]);
            }
        }
    }

    void load(ByteBuffer in) {
        long flags = Buffers.count(in);
        burning = (flags & 1) != 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            wealth[k] = in.getDouble();
            if (!(wealth[k] >= 0 && wealth[k] < STEP)) {
                throw SeriesHeader.notASeries();
            }
            scale[k] = (flags & (2L << k)) == 0 ? 0 : Buffers.count(in);
            rescale(k);
        }
    }
}
