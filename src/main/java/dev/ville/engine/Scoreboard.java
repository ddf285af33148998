package dev.ville.engine;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Key;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Models;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Training;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.Hole;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives measured samples to a monitor's series and its posteriors, and starts their epochs. */
final class Scoreboard {

    final SeriesSet series;
    final Caveats caveats;

    private final Setup setup;
    private final Tally<Count> counts;
    private final Training training;

    Scoreboard(String monitor, Setup setup, Entries entries, Surroundings around, Tally<Count> counts) {
        this.setup = setup;
        this.counts = counts;
        caveats = new Caveats(setup, counts, this::series, around.finite());
        series = new SeriesSet(monitor, setup::settings, entries, this::describe, caveats, around.output());
        training = new Training(monitor, around.posteriors(), around.output());
    }

    private SeriesSet series() {
        return series;
    }

    void storeIn(Sections head) {
        series.storeIn(head);
        head.with(
                        Section.HABITS,
                        Stored.of(
                                out -> caveats.watch.habits().save(out),
                                in -> caveats.watch.habits().load(in)))
                .with(Section.JOBS, training);
        caveats.storeIn(head);
    }

    /** Throws if the sample is unlike the epoch's others in a way that would make it mean something else. */
    void requireFit(Sample sample) {
        caveats.watch.habits().check(sample);
    }

    /** Takes a sample that has its label or its loss. */
    void add(Measured measured, Instant now) {
        Sample sample = measured.sample();
        Score own = measured.own();
        adopt(own.hasLoss(), now);
        caveats.watch.counted(sample, own.output(), !measured.isOfOthersOnly() || !hasServedSubject());
        double ofPosterior = train(sample);
        addModels(measured, true);
        if (own.asked() && !own.applies()) {
            counts.add(Count.EXCLUDED);
        } else if (own.hasLoss()) {
            add(own.loss(), sample);
        } else if (!hasServedSubject() && !Double.isNaN(ofPosterior)) {
            setSubject(Epoch.Subject.POSTERIOR);
            add(ofPosterior, sample);
        } else if (measured.isOfOthersOnly()) {
            counts.add(Count.UNASKED);
            series.whole().review(sample.time());
        } else {
            addUnscored(measured);
        }
        watchPosteriors(sample);
    }

    /** A sample that is of use to the trainer or to other models, and has no loss of the served model's. */
    private void addUnscored(Measured measured) {
        counts.add(Count.UNSCORED);
        MonitorSettings settings = setup.settings();
        if (settings.trainer() != null && !hasServedSubject()) {
            return;
        }
        Score own = measured.own();
        if (settings.labelsOrDefaults().worstCase() && !own.isTooLarge()) {
            addMissing(Served.NOTHING, measured.sample());
        } else {
            var unused = series.addHole(
                    SeriesSet.kindOf(own, Hole.UNUSABLE, settings),
                    own.loss(),
                    measured.sample(),
                    false,
                    Holes.Ageing.FROM_NOW);
        }
    }

    /** Takes a labelled sample that belongs to no series of this epoch. The posteriors outlive epochs. */
    void addForTraining(Sample sample) {
        double unused = train(sample);
        watchPosteriors(sample);
    }

    private double train(Sample sample) {
        return sample.label() == null ? Double.NaN : training.take(sample.features(), sample.label(), setup.settings());
    }

    /** Takes a prediction whose loss will never be known. */
    void addWorstCase(Measured measured, Instant now) {
        Score own = measured.own();
        boolean served = own.served() || setup.settings().trainer() == null || hasServedSubject();
        adopt(served && !measured.isOfOthersOnly(), now);
        addModels(measured, false);
        if (served ? own.applies() && !measured.isOfOthersOnly() : setup.epoch().subject() == Epoch.Subject.POSTERIOR) {
            addMissing(own.usableOutput(), measured.sample());
        }
    }

