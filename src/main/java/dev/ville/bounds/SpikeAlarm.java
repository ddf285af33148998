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

    void save(ByteBuffer out) {
        out.putLong(raisedAt).putLong(onset);
        Buffers.put(out, wealth);
        Buffers.put(out, expCusum);
        for (long t : lastAtZero) {
            out.putLong(t);
        }
    }

    void load(ByteBuffer in) {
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
