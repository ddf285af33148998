package dev.ville.engine;

import dev.ville.bounds.RiskSeries;
import dev.ville.config.LabelSettings;
import dev.ville.engine.fit.InputWatch;
import dev.ville.engine.fit.Suspicion;
import dev.ville.engine.holes.Balance;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Extra;
import dev.ville.engine.holes.Held;
import dev.ville.engine.series.Circumstances;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.Count;
import dev.ville.report.SeriesName;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What may put the verdicts under one loss in doubt, besides each series' own holes. */
final class Caveats implements Circumstances {

    final Held held = new Held();
    final Balance balance;
    final InputWatch watch;
    private final Track track;
    private final Tracks all;
    private final Tally<Count> counts;
    private final boolean finite;

    /** Null unless it is long. It is not stored, so the first look after a restart may end a doubt. */
    private @Nullable Backlog backlog;

    private boolean hasLooked;

    /** {@code counts} are the monitor's. A further metric's watch sees only samples, so it judges only their values. */
    Caveats(Track track, Tracks all, Tally<Count> counts, boolean finite) {
        this.track = track;
        this.all = all;
        this.counts = counts;
        this.finite = finite;
        watch = new InputWatch(track::settings, track.counts, this::couldOverturn, finite);
        balance = new Balance(() -> track.series.whole().series());
    }

    void storeIn(Sections head) {
        head.with(Section.HELD, held).with(Section.BALANCE, balance).with(Section.MATCHING, watch.matching());
    }

    /** Takes note of a sample that must wait for earlier predictions. */
    void hold(Measured measured) {
        held.add(heldLoss(measured));
        track.series.whole().review(measured.sample().time());
    }

    /** It is that sample's turn. */
    void release(Measured measured) {
        double loss = heldLoss(measured);
        // A rank changes while its sample is held.
        held.release(track.isRanking() && !Double.isNaN(loss) ? held.mean() : loss);
    }

    /** What a sample will add to the upper bound's sum; NaN if nothing. */
    private double heldLoss(Measured measured) {
        Score own = measured.own();
        if (!own.asked() || !track.belongs(measured)) {
            return Double.NaN;
        }
        double loss =
                own.hasLoss() ? track.loss(own) : track.settings().limitedLoss().most(own.usableOutput());
        return Double.isFinite(loss) ? loss : Double.NaN;
    }

    /** Takes the backlog if it is long, and else null. Returns whether that may have changed the monitor's status. */
    boolean noteBacklog(@Nullable Backlog next, Instant now) {
        WatchedSeries whole = track.series.whole();
        boolean flipped = (next == null) != (backlog == null);
        boolean changed = flipped || (!hasLooked && whole.incidents.isFiring(Alert.Kind.DOUBT));
        hasLooked = true;
        backlog = next;
        if (flipped && next == null) {
            all.recover(now);
        }
        if (changed) {
            whole.review(now);
        }
        return changed;
    }

    /** Until it has, a sample would end the doubt of a backlog that outlasted a restart. */
    boolean hasLooked() {
        return hasLooked;
    }

    @Nullable
    Backlog backlog() {
        return backlog;
    }

    /** Takes back what {@link #backlog} gave before the monitor slept. */
    void recall(@Nullable Backlog last) {
        backlog = last;
    }

    /** A finite source has ended. */
    void endInput() {
        watch.endInput();
        all.review(null);
    }

    @Override
    public Charges inheritedBy(SeriesName name) {
        return track.series.inheritedBy(name);
    }

    private boolean couldOverturn(double share) {
        RiskSeries whole = track.series.whole().series();
        Double threshold = whole.settings().threshold();
        return all.hasFurther()
                || (threshold != null && whole.recentUpper() + share * Charges.top(whole.settings()) > threshold);
    }

    /** Sentences about input that looks misread. */
    List<String> warnings() {
        return watch.suspicions().stream()
                .map(suspicion -> suspicion.sentence().get())
                .toList();
    }

    @Override
    public boolean mayBeMisread() {
        return watch.hidesErrors() || (!track.isMain() && all.main.caveats.mayBeMisread());
    }

    @Override
    public List<String> misreadings() {
        return Stream.of(all.main.caveats, this)
                .flatMap(each -> each.watch.suspicions().stream())
                .filter(Suspicion::hidesErrors)
                .map(suspicion -> suspicion.sentence().get())
                .distinct()
                .toList();
    }

    @Override
    public long awaitingDefaults() {
        LabelSettings labels = track.settings().labelsOrDefaults();
        return finite || labels.defaultLabel() == null || labels.inPredictionOrder() ? 0 : counts.count(Count.WAITING);
    }

    @Override
    public Extra held() {
        return held.among(counts.count(Count.WAITING));
    }

    @Override
    public Extra outOfStep() {
        return balance.lacking();
    }

    @Override
    public @Nullable String missedMetric(String model) {
        return all.stream()
                .filter(other -> !other.isMain() && other != track && other.series.misses(model))
                .map(Track::key)
                .findFirst()
                .orElse(null);
    }

    @Override
    public boolean isBehind() {
        return backlog != null;
    }
}
