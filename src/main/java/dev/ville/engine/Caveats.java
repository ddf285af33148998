package dev.ville.engine;

import dev.ville.config.LabelSettings;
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
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What may put a monitor's verdicts in doubt besides each series' own holes. */
final class Caveats implements Circumstances {
    /** So many labels without a prediction say nothing about the join. */
    private static final int STRAY_LABELS = 10;

    final Held held = new Held();
    final Balance balance;
    private final Setup setup;
    private final Tally<Count> counts;
    private final Supplier<SeriesSet> series;
    private final Supplier<Habits> habits;
    private final boolean finite;
    private boolean ended;

    /** Null unless it is long. It is not stored, so the first look after a restart may end a doubt. */
    private @Nullable Backlog backlog;

    private boolean hasLooked;

    Caveats(Setup setup, Tally<Count> counts, Supplier<SeriesSet> series, Supplier<Habits> habits, boolean finite) {
        this.setup = setup;
        this.counts = counts;
        this.series = series;
        this.habits = habits;
        this.finite = finite;
        balance = new Balance(() -> series.get().whole().series());
    }

    void storeIn(Sections head) {
        head.with(Section.HELD, held).with(Section.BALANCE, balance);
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
        ended = true;
        series.get().whole().review(null);
    }

    @Override
    public Charges inheritedBy(SeriesName name) {
        return series.get().inheritedBy(name);
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = habits.get().warnings();
        long withoutChampion = habits.get().withoutChampion();
        if (withoutChampion > setup.settings().series().window()) {
            warnings = with(warnings, Reasons.championIsGone(withoutChampion));
        }
        // A file's labels may all come before its predictions.
        long unmatched = finite && !ended ? 0 : counts.count(Count.UNMATCHED);
        if (unmatched > STRAY_LABELS + counts.count(Count.LABELLED)
                && counts.count(Count.UNLABELLED) > 0
                && setup.settings().labelsOrDefaults().defaultLabel() != null) {
            warnings = with(warnings, Reasons.unmatched(unmatched));
        }
        return warnings;
    }

    private static List<String> with(List<String> warnings, String more) {
        return Stream.concat(warnings.stream(), Stream.of(more)).toList();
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
