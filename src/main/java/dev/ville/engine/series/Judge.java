package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.State;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Extra;
import dev.ville.engine.holes.Holes;
import dev.ville.report.BoundRecord;
import dev.ville.report.Hole;
import dev.ville.report.Judgement;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives one series its verdict by its own figures, and remembers since when. */
final class Judge implements Stored {
    private final SeriesName name;
    private final Supplier<RiskSeries> series;
    private final Holes holes;
    private final Scoring scoring;
    private final Circumstances around;

    /** Null until the first review. */
    private @Nullable Verdict last;

    private @Nullable Instant since;
    private @Nullable Long sinceN;

    Judge(SeriesName name, Supplier<RiskSeries> series, Holes holes, Scoring scoring, Circumstances around) {
        this.scoring = scoring;
        this.name = name;
        this.series = series;
        this.holes = holes;
        this.around = around;
    }

    /** Returns the verdict, and notes if it has changed. */
    Verdict review(@Nullable Instant time) {
        Verdict verdict = verdict();
        if (verdict != last) {
            last = verdict;
            begin(time);
        }
        return verdict;
    }

    /** Takes up the series' state as the verdict, with no time at which it began. */
    void resume() {
        last = Verdict.of(series.get().state());
    }

    /** The verdict begins anew, as after an outage. */
    void begin(@Nullable Instant time) {
        since = time;
        sinceN = series.get().n();
    }

    private Verdict verdict() {
        State state = series.get().state();
        return Verdict.of(state, series.get().burn(), state == State.CERTIFIED && isInDoubt());
    }

    private boolean isInDoubt() {
        Charges charges = charges();
        return holesMatter(charges)
                || breaksAssumption(charges)
                || isInDoubtWithItsMonitor()
                || scoring.misgiving() != null;
    }

    private boolean isInDoubtWithItsMonitor() {
        return matters(around.held()) || matters(around.outOfStep()) || around.mayBeMisread();
    }

    /** Whether the losses themselves may be too low. */
    boolean mayBeFlattered() {
        return around.mayBeMisread() || scoring.misgiving() != null;
    }

    /**
     * Whether a doubt is worth an alert. One that a segment shares with its monitor is the monitor's to raise. In the first
     * window the bound has only just come down to the threshold, where any stray record tips it.
     */
    boolean isWorthAnAlert() {
        RiskSeries now = series.get();
        Charges own = holes.own();
        boolean warm = now.n() >= now.settings().window();
        boolean byHoles = holesMatter(own) && (warm || isAbove(own.added(now, now.recentMean())));
        return byHoles
                || breaksAssumption(own)
                || (warm && scoring.misgiving() != null)
                || (name.isOfAllSamples() && isInDoubtWithItsMonitor());
    }

    /** Whether a doubt could come and go with single samples. */
    boolean isOnEdge() {
        return holes.own().count() > 0
                || around.held().count() > 0
                || around.outOfStep().count() > 0;
    }

    boolean breaksAssumption() {
        return breaksAssumption(holes.own());
    }

    private boolean breaksAssumption(Charges charges) {
        return series.get().exceedsRmsLimit() || charges.has(Hole.ABOVE_MAX_LOSS);
    }

    Charges charges() {
        return name.isOfAllSamples() ? holes.own() : holes.own().plus(around.inheritedBy(name));
    }

    private boolean holesMatter(Charges charges) {
        return charges.count() > 0
                && isAbove(charges.added(series.get(), series.get().recentUpper()));
    }

    /** They are counted for the monitor, and may be any segment's or model's. */
    private boolean matters(Extra extra) {
        return extra.count() > 0 && isAbove(extra.added(series.get()));
    }

    private boolean isAbove(double risk) {
        Double threshold = series.get().settings().threshold();
        return threshold != null && risk > threshold;
    }

    Judgement judgement(BoundRecord record) {
        Verdict verdict = verdict();
        // A part's verdict can change with its monitor's holes, between its own samples.
        boolean noted = verdict == last;
        return new Judgement(
                verdict,
                reasons(verdict, record),
                charges().count(),
                noted ? since : null,
                noted ? sinceN : null,
                WatchedSeries.time(series.get().recentFrom()));
    }

    List<String> reasons(Verdict verdict, BoundRecord record) {
        List<String> reasons = new ArrayList<>();
        Charges charges = charges();
        if (verdict == Verdict.DOUBTFUL) {
            reasons.addAll(doubts(record, charges));
            reasons.add(Reasons.ofTheRest(record));
            return reasons;
        }
        boolean byWindow = record.series().state() == State.BREACHED;
        if (byWindow || !record.burn()) {
            reasons.add(Wording.state(record));
        }
        if (record.burn()) {
            reasons.add(Reasons.burn(record));
        }
        if (record.burn() && !byWindow) {
            reasons.add(Reasons.besideBurn(record));
        }
        if (verdict == Verdict.BREACHED && around.awaitingDefaults() > 0) {
            reasons.add(Reasons.defaultsToCome(around.awaitingDefaults()));
        }
        if (verdict == Verdict.BREACHED && Reasons.SORTED_SCORES.equals(scoring.misgiving())) {
            reasons.add(Reasons.SORTED_SCORES);
        }
        if (charges.count() > 0) {
            reasons.add(
                    verdict == Verdict.CERTIFIED
                            ? Reasons.holesDoNotMatter(charges.counts())
                            : Reasons.holes(charges.counts()));
        }
        return reasons;
    }

    private List<String> doubts(BoundRecord record, Charges charges) {
        RiskSeries now = series.get();
        List<String> doubts = new ArrayList<>();
        if (holesMatter(charges)) {
            doubts.add(Reasons.holesMatter(record, charges.counts(), charges.added(now, now.recentUpper())));
        }
        doubts.addAll(brokenAssumptions(charges));
        if (matters(around.held())) {
            doubts.add(Reasons.held(record, around.held().count(), around.held().added(now)));
        }
        if (matters(around.outOfStep())) {
            doubts.add(Reasons.outOfStep(
                    record, around.outOfStep().count(), around.outOfStep().added(now)));
        }
        doubts.addAll(around.misreadings());
        Optional.ofNullable(scoring.misgiving()).ifPresent(doubts::add);
        return doubts;
    }

    List<String> brokenAssumptions() {
        return brokenAssumptions(holes.own());
    }

    private List<String> brokenAssumptions(Charges charges) {
        if (charges.has(Hole.ABOVE_MAX_LOSS)) {
            return List.of(Reasons.ABOVE_MAX_LOSS);
        }
        return series.get().exceedsRmsLimit() ? List.of(Reasons.ABOVE_RMS_LIMIT) : List.of();
    }

    @Override
    public void save(StateWriter out) {
        out.text(last == null ? null : last.name()).time(since).whole(sinceN == null ? -1 : sinceN);
    }

    @Override
    public void load(StateReader in) {
        String verdict = in.optionalText();
        last = verdict == null ? null : Verdict.valueOf(verdict);
        since = in.time();
        long n = in.whole();
        sinceN = n < 0 ? null : n;
    }
}
