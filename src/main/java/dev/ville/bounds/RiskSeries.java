package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of losses with its intervals, its state and its alarms, in constant time and memory per sample.
 *
 * <p>The lifetime interval, the recent interval, the [M] + ⟨M⟩ bound and the alarms (spike, burn and overspend
 * together) are each ever wrong with probability at most δ, however often they are read. Never intersect an interval
 * with earlier ones: the risk moves.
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

    /** Stands for the time of a sample that has none. */
    public static final long NO_TIME = Long.MIN_VALUE;

    private final SeriesSettings settings;
    private final Family family;
    private final SpikeAlarm spike;

    /** Where a loss is missing, the most that it can be fills in here: for upper bounds, and for clearing. */
    private final Ranges worst;

    /** Here 0 fills in: for lower bounds, and for raising. Until a loss is unknown, this is the same object. */
    private Ranges best;

    /** The time of each recent block's first sample. */
    private final Times blockStarts = new Times(RecentRange.BLOCKS);

    private long missing;
    private boolean breached;

    private long recentUpperAt = -1;
    private double recentUpper;

    public RiskSeries(SeriesSettings settings) {
        this.settings = settings;
        family = new Family(settings.range(), settings.threshold());
        spike = new SpikeAlarm(settings.delta(), settings.effectiveAllowance() / thresholdOrNaN());
        worst = new Ranges(settings, family);
        best = worst;
    }

    /**
     * Takes the next loss.
     *
     * @throws IllegalArgumentException if the range does not admit it; nothing has changed then
     */
    public void add(double loss) {
        add(loss, NO_TIME);
    }

    /**
     * Takes the next loss with its time, which only {@link #onsetTime} and {@link #recentFrom} use.
     *
     * @param time in milliseconds since 1970, in any order, or {@link #NO_TIME}
     * @throws IllegalArgumentException if the range does not admit the loss; nothing has changed then
     */
    public void add(double loss, long time) {
        addWorst(loss, time);
        if (split()) {
            best.add(loss);
        }
        watch(loss, time);
    }

    /**
     * Takes a sample whose loss will never be known. The bounds then hold whatever it was, and why ever it is missing.
     *
     * @throws IllegalStateException if the loss is unbounded
     */
    public void addMissing() {
        addMissing(settings.range().max(), NO_TIME);
    }

    /**
     * Takes a sample of whose loss nothing will be known but that it is at most {@code most}. That fills in for upper
     * bounds and for clearing, and 0 for lower bounds and for raising.
     *
     * @param time as for {@link #add(double, long)}
     * @throws IllegalStateException if the loss is unbounded
     * @throws IllegalArgumentException if the range does not admit {@code most}; nothing has changed then
     */
    public void addMissing(double most, long time) {
        if (!family.bounded()) {
            throw new IllegalStateException("an unbounded loss has no worst case");
        }
        Ranges lower = split() ? best : worst.copy();
        addWorst(most, time);
        best = lower;
        best.addMissing();
        missing++;
        watch(0, time);
    }

    /**
     * Takes a sample that either has loss 0 or does not belong to the series, such as an unlabelled positive prediction
     * under miss rate. Lower bounds and the alarms take a 0. Upper bounds, the counts and the means leave it out. So
     * both bounds hold, whichever it was.
     */
    public void addZeroOrNothing() {
        if (!split()) {
            best = worst.copy();
        }
        best.addExtraZero();
        if (settings.threshold() != null) {
            spike.watch(best.lifetime.n(), n(), 0, NO_TIME);
        }
    }

    private boolean split() {
        return best != worst;
    }

    private void addWorst(double loss, long time) {
        boolean startsBlock = worst.recent.blockEnded();
        int slot = worst.recent.fillingSlot();
        worst.add(loss);
        if (startsBlock) {
            blockStarts.set(slot, time);
        }
    }

    private void watch(double leastLoss, long time) {
        Double threshold = settings.threshold();
        if (threshold == null) {
            return;
        }
        int block = settings.block();
        spike.watch(best.lifetime.n(), n(), leastLoss / threshold, time);
        if (spike.standing()
                && worst.recent.blockEnded()
                && n() - block >= spike.raisedAt()
                && family.unit() * (worst.recent.lastBlockTotal() / block) <= threshold) {
            spike.clear(n());
        }
        judge(threshold);
    }

    private void judge(double threshold) {
        if (family.mean(worst.recent) <= threshold) {
            breached = false;
        } else if (!breached && n() >= settings.block()) {
            breached = recentLower() > threshold;
        }
    }

    private double thresholdOrNaN() {
        Double threshold = settings.threshold();
        return threshold == null ? Double.NaN : threshold;
    }

    /**
     * A series that goes on from this one's sums under other settings. This one does not change.
     *
     * <p>Under a new threshold the alarms gather their evidence afresh. A spike or burn that stands does so until it
     * clears under the new threshold, or there is none. A breach is judged at once, and one that stands needs new proof
     * only if the threshold rose. A new allowance keeps the evidence, and is judged from the next sample.
     *
     * @throws IllegalArgumentException unless {@link SeriesSettings#canContinueAs} allows it
     */
    public RiskSeries continuedAs(SeriesSettings next) {
        if (!settings.canContinueAs(next)) {
            throw new IllegalArgumentException("a series with " + settings + " cannot continue as one with " + next);
        }
        var bytes = ByteBuffer.allocate(MOST_BYTES);
        saveSums(bytes);
        spike.save(n(), bytes);
        var series = new RiskSeries(next);
        series.readSums(bytes.flip());
        Double threshold = next.threshold();
        if (threshold != null) {
            series.spike.load(n(), bytes);
            if (!Objects.equals(threshold, settings.threshold())) {
                series.spike.restartBets(n());
            }
            series.breached = breached && threshold <= thresholdOrNaN();
            series.judge(threshold);
        }
        return series;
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

    /** The mean of the losses that are known; NaN if none is. */
    public double mean() {
        return family.unit() * (best.lifetime.total() / (double) (n() - missing));
    }

    /** The upper bound on the lifetime risk: NaN at n = 0, and infinite where none exists. */
    public double upper() {
        return family.upper(worst.lifetime, settings.delta());
    }

    /** The lower bound on the lifetime risk: NaN at n = 0. */
    public double lower() {
        return n() == 0 ? Double.NaN : family.lower(best.lifetime, settings.delta());
    }

    /** The [M] + ⟨M⟩ bound on the lifetime risk. */
    public double variationUpper() {
        return family.variationUpper(worst.lifetime, settings.delta());
    }

    /**
     * The lower side of the [M] + ⟨M⟩ bound: NaN at n = 0, and 0 where nothing is proven. For an unbounded loss it
     * rests on the rms-limit, so it is 0 without one, and while the lifetime root mean square is above it.
     */
    public double variationLower() {
        return n() == 0 ? Double.NaN : family.variationLower(best.lifetime, settings.delta());
    }

    /** How many samples the recent range has. */
    public long recentN() {
        return worst.recent.n();
    }

    /** The mean of the recent losses that are known; NaN if none is. */
    public double recentMean() {
        return family.unit() * (best.recent.total() / (double) best.recent.known());
    }

    /** The time of the recent range's first sample, if it was given one. */
    public OptionalLong recentFrom() {
        return Times.optional(blockStarts.get(worst.recent.firstSlot()));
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
        return n() == 0 ? Double.NaN : family.lower(best.recent, recentDelta());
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

    /** The time of the {@link #onset}'s sample, if it was given one. */
    public OptionalLong onsetTime() {
        return Times.optional(spike.onsetTime());
    }

    /** Whether the {@link #overspend} has reached the allowance while this spike has stood. It ends with the spike. */
    public boolean burn() {
        return spike.burning();
    }

    /**
     * A lower bound on the most by which the expected losses of a stretch that ends now, summed, exceed the threshold
     * times its length. Under zero-one loss it counts errors beyond those that the threshold allows. It is 0 while no
     * spike stands, and NaN without a threshold.
     */
    public double overspend() {
        return thresholdOrNaN() * spike.overspend();
    }

    /** Whether the lifetime or the recent root mean square is above the declared limit. */
    public boolean exceedsRmsLimit() {
        return family.exceedsLimit(worst.lifetime) || family.exceedsLimit(worst.recent);
    }

    /** Works out every bound. Asking, or not asking, changes no later result. */
    public SeriesReport report() {
        return new SeriesReport(
                n(),
                mean(),
                lower(),
                upper(),
                recentN(),
                recentMean(),
                recentLower(),
                recentUpper(),
                worst.lifetime.quadraticVariation(),
                worst.lifetime.predictableVariation(),
                variationUpper(),
                state(),
                spike());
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
            saveSums(out);
            if (settings.threshold() != null) {
                out.put((byte) (breached ? 1 : 0));
                spike.save(n(), out);
            }
        } finally {
            out.order(callers);
        }
    }

    /** The count is 0 while one set of sums serves both sides. */
    private void saveSums(ByteBuffer out) {
        worst.save(out);
        blockStarts.save(out);
        Buffers.putCount(out, split() ? missing + 1 : 0);
        if (split()) {
            best.save(out);
        }
    }

    private void readSums(ByteBuffer in) {
        worst.load(in);
        blockStarts.load(in);
        long count = Buffers.count(in);
        if (count > 0) {
            missing = count - 1;
            best = new Ranges(settings, family);
            best.load(n(), in);
        }
    }

    /**
     * Continues a saved series exactly, and leaves the buffer just after it. The settings must be those that it had,
     * but for {@code fastAlarm} and {@code allowance}.
     *
     * <p>Format 1 saved no settings. Its bytes need the byte order that they were written in, and other settings
     * are noticed only where the sums contradict them. It saved no times either, and a spike that stood
     * starts with no overspend.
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
        readSums(in);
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
            best.recent.countMissingAgainst(worst.recent);
        }
    }

    private void readFormat1(Ranges ranges, ByteBuffer in) {
        if (!ranges.loadFormat1(in)) {
            throw new IllegalArgumentException("the saved sums cannot be those of a series with range "
                    + settings.range() + " and window " + settings.window());
        }
    }
}
