package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.State;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Gap;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.holes.Lack;
import dev.ville.engine.holes.Lot;
import dev.ville.engine.outlook.Outlook;
import dev.ville.model.Forecast;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Epoch;
import dev.ville.report.PosteriorReport;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A series that says what happens to it: a bound record for each sample, and alerts. A model's series pages nobody. */
public final class WatchedSeries {
    public final SeriesName name;
    public final Incidents incidents;
    final Holes holes = new Holes(this::series);
    private final Judge judge;
    private final Circumstances around;
    private final Supplier<BoundRecord> figures;
    private final SeriesOutput output;
    private final Supplier<MonitorSettings> monitorSettings;
    private RiskSeries series;

    private final Scoring scoring;

    private @Nullable Outlook outlook;
    private @Nullable Instant lastTime;
    private double lastLoss = Double.NaN;
    private long clipped;

    /** Incidents' ids start with {@code incidentPrefix}, which no other series ever has. It takes {@code share} of δ. */
    WatchedSeries(SeriesName name, String incidentPrefix, double share, Rigging rigging) {
        this.name = name;
        output = rigging.output();
        around = rigging.around();
        monitorSettings = rigging.settings();
        figures = () -> rigging.describe().apply(this);
        incidents = new Incidents(incidentPrefix, figures, output);
        series = new RiskSeries(
                share == 1
                        ? monitorSettings.get().series()
                        : monitorSettings.get().series().withShare(share));
        scoring = new Scoring(monitorSettings, this::series);
        judge = new Judge(name, this::series, holes, scoring, around);
        outlook = newOutlook();
    }

    private @Nullable Outlook newOutlook() {
        return wantsOutlook() ? new Outlook(series.settings()) : null;
    }

    private boolean wantsOutlook() {
        return monitorSettings.get().hasOutlook() && name.segment() == null && name.model() == null;
    }

    /** Its recent holes, and the samples that counted out of step with the recent ones. */
    public Lack lack() {
        Charges own = holes.own();
        double counted = (double) Math.max(1, series.recentN());
        return new Lack(
                (double) (own.count() - own.replaced() + around.outOfStep().count()) / counted,
                (double) own.replaced() / counted);
    }

    /** To read it. */
    public RiskSeries series() {
        return series;
    }

    /** Takes a labelled sample with this output's loss, before clipping. Returns whether a breach began. */
    boolean add(double measured, Served served, Sample sample) {
        double value = scoring.loss(measured, served, sample);
        if (Double.isNaN(value)) {
            return false;
        }
        double loss = series.settings().range().capped(value);
        if (loss < value) {
            clipped++;
            scoring.clipped(value - loss);
        }
        series.add(loss, millis(sample.time()));
        return announce(loss, sample.time());
    }

    /** Under AUC, the loss that a positive with this score would have now. */
    public double rank(double score) {
        return scoring.rank(score);
    }

    /** The last sample's. */
    double lastLoss() {
        return lastLoss;
    }

    /** Takes the forecast of a new prediction. */
    void predicted(Forecast forecast, @Nullable Instant time) {
        if (outlook == null) {
            return;
        }
        if (!outlook.predicted(forecast, series.settings().threshold())) {
            incidents.calm(Alert.Kind.OUTLOOK, time, outlook.block());
        } else if (outlook.hasBeenAboveForABlock() || incidents.isFiring(Alert.Kind.OUTLOOK)) {
            incidents.raise(Alert.Kind.OUTLOOK, time);
        }
    }

    void audit(Forecast forecast, Forecast outcome) {
        if (outlook != null) {
            outlook.labelled(forecast, outcome);
        }
    }

    /** Turns the outlook on or off, as the settings now say. */
    void followOutlook(Instant now) {
        if (outlook != null && !wantsOutlook()) {
            incidents.abandon(Alert.Kind.OUTLOOK, now, "the outlook was turned off");
            outlook = null;
        } else if (outlook == null && wantsOutlook()) {
            outlook = new Outlook(series.settings());
        }
    }

    /** The lifetime upper bound, if holes were always as common as they lately are. Infinite if the losses may be wrong. */
    double upperWithHoles(double upper) {
        return judge.mayBeFlattered()
                ? Double.POSITIVE_INFINITY
                : Math.max(upper, judge.charges().added(series, upper));
    }

    /** Takes a sample whose loss will never be known, but is at most {@code most}. If that is 0, it may not belong here. */
    void addMissing(double most, @Nullable Instant time) {
        if (most == 0) {
            series.addZeroOrNothing();
        } else {
            series.addMissing(most, millis(time));
            announce(Double.NaN, time);
        }
    }

    private boolean announce(double loss, @Nullable Instant time) {
        lastTime = time;
        lastLoss = loss;
        output.bound(name, loss, figures);
        boolean breachBegan = pages() && alertOnFigures(time);
        review(time, true);
        return breachBegan;
    }

    Lot addHole(Gap gap, Holes.Ageing ageing, @Nullable Instant time) {
        Lot lot = holes.add(gap, ageing);
        review(time);
        return lot;
    }

    private boolean pages() {
        return name.model() == null;
    }

    private boolean alertOnFigures(@Nullable Instant time) {
        State state = series.state();
        followAssumption(time);
        follow(Alert.Kind.SPIKE, series.spike(), time);
        follow(Alert.Kind.BURN, series.burn(), time);
        boolean breachBegan = follow(Alert.Kind.BREACH, state == State.BREACHED, time);
        if (state == State.CERTIFIED) {
            incidents.calm(Alert.Kind.UNCERTIFIED, time, series.settings().block());
        } else if (state == State.UNCERTIFIED || incidents.isFiring(Alert.Kind.UNCERTIFIED)) {
            incidents.raise(Alert.Kind.UNCERTIFIED, time);
        }
        return breachBegan;
    }

