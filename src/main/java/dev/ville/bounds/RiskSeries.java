package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    public static final int MOST_BYTES = 2048;

    private final SeriesSettings settings;
    private final Family family;
    private final SpikeAlarm spike;

    /** Where a loss is missing, the top loss fills in here: for upper bounds, and for clearing. */
    private final Ranges worst;

    /** Here 0 fills in: for lower bounds, and for raising. Until a loss is missing, this is the same object. */
    private Ranges best;

    private long missing;
    private boolean breached;

    private long recentUpperAt = -1;
    private double recentUpper;

    public RiskSeries(SeriesSettings settings) {
        this.settings = settings;
        family = new Family(settings.range(), settings.threshold());
        spike = new SpikeAlarm(settings.delta());
        worst = new Ranges(settings, family);
        best = worst;
    }

    /**
     * Takes the next loss.
     *
     * @throws IllegalArgumentException if the range does not admit it; nothing has changed then
     */
    public void add(double loss) {
        worst.add(loss);
        if (missing > 0) {
            best.add(loss);
        }
        watch(loss);
    }

    /**
     * Takes a sample whose loss will never be known. The bounds then hold whatever it was, and why ever it is missing.
     *
     * @throws IllegalStateException if the loss is unbounded
     */
    public void addMissing() {
        if (!family.bounded()) {
            throw new IllegalStateException("an unbounded loss has no worst case");
        }
        if (missing++ == 0) {
            best = worst.copy();
        }
        worst.add(settings.range().max());
        best.add(0);
        watch(0);
    }

    private void watch(double leastLoss) {
        Double threshold = settings.threshold();
        if (threshold == null) {
            return;
        }
        int block = settings.block();
        if (!spike.standing()) {
            spike.watch(n(), leastLoss / threshold);
        } else if (worst.recent.blockEnded()
                && n() - block >= spike.raisedAt()
                && family.unit() * (worst.recent.lastBlockTotal() / block) <= threshold) {
            spike.clear(n());
        }
        if (family.mean(worst.recent) <= threshold) {
            breached = false;
        } else if (!breached && n() >= block) {
            breached = recentLower() > threshold;
        }
    }

    public SeriesSettings settings() {
        return settings;
    }

    public long n() {
        return worst.lifetime.n();
    }

    /** How many of the n losses are missing. */
    public long missing() {
        return missing;
    }

    /** The upper bound on the lifetime risk: NaN at n = 0, and infinite where none exists. */
    public double upper() {
        return family.upper(worst.lifetime, settings.delta());
    }

    /** The lower bound on the lifetime risk: NaN at n = 0. */
    public double lower() {
        return family.lower(best.lifetime, settings.delta());
    }

    /** The [M] + ⟨M⟩ bound on the lifetime risk. */
    public double variationUpper() {
        return family.variationUpper(worst.lifetime, settings.delta());
    }

    /** The upper bound on the recent risk: NaN at n = 0, and infinite where none exists. */
    public double recentUpper() {
        if (recentUpperAt != n()) {
            recentUpper = family.upper(worst.recent, recentDelta());
            recentUpperAt = n();
        }
        return recentUpper;
    }

    /** The lower bound on the recent risk: NaN at n = 0. */
    public double recentLower() {
        return family.lower(best.recent, recentDelta());
    }

    private double recentDelta() {
        return settings.delta() * worst.recent.shareOfDelta();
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
        return family.exceedsLimit(worst.lifetime) || family.exceedsLimit(worst.recent);
    }

    /** Works out every bound. Asking, or not asking, changes no later result. */
    public SeriesReport report() {
        // Each missing loss adds 1 to one total and 0 to the other.
        long recentMissing = Math.round(worst.recent.total() - best.recent.total());
        return new SeriesReport(
                n(),
                knownMean(best.lifetime, missing),
                lower(),
                upper(),
                worst.recent.n(),
                knownMean(best.recent, recentMissing),
                recentLower(),
                recentUpper(),
                worst.lifetime.quadraticVariation(),
                worst.lifetime.predictableVariation(),
                variationUpper(),
                state(),
                spike());
    }

    private double knownMean(Sums sums, long unknown) {
        return family.unit() * (sums.total() / (double) (sums.n() - unknown));
    }

    /**
     * Writes the series' settings and all that it has learned, in at most {@link #MOST_BYTES}. It allocates nothing,
     * and the bytes do not depend on the buffer's byte order.
     */
    public void save(ByteBuffer out) {
        ByteOrder callers = out.order();
        out.order(ByteOrder.BIG_ENDIAN);
        try {
            SeriesHeader.write(settings, out);
            worst.save(out);
            Buffers.putCount(out, missing);
            if (missing > 0) {
                best.save(out);
            }
            if (settings.threshold() != null) {
                out.put((byte) (breached ? 1 : 0));
                spike.save(n(), out);
            }
        } finally {
            out.order(callers);
        }
    }

    /**
     * Continues a saved series exactly, and leaves the buffer just after it. The settings must be those that it had,
     * but for {@code fastAlarm}.
     *
     * <p>Format 1 saved no settings. Its bytes need the byte order that they were written in, and other settings
     * are noticed only where the sums contradict them.
     *
     * @throws IllegalArgumentException if the series had other settings, or a later version saved it in a newer format;
     *     the buffer's position has not moved then
     */
    public static RiskSeries load(SeriesSettings settings, ByteBuffer in) {
        var series = new RiskSeries(settings);
        ByteBuffer bytes = in.duplicate();
        if (SeriesHeader.isNext(in)) {
            series.read(bytes.order(ByteOrder.BIG_ENDIAN));
        } else {
            series.readFormat1(bytes.order(in.order()));
        }
        in.position(bytes.position());
        return series;
    }

    private void read(ByteBuffer in) {
        SeriesHeader.require(settings, in);
        worst.load(in);
        missing = Buffers.count(in);
        if (missing > 0) {
            best = new Ranges(settings, family);
            best.load(in);
        }
        if (settings.threshold() != null) {
            breached = in.get() != 0;
            spike.load(n(), in);
        }
    }

    private void readFormat1(ByteBuffer in) {
        readFormat1(worst, in);
        spike.loadFormat1(in);
        if (n() > 0 && spike.unused() != (settings.threshold() == null)) {
            throw new IllegalArgumentException(
                    "the series was saved " + (spike.unused() ? "without" : "with") + " a threshold");
        }
        breached = in.get() != 0;
        missing = in.getLong();
        if (missing > 0) {
            best = new Ranges(settings, family);
            readFormat1(best, in);
        }
    }

    private void readFormat1(Ranges ranges, ByteBuffer in) {
        if (!ranges.loadFormat1(in)) {
            throw new IllegalArgumentException("the saved sums cannot be those of a series with range "
                    + settings.range() + " and window " + settings.window());
        }
    }
}
