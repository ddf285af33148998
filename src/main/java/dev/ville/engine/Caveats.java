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
import dev.ville.engine.series.SeriesSet;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.model.LimitedLoss;
import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.Count;
import dev.ville.report.SeriesName;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What may put a monitor's verdicts in doubt besides each series' own holes. */
final class Caveats implements Circumstances {

    final Held held = new Held();
    final Balance balance;
    final InputWatch watch;
    private final Setup setup;
    private final Tally<Count> counts;
    private final Supplier<SeriesSet> series;

    private final boolean finite;

    /** Null unless it is long. It is not stored, so the first look after a restart may end a doubt. */
    private @Nullable Backlog backlog;

    private boolean hasLooked;

    Caveats(Setup setup, Tally<Count> counts, Supplier<SeriesSet> series, boolean finite) {
        this.setup = setup;
        this.counts = counts;
        this.series = series;
        watch = new InputWatch(setup::settings, counts, this::couldOverturn, finite);
        this.finite = finite;
        balance = new Balance(() -> series.get().whole().series());
    }

    void storeIn(Sections head) {
        head.with(Section.HELD, held).with(Section.BALANCE, balance).with(Section.MATCHING, watch.matching());
    }

    /** Takes note of a sample that must wait for earlier predictions. */
    void hold(Measured measured) {
        held.add(heldLoss(measured.own()));
        series.get().whole().review(measured.sample().time());
    }

    /** It is that sample's turn. */
    void release(Measured measured) {
        held.release(heldLoss(measured.own()));
    }

    /** What a sample will add to the upper bound's sum; NaN if nothing. */
    private double heldLoss(Score own) {
        if (!own.asked() || !own.applies()) {
            return Double.NaN;
        }
        LimitedLoss limited = setup.settings().limitedLoss();
        double loss = own.hasLoss() ? own.loss() : limited.most(own.usableOutput());
        return Double.isFinite(loss) ? limited.capped(loss) : Double.NaN;
    }

    /** Takes the backlog if it is long, and else null. Returns whether that may have changed the monitor's status. */
    boolean noteBacklog(@Nullable Backlog next, Instant now) {
        WatchedSeries whole = series.get().whole();
        boolean flipped = (next == null) != (backlog == null);
        boolean changed = flipped || (!hasLooked && whole.incidents.isFiring(Alert.Kind.DOUBT));
        hasLooked = true;
        backlog = next;
        if (flipped && next == null) {
            whole.recover(now);
        }
        if (changed) {
            whole.review(now);
        }
        return changed;
    }

    @Nullable
    Backlog backlog() {
        return backlog;
    }

    /** A finite source has ended. */
    void endInput() {
        watch.endInput();
        series.get().whole().review(null);
    }

    @Override
    public Charges inheritedBy(SeriesName name) {
        return series.get().inheritedBy(name);
    }

    private boolean couldOverturn(double share) {
        RiskSeries whole = series.get().whole().series();
        Double threshold = whole.settings().threshold();
        return threshold != null && whole.recentUpper() + share * Charges.top(whole.settings()) > threshold;
    }

    /** Sentences about input that looks misread. */
    List<String> warnings() {
        return watch.suspicions().stream()
                .map(suspicion -> suspicion.sentence().get())
                .toList();
    }

    @Override
    public boolean mayBeMisread() {
        return watch.hidesErrors();
    }

    @Override
    public List<String> misreadings() {
        return watch.suspicions().stream()
                .filter(Suspicion::hidesErrors)
                .map(suspicion -> suspicion.sentence().get())
                .toList();
    }

    @Override
    public long awaitingDefaults() {
        LabelSettings labels = setup.settings().labelsOrDefaults();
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
    public boolean isBehind() {
        return backlog != null;
    }
}