    private boolean follow(Alert.Kind kind, boolean condition, @Nullable Instant time) {
        if (condition) {
            return incidents.raise(kind, time, series.onset(), time(series.onsetTime()));
        }
        incidents.calm(kind, time, 1);
        return false;
    }

    private void followAssumption(@Nullable Instant time) {
        if (judge.breaksAssumption()) {
            incidents.raise(Alert.Kind.ASSUMPTION, time, record -> judge.brokenAssumptions());
        } else {
            incidents.calm(Alert.Kind.ASSUMPTION, time, 1);
        }
    }

    /** Something other than a sample may have changed the verdict. */
    public void review(@Nullable Instant time) {
        Instant when = time == null ? lastTime : time;
        if (pages()) {
            followAssumption(when);
        }
        review(when, false);
    }

    private void review(@Nullable Instant time, boolean afterSample) {
        Verdict verdict = judge.review(time);
        if (!pages()) {
            return;
        }
        if (verdict == Verdict.DOUBTFUL && judge.isWorthAnAlert()) {
            incidents.raise(Alert.Kind.DOUBT, time, record -> judge.reasons(verdict, record));
        } else if (name.isWhole() && around.isBehind()) {
            // A doubt that stands lasts as long as the backlog, whatever the old samples say in between.
            if (verdict == Verdict.CERTIFIED) {
                incidents.raise(Alert.Kind.DOUBT, time, record -> List.of(Reasons.LONG_BACKLOG));
            }
        } else if (incidents.isFiring(Alert.Kind.DOUBT) && (afterSample || !judge.isOnEdge())) {
            incidents.calm(
                    Alert.Kind.DOUBT, time, judge.isOnEdge() ? series.settings().block() : 1);
        }
    }

    /** The monitor was stale or behind until now, so its own verdict is new unless it is a breach. */
    public void recover(Instant now) {
        if (judge.review(now) != Verdict.BREACHED) {
            judge.begin(now);
        }
    }

    /** How many samples ago the trouble probably began. */
    public long sinceOnset() {
        return series.spike() ? series.n() - series.onset().orElseThrow() + 1 : series.recentN();
    }

    /** Resolves the incidents that are about the series' losses. */
    void closeIncidents(Instant now, String why) {
        for (Alert.Kind kind : incidents.firing()) {
            if (kind != Alert.Kind.STALE) {
                incidents.abandon(kind, now, why);
            }
        }
    }

    void restart(SeriesSettings settings, Instant now) {
        series = new RiskSeries(settings);
        holes.clear();
        scoring.restart();
        outlook = newOutlook();
        lastTime = null;
        lastLoss = Double.NaN;
        clipped = 0;
        judge.resume();
        judge.begin(now);
    }

    /** Takes the threshold, the allowance and the kind of alarm from the monitor's settings, and keeps its sums. */
    void continueAs(SeriesSettings next, Instant now) {
        SeriesSettings before = series.settings();
        if (next.threshold() == null && before.threshold() != null) {
            closeIncidents(now, "the threshold was removed");
        }
        series = series.continuedAs(next.toBuilder().delta(before.delta()).build());
        if (pages() && series.n() > 0) {
            alertOnFigures(now);
        }
        review(now);
    }

    public BoundRecord record(
            Epoch epoch,
            @Nullable Double clip,
            List<PosteriorReport> posteriors,
            @Nullable ComparisonReport comparison) {
        MonitorSettings settings = monitorSettings.get();
        return new BoundRecord(
                name,
                epoch,
                lastTime,
                lastLoss,
                settings.loss().name(),
                series.settings().threshold(),
                clip,
                clipped,
                series.missing(),
                series.report(),
                series.variationLower(),
                series.overspend(),
                series.burn(),
                posteriors,
                comparison,
                settings.goal(),
                outlook == null ? null : outlook.report(series.settings().threshold()));
    }

    public SeriesStatus status() {
        BoundRecord record = figures.get();
        SeriesSettings settings = series.settings();
        return new SeriesStatus(
                record,
                settings.delta(),
                settings.window(),
                settings.effectiveAllowance(),
                incidents.firing(),
                judge.judgement(record).withOnset(incidents.onset()));
    }

    private static long millis(@Nullable Instant time) {
        return time == null ? RiskSeries.NO_TIME : time.toEpochMilli();
    }

    static @Nullable Instant time(OptionalLong millis) {
        return millis.isPresent() ? Instant.ofEpochMilli(millis.getAsLong()) : null;
    }

    /** Adds what the series keeps. */
    Sections storeIn(Sections entry) {
        entry.with(
                        Section.LAST_LOSS,
                        Stored.of(out -> out.time(lastTime).number(lastLoss).whole(clipped), in -> {
                            lastTime = in.time();
                            lastLoss = in.number();
                            clipped = in.whole();
                        }))
                .with(Section.SUMS, Stored.embedded(RiskSeries.MOST_BYTES, out -> series.save(out), in -> {
                    series = RiskSeries.load(series.settings(), in);
                    judge.resume();
                }))
                .with(Section.INCIDENTS, incidents)
                .with(Section.HOLES, holes)
                .with(Section.VERDICT, judge)
                .with(Section.OUTLOOK, Stored.current(() -> outlook), () -> outlook != null);
        scoring.storeIn(entry);
        return entry;
    }
}
