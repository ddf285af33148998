package dev.ville.engine;

import dev.ville.config.Key;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.outlook.Forecaster;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Rigging;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.model.Forecast;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.Ranking;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.Goal;
import dev.ville.report.Hole;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One loss of a monitor, with all its series: the monitor's own, or a further metric's. Tracks share the join, the epoch and
 * the versions, and each has the samples and the holes that a monitor with just its loss would have.
 *
 * <p>Only the main track refuses records. What a further one cannot measure is a hole in its series alone.
 */
final class Track {
    final SeriesSet series;
    final Caveats caveats;
    final Forecaster forecaster = new Forecaster();

    /** For the main track, the monitor's. */
    final Tally<Count> counts;

    private final Tracks all;
    private final String key;
    private MonitorSettings settings;
    private Measurer measurer;

    /** For a further track: why the last sample that it could not measure was of no use. */
    private String refusal = "";

    Track(MonitorSettings settings, String incidentPrefix, Entries entries, Tracks all) {
        this.settings = settings;
        this.all = all;
        key = Objects.toString(settings.furtherName(), "");
        measurer = new Measurer(settings);
        counts = isMain() ? all.counts : new Tally<>(Count.class);
        caveats = new Caveats(this, all, all.counts, all.around.finite());
        series = new SeriesSet(
                SeriesName.of(all.monitor).under(settings.furtherName()),
                incidentPrefix,
                entries,
                new Rigging(this::settings, this::describe, caveats, all.around.output()));
        forecaster.configure(settings);
    }

    /** The metric's name; empty for the main track. */
    String key() {
        return key;
    }

    boolean isMain() {
        return key.isEmpty();
    }

    MonitorSettings settings() {
        return settings;
    }

    Measurer measurer() {
        return measurer;
    }

    /** Never throws. */
    Measured measure(Sample sample, @Nullable String champion) {
        try {
            return measurer.measure(caveats.watch.reconciled(sample), champion);
        } catch (UnusableRecord e) {
            return measurer.remains(sample, e);
        }
    }

    /** The same sample under this track's loss. */
    Measured measure(Measured ofMain) {
        UnusableRecord fault = ofMain.own().fault();
        if (isMain()) {
            return ofMain;
        }
        return fault != null && ofMain.champion() == null
                ? remains(ofMain.sample(), fault)
                : measure(ofMain.sample(), ofMain.champion());
    }

    /** What can be said of a record that the main track refused. A loss that is too large there says nothing of this one. */
    Measured remains(Sample sample, UnusableRecord why) {
        if (isMain() || Double.isNaN(why.loss())) {
            return measurer.remains(sample, why);
        }
        UnusableRecord own = measure(sample, null).own().fault();
        return measurer.remains(sample, own == null ? new UnusableRecord(why.reason(), why.detail()) : own);
    }

    boolean isRanking() {
        return settings.limitedLoss().unlimited() instanceof Ranking;
    }

    /** Whether the sample would have a place in the series. Under AUC only a positive has. */
    boolean belongs(Measured measured) {
        Score own = measured.own();
        String label = measured.sample().label();
        return own.applies()
                && !measured.isOfOthersOnly()
                && !(own.hasLoss()
                        && label != null
                        && settings.limitedLoss().unlimited() instanceof Ranking ranking
                        && !ranking.isPositive(label));
    }

    /** What a sample that has a loss would add to the series now. */
    double loss(Score own) {
        LimitedLoss limited = settings.limitedLoss();
        return limited.unlimited() instanceof Ranking ranking
                ? series.whole().rank(ranking.score(own.output()))
                : limited.capped(own.loss());
    }

    /** Null unless there is an outlook, and something to go by. */
    @Nullable
    Forecast forecast(Sample prediction, @Nullable String champion) {
        if (!settings.hasOutlook()) {
            return null;
        }
        Served output = prediction.models().isEmpty()
                ? prediction.served()
                : measure(prediction, champion).own().usableOutput();
        return forecaster.forecast(settings, output, proxy(prediction));
    }

    /** A proxy is a guess at the monitor's own loss. */
    private @Nullable Double proxy(Sample sample) {
        return isMain() ? sample.marks().proxy() : null;
    }

    /**
     * Takes a sample that has its label or its loss. Returns whether a breach began.
     *
     * @param ofPosterior the loss that stands in for the served model's; else NaN
     */
    boolean add(Measured measured, double ofPosterior) {
        Sample sample = measured.sample();
        Score own = measured.own();
        caveats.watch.counted(sample, own.output(), !measured.isOfOthersOnly() || !all.hasServedSubject());
        addModels(measured, true);
        if (own.asked() && !own.applies()) {
            counts.add(Count.EXCLUDED);
            learn(measured);
        } else if (own.hasLoss()) {
            learn(measured);
            return add(own.loss(), own.output(), sample);
        } else if (!Double.isNaN(ofPosterior)) {
            return add(ofPosterior, Served.NOTHING, sample);
        } else if (measured.isOfOthersOnly()) {
            counts.add(Count.UNASKED);
            series.whole().review(sample.time());
        } else {
            addUnscored(measured);
        }
        return false;
    }

    private void learn(Measured measured) {
        Score own = measured.own();
        if (!settings.hasOutlook() || !own.served()) {
            return;
        }
        Sample sample = measured.sample();
        Forecast outcome = own.applies() ? new Forecast(loss(own), 1) : new Forecast(0, 0);
        Forecast forecast = sample.marks().forecasts().get(key);
        if (forecast != null) {
            series.audit(forecast, outcome, sample);
        }
        forecaster.learn(settings, own.output(), proxy(sample), outcome);
    }