    private void addMissing(Served output, Sample sample) {
        double most = setup.settings().limitedLoss().most(output);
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

    private void adopt(boolean served, Instant now) {
        if (served && setup.epoch().subject() == Epoch.Subject.POSTERIOR) {
            startEpoch("samples began to carry the served model's predictions", setup.settings(), now);
        }
        if (served) {
            setSubject(Epoch.Subject.SERVED);
        }
    }

    private void setSubject(Epoch.Subject subject) {
        if (setup.epoch().subject() != subject) {
            setup.set(setup.settings(), setup.epoch().about(subject));
        }
    }

    private void add(double value, Sample sample) {
        if (series.add(value, sample)) {
            training.issueJobForBreach(setup.settings(), series.whole().sinceOnset());
        }
        countSample(series.addToSegment(value, sample));
    }

    private void countSample(boolean segmented) {
        counts.add(Count.SAMPLES);
        if (!segmented) {
            counts.add(Count.UNSEGMENTED);
        }
    }

    private void watchPosteriors(Sample sample) {
        SeriesSettings settings = setup.settings().series();
        double threshold = Objects.requireNonNullElse(settings.threshold(), Double.NaN);
        double certificate = training.newestCertificate();
        if (certificate > threshold) {
            series.whole().incidents.raise(Alert.Kind.CERTIFICATE, sample.time());
        } else if (certificate <= threshold) {
            series.whole().incidents.calm(Alert.Kind.CERTIFICATE, sample.time(), settings.block());
        }
        training.issueJobIfDue(setup.settings());
    }

    void activate(Candidate candidate) {
        training.activate(candidate, setup.settings());
    }

    /** Does what the table of keys says of each that has changed. Returns whether that started an epoch. */
    boolean configure(MonitorSettings next, Instant now) {
        MonitorSettings settings = setup.settings();
        if (next.trainer() == null || settings.changes(Key.Change.NEW_POSTERIORS, next)) {
            series.whole().incidents.abandon(Alert.Kind.CERTIFICATE, now, "the posteriors were withdrawn");
            training.withdraw();
        }
        Optional<String> reason = settings.reasonForEpoch(next);
        if (reason.isPresent()) {
            startEpoch(reason.get(), next, now);
            return true;
        }
        if (settings.changes(Key.Change.NEW_SEGMENTS, next)) {
            series.dropSegments(now, "segment-by changed");
        }
        setup.set(next, setup.epoch());
        if (!settings.series().equals(next.series())) {
            series.continueAs(next.series(), now);
        }
        return false;
    }

    /** Starts all series anew. The posteriors, whose claims do not depend on them, go on. */
    void startEpoch(String reason, MonitorSettings next, Instant now) {
        Epoch epoch = setup.epoch().next(reason);
        series.end(now, "epoch " + epoch.number() + " began: " + reason);
        setup.set(next, epoch);
        caveats.watch.startEpoch();
        caveats.balance.clear();
        series.restart(now);
    }

    private BoundRecord describe(WatchedSeries one) {
        Epoch epoch = setup.epoch();
        LimitedLoss loss = setup.settings().limitedLoss();
        LossSettings named = loss.settings();
        // A posterior's loss can pass a max-loss that the served model keeps to, and is then clipped there.
        Double clip = loss.clip() == null && epoch.subject() == Epoch.Subject.POSTERIOR ? named.maxLoss() : loss.clip();
        return one.name.isWhole()
                ? one.record(epoch, named.name(), clip, training.reports(), series.comparison())
                : one.record(epoch, named.name(), clip, List.of(), null);
    }

    boolean hasServedSubject() {
        return setup.epoch().subject() == Epoch.Subject.SERVED;
    }

    /** The champion of a sample; null if that is for the sample to say. */
    @Nullable
    String champion(Sample sample) {
        String fixed = series.champion() == null ? setup.settings().champion() : series.champion();
        // Where samples have had an output of their own, one that holds a single model's is a canary's.
        return fixed == null && hasServedSubject() && sample.models().size() == 1 ? Models.CHAMPION : fixed;
    }
}
