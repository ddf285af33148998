package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of losses with its intervals, its state and its spike alarm, in constant time and memory per sample.
 *
 * <p>The lifetime interval, the recent interval, the [M] + ⟨M⟩ bound and the spike alarm are each ever wrong with
 * probability at most δ, however often they are read. Never intersect an interval with earlier ones: the risk moves.
 *
 * <pre>{@code
 * var series = new RiskSeries(SeriesSettings.of(new LossRange.Binary(), 0.1));
 * series.add(prediction == label ? 0 : 1);
 * if (series.state() == State.BREACHED) { ... }
 * }</pre>
 *
 * <p>Not safe for use by several threads.
 */
public final class RiskSeries {
    /** {@link #save} writes no more than this many bytes. */
    public static final int MOST_BYTES = 1024;

    private final SeriesSettings settings;
    private final Family family;
    private final Lifetime lifetime;
    private final RecentRange recent;
    private final SpikeAlarm spike;
    private boolean breached;

    private long recentUpperAt = -1;
    private double recentUpper;

    public RiskSeries(SeriesSettings settings) {
        this.settings = settings;
        family = new Family(settings.range(), settings.threshold());
        lifetime = new Lifetime(settings.range(), family);
        recent = new RecentRange(settings.block());
        spike = new SpikeAlarm(settings.delta());
    }

    /**
     * Takes the next loss.
     *
     * @throws IllegalArgumentException if the range does not admit it; nothing has changed then
     */
    public void add(double loss) {
        double deviation = lifetime.add(loss);
        recent.add(loss / family.unit(), family.capped(loss), deviation);
        Double threshold = settings.threshold();
        if (threshold != null) {
            watchForSpike(loss, threshold);
            watchForBreach(threshold);
        }
    }

    private void watchForSpike(double loss, double threshold) {
        int block = settings.block();
        if (!spike.standing()) {
            spike.watch(n(), loss / threshold);
        } else if (recent.blockEnded()
                && n() - block >= spike.raisedAt()
                && family.unit() * (recent.lastBlockTotal() / block) <= threshold) {
            spike.clear(n());
        }
    }

    private void watchForBreach(double threshold) {
        if (family.mean(recent) <= threshold) {
            breached = false;
        } else if (!breached && n() >= settings.block()) {
            breached = recentLower() > threshold;
        }
    }

    public SeriesSettings settings() {
        return settings;
    }

    public long n() {
        return lifetime.n();
    }

    /** The upper bound on the recent risk: NaN at n = 0, and infinite where none exists. */
    public double recentUpper() {
        if (recentUpperAt != n()) {
            recentUpper = family.upper(recent, settings.delta() * recent.shareOfDelta());
            recentUpperAt = n();
        }
        return recentUpper;
    }

    /** The lower bound on the recent risk: NaN at n = 0. */
    public double recentLower() {
        return family.lower(recent, settings.delta() * recent.shareOfDelta());
    }

    /** Null if there is no threshold. */
    public @Nullable State state() {
        Double threshold = settings.threshold();
        if (threshold == null) {
            return null;
        }
        if (breached || (settings.fastAlarm() && spike.standing())) {
            return State.BREACHED;
        }
        if (recentUpper() <= threshold) {
            return State.CERTIFIED;
        }
        return n() < settings.window() ? State.WARMING_UP : State.UNCERTIFIED;
    }

    /** Whether the expected loss has been shown to exceed the threshold at some time since the alarm last cleared. */
    public boolean spike() {
        return spike.standing();
    }

    /** While a spike stands, an estimate of the sample at which the rise began. */
    public OptionalLong onset() {
        return spike.standing() ? OptionalLong.of(spike.onset()) : OptionalLong.empty();
    }

    /** Whether the lifetime or the recent root mean square is above the declared limit. */
    public boolean exceedsRmsLimit() {
        return family.exceedsLimit(lifetime) || family.exceedsLimit(recent);
    }

    /** The larger of the lifetime and the recent root mean square. */
    public double rootMeanSquare() {
        return Math.max(family.rootMeanSquare(lifetime), family.rootMeanSquare(recent));
    }

    /** Works out every bound. Asking, or not asking, changes no later result. */
    public SeriesReport report() {
        return new SeriesReport(
                n(),
                family.mean(lifetime),
                family.lower(lifetime, settings.delta()),
                family.upper(lifetime, settings.delta()),
                recent.n(),
                family.mean(recent),
                recentLower(),
                recentUpper(),
                lifetime.quadraticVariation(),
                lifetime.predictableVariation(),
                family.variationUpper(lifetime, settings.delta()),
                state(),
                spike());
    }

    /** Writes all that the series has learned, without its settings. */
    public void save(ByteBuffer out) {
        lifetime.save(out);
        recent.save(out);
        spike.save(out);
        out.put((byte) (breached ? 1 : 0));
    }

    /** Continues a saved series exactly. The settings must be those that it had, but for {@code fastAlarm}. */
    public static RiskSeries load(SeriesSettings settings, ByteBuffer in) {
        var series = new RiskSeries(settings);
        series.lifetime.load(in);
        series.recent.load(in);
        series.spike.load(in);
        series.breached = in.get() != 0;
        return series;
    }
}