    private boolean add(double loss, Served output, Sample sample) {
        long before = series.whole().series().n();
        boolean breachBegan = series.add(loss, output, sample);
        boolean segmented = series.addToParts(loss, output, sample);
        if (series.whole().series().n() > before) {
            countSample(segmented);
        } else {
            counts.add(Count.EXCLUDED);
        }
        return breachBegan;
    }

    /** A sample that is of use to the trainer, to other models or to other metrics, and has no loss of the served model's. */
    private void addUnscored(Measured measured) {
        counts.add(Count.UNSCORED);
        if (all.awaitsPosterior()) {
            return;
        }
        Score own = measured.own();
        if (!isMain()) {
            refusal = own.fault() == null ? "it has no label" : own.fault().detail();
            Optional.ofNullable(own.fault()).ifPresent(why -> caveats.watch.refused(measured.sample(), why));
        }
        if (settings.labelsOrDefaults().worstCase() && !own.isTooLarge()) {
            addMissing(Served.NOTHING, measured.sample());
        } else {
            var unused = addHole(
                    SeriesSet.kindOf(own, Hole.UNUSABLE, settings),
                    own.loss(),
                    measured.sample(),
                    measured.champion() == null && !measured.sample().models().isEmpty(),
                    Holes.Ageing.FROM_NOW);
        }
    }

    /** Takes a prediction whose loss will never be known. It {@code counts} unless it is for no series' subject. */
    void addWorstCase(Measured measured, boolean counts) {
        addModels(measured, false);
        if (counts) {
            addMissing(measured.own().usableOutput(), measured.sample());
        }
    }

    private void addMissing(Served output, Sample sample) {
        double most = settings.limitedLoss().most(output);
        boolean segmented = series.addMissing(most, sample);
        if (most > 0) {
            countSample(segmented);
        }
    }

    private void addModels(Measured measured, boolean labelled) {
        series.addModels(measured, labelled);
        for (Score score : measured.models().values()) {
            if (score.fault() != null) {
                counts.add(Count.UNUSABLE);
            }
        }
    }

    private void countSample(boolean segmented) {
        counts.add(Count.SAMPLES);
        if (!segmented) {
            counts.add(Count.UNSEGMENTED);
        }
    }

    /** As {@link SeriesSet#addHole}. */
    Carried addHole(Hole kind, double loss, Sample sample, boolean ofAnyModel, Holes.Ageing ageing) {
        // A label that comes late or again brings no retired version back.
        boolean ofLabel =
                kind == Hole.LATE || kind == Hole.CONTRADICTED || kind == Hole.CORRECTED || kind == Hole.REPEAT;
        all.open(sample, ofLabel ? null : sample.knownVersion());
        return series.addHole(kind, loss, sample, ofAnyModel, ageing);
    }

    /** Sentences about input that looks misread, or that this track could not use. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>(caveats.warnings());
        Goal goal = settings.goal();
        if (!refusal.isEmpty() && goal != null && series.holes(Hole.UNUSABLE) > 0) {
            warnings.add(Reasons.unmeasured(goal, series.holes(Hole.UNUSABLE), refusal));
        }
        if (forecaster.hadUnusableProxy()) {
            warnings.add(Reasons.unusableProxy(settings.series().range().max()));
        }
        return warnings;
    }

    /** Takes settings under which the sums hold. */
    void continueAs(MonitorSettings next, Instant now) {
        MonitorSettings before = settings;
        if (before.changes(Key.Change.NEW_SEGMENTS, next)) {
            series.dropSegments(now, "segment-by changed");
        }
        adopt(next);
        if (before.hasOutlook() != next.hasOutlook()) {
            series.followOutlook(now);
        }
        if (!before.series().equals(next.series())) {
            series.continueAs(next.series(), now);
        }
    }

    /** Starts all series anew, once they have {@linkplain SeriesSet#end ended}. */
    void restart(MonitorSettings next, Instant now) {
        forecaster.clear();
        adopt(next);
        refusal = "";
        caveats.watch.startEpoch();
        caveats.balance.clear();
        series.restart(now);
    }

    private void adopt(MonitorSettings next) {
        settings = next;
        measurer = new Measurer(next);
        forecaster.configure(next);
    }

    private BoundRecord describe(WatchedSeries one) {
        Epoch epoch = all.setup.epoch();
        LimitedLoss loss = settings.limitedLoss();
        // A posterior's loss can pass a max-loss that the served model keeps to, and is then clipped there.
        Double clip = loss.clip() == null && epoch.subject() == Epoch.Subject.POSTERIOR
                ? loss.settings().maxLoss()
                : loss.clip();
        return one.record(
                epoch,
                clip,
                one.name.isWhole() ? all.posteriors.get() : List.of(),
                one.name.isOfAllSamples() ? series.comparison() : null);
    }

    /** Adds its sections, with {@code between} where format 1 had the training jobs. */
    Sections storeIn(Sections entry, Consumer<Sections> between) {
        series.storeIn(entry);
        between.accept(entry.with(Section.HABITS, Stored.current(caveats.watch::habits)));
        caveats.storeIn(entry);
        return entry.with(Section.CELLS, forecaster, () -> settings.hasOutlook())
                .with(
                        Section.REFUSAL,
                        Stored.of(out -> out.text(refusal), in -> refusal = in.text()),
                        () -> !refusal.isEmpty());
    }
}
