package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An e-detector (Shin, Ramdas and Rinaldo) whose start times share one δ:
 * Wₖ ← (Wₖ + share(t − 1, 100000)/16) · (1 + bₖ (ℓ/τ − 1)), with an alarm when Σ Wₖ ≥ 1/δ.
 *
 * <p>It needs only ℓ ≥ 0. While every expected loss is at most τ, the chance that it ever alarms is at most δ. The
 * onset is an estimate: the sample after the last one at which the leading bet's CUSUM stood at zero. While a spike
 * stands, a {@link BurnAlarm} has the wealth.
 *
 * <p>t counts every sample that the wealth has taken. Marks, such as the onset, are values of the series' n, which
 * leaves out the samples that may not belong to it.
 */
final class SpikeAlarm {
    private static final double HALF_OF_STARTS = 100_000;

    private final double delta;
    private final double alarmWealth;
    private final double allowance;
    private final double[] wealth = new double[Bets.COUNT];
    private final double[] expCusum = new double[Bets.COUNT];
    private final long[] lastAtZero = new long[Bets.COUNT];

    /** For each CUSUM above zero, the time of the sample that lifted it. A standing spike has one, its onset's. */
    private final Times rises = new Times(Bets.COUNT);

    private long raisedAt;
    private long onset;
    private @Nullable BurnAlarm burn;

    /** The allowance is in thresholds. */
    SpikeAlarm(double delta, double allowance) {
        this.delta = delta;
        this.allowance = allowance;
        alarmWealth = 1 / delta;
        clear(0);
    }

    /** Takes sample t, whose loss is {@code ratio} times the threshold, and after which the series has n. */
    void watch(long t, long n, double ratio, long time) {
        double stake = Shares.share(t - 1, HALF_OF_STARTS) / Bets.COUNT;
        if (burn != null) {
            burn.watch(stake, ratio);
            return;
        }
        double sum = 0;
        for (int k = 0; k < Bets.COUNT; k++) {
            double factor = 1 + Bets.FRACTIONS[k] * (ratio - 1);
            wealth[k] = (wealth[k] + stake) * factor;
            sum += wealth[k];
            expCusum[k] *= factor;
            if (expCusum[k] <= 1) {
                expCusum[k] = 1;
                lastAtZero[k] = n;
            }
        }
        if (time != RiskSeries.NO_TIME || !rises.isEmpty()) {
            noteRises(n, ratio, time);
        }
        if (sum >= alarmWealth) {
            raise(n);
        }
    }

    private void noteRises(long n, double ratio, long time) {
        for (int k = 0; k < Bets.COUNT; k++) {
            if (lastAtZero[k] == n) {
                rises.set(k, RiskSeries.NO_TIME);
            } else if (ratio > 1 && lastAtZero[k] == n - 1) {
                rises.set(k, time);
            }
        }
    }

    private void raise(long n) {
        int leader = leader();
        long time = rises.get(leader);
        raisedAt = n;
        onset = lastAtZero[leader] + 1;
        rises.clear();
        rises.set(0, time);
        burn = new BurnAlarm(delta, allowance);
        burn.start(wealth);
    }

    /** Starts afresh after the series' n-th sample. */
    void clear(long n) {
        raisedAt = 0;
        onset = 0;
        burn = null;
        rises.clear();
        Arrays.fill(wealth, 0);
        Arrays.fill(expCusum, 1);
        Arrays.fill(lastAtZero, n);
    }

    /** Forgets the bets after the series' n-th sample. What stands goes on standing. */
    void restartBets(long n) {
        if (burn == null) {
            clear(n);
        } else {
            burn.restart();
        }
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

    long onsetTime() {
        return standing() ? rises.get(0) : RiskSeries.NO_TIME;
    }

    boolean burning() {
        return burn != null && burn.burning();
    }

    /** In thresholds. Wealth that has raised no spike proves none. */
    double overspend() {
        return burn == null ? 0 : burn.overspend();
    }

    /** Whether it has never taken a sample. */
    boolean unused() {
        return raisedAt == 0 && wealth[0] == 0 && lastAtZero[0] == 0;
    }

    /**
     * Writes the alarm as it is after the series' n-th sample. A standing alarm needs no CUSUMs, since clearing starts
     * them afresh. A mark is written as its distance from n, and a CUSUM that is at zero now is known from that.
     */
    void save(long n, ByteBuffer out) {
        Buffers.putCount(out, raisedAt);
        rises.save(out);
        if (burn != null) {
            Buffers.putCount(out, onset);
            burn.save(out);
            return;
        }
        for (int k = 0; k < Bets.COUNT; k++) {
            out.putDouble(wealth[k]);
            Buffers.putCount(out, n - lastAtZero[k]);
            if (lastAtZero[k] != n) {
                out.putDouble(expCusum[k]);
            }
        }
    }

    void load(long n, ByteBuffer in) {
        raisedAt = Buffers.count(in);
        rises.load(in);
        if (standing()) {
            onset = Buffers.count(in);
            burn = new BurnAlarm(delta, allowance);
            burn.load(in);
            return;
        }
        for (int k = 0; k < Bets.COUNT; k++) {
            wealth[k] = in.getDouble();
            lastAtZero[k] = n - Buffers.count(in);
            expCusum[k] = lastAtZero[k] == n ? 1 : in.getDouble();
        }
    }

    /** In format 1 the wealth rests while a spike stands. Wealth that skipped samples proves nothing of a stretch. */
    void loadFormat1(ByteBuffer in) {
        raisedAt = in.getLong();
        onset = in.getLong();
        Buffers.fill(in, wealth);
        Buffers.fill(in, expCusum);
        Arrays.setAll(lastAtZero, k -> in.getLong());
        burn = standing() ? new BurnAlarm(delta, allowance) : null;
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
