package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * An e-detector (Shin, Ramdas and Rinaldo) whose start times share one δ:
 * Wₖ ← (Wₖ + share(t − 1, 100000)/16) · (1 + bₖ (ℓ/τ − 1)), with an alarm when Σ Wₖ ≥ 1/δ.
 *
 * <p>It needs only ℓ ≥ 0. While every expected loss is at most τ, the chance that it ever alarms is at most δ. The
 * onset is an estimate: the sample after the last one at which the leading bet's CUSUM stood at zero.
 */
final class SpikeAlarm {
    private static final double HALF_OF_STARTS = 100_000;

    private final double alarmWealth;
    private final double[] wealth = new double[Bets.COUNT];
    private final double[] expCusum = new double[Bets.COUNT];
    private final long[] lastAtZero = new long[Bets.COUNT];
    private long raisedAt;
    private long onset;

    SpikeAlarm(double delta) {
        alarmWealth = 1 / delta;
        clear(0);
    }

    /** Takes sample t, whose loss is {@code ratio} times the threshold. The detector must not be standing. */
    void watch(long t, double ratio) {
        double stake = Shares.share(t - 1, HALF_OF_STARTS) / Bets.COUNT;
        double sum = 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            double factor = 1 + Bets.FRACTIONS[k] * (ratio - 1);
            wealth[k] = (wealth[k] + stake) * factor;
            sum += wealth[k];
            expCusum[k] *= factor;
            if (expCusum[k] <= 1) {
                expCusum[k] = 1;
                lastAtZero[k] = t;
            }
        }
        if (sum >= alarmWealth) {
            raisedAt = t;
            onset = lastAtZero[leader()] + 1;
        }
    }

    /** Starts afresh after sample t. */
    void clear(long t) {
        raisedAt = 0;
        onset = 0;
        Arrays.fill(wealth, 0);
        Arrays.fill(expCusum, 1);
        Arrays.fill(lastAtZero, t);
    }

    boolean standing() {
        return raisedAt > 0;
    }

    long raisedAt() {
        return raisedAt;
    }

    long onset() {
        return onset;
    }

    /** Whether it has never taken a sample. */
    boolean unused() {
        return raisedAt == 0 && wealth[0] == 0 && lastAtZero[0] == 0;
    }

    /**
     * Writes the alarm as it is after sample t. A standing alarm needs no bets, since clearing starts them afresh. A
     * mark is written as its distance from t, and a CUSUM that is at zero now is known from that.
     */
    void save(long t, ByteBuffer out) {
        Buffers.putCount(out, raisedAt);
        if (standing()) {
            Buffers.putCount(out, onset);
            return;
        }
        for (int k = 0; k < Bets.COUNT; k++) {
            out.putDouble(wealth[k]);
            Buffers.putCount(out, t - lastAtZero[k]);
            if (lastAtZero[k] != t) {
                out.putDouble(expCusum[k]);
            }
        }
    }

    void load(long t, ByteBuffer in) {
        raisedAt = Buffers.count(in);
        if (standing()) {
            onset = Buffers.count(in);
            return;
        }
        for (int k = 0; k < Bets.COUNT; k++) {
            wealth[k] = in.getDouble();
            lastAtZero[k] = t - Buffers.count(in);
            expCusum[k] = lastAtZero[k] == t ? 1 : in.getDouble();
        }
    }

    void loadFormat1(ByteBuffer in) {
        raisedAt = in.getLong();
        onset = in.getLong();
        Buffers.fill(in, wealth);
        Buffers.fill(in, expCusum);
        Arrays.setAll(lastAtZero, k -> in.getLong());
    }

    private int leader() {
        int leader = 0;
        for (int k = 1; k < Bets.COUNT; k++) {
            if (wealth[k] > wealth[leader]) {
                leader = k;
            }
        }
        return leader;
    }
}
