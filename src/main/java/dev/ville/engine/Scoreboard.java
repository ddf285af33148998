package dev.ville.engine;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Models;
import dev.ville.engine.series.Segments;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Training;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Loss;
import dev.ville.model.LossSettings;
import dev.ville.model.Sample;
import dev.ville.model.SegmentNames;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.SeriesName;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives measured samples to a monitor's own series, its segments, its models and its posteriors, and starts their epochs. */
final class Scoreboard {
    private final String monitor;
    private final Setup setup;
    private final Entries entries;
    private final Output output;
    private final Tally<Count> counts;
    private final WatchedSeries whole;
    private final Segments segments;
    private final Training training;

    /** These two are the epoch's. */
    private Models models;

    private Habits habits = new Habits();

    Scoreboard(String monitor, Setup setup, Entries entries, Surroundings around, Tally<Count> counts) {
        this.monitor = monitor;
        this.setup = setup;
        this.entries = entries;
        this.output = around.output();
        this.counts = counts;
        MonitorSettings settings = setup.settings();

        whole = new WatchedSeries(SeriesName.of(monitor), monitor, settings.series(), this::describe, output);
        segments = new Segments(monitor, entries, this::startPart);
        models = new Models(monitor, settings, entries, this::startPart);
        training = new Training(monitor, around.posteriors(), output);
    }

    void storeIn(Sections head) {
        head.with(Section.OWN_SERIES, whole.storeIn(new Sections()))
                .with(Section.SEGMENTS, segments)
                .with(Section.MODELS, Stored.of(out -> models.save(out), in -> models.load(in)))
                .with(Section.HABITS, Stored.of(out -> habits.save(out), in -> habits.load(in)))
                .with(Section.JOBS, training);
    }

    private WatchedSeries startPart(SeriesName name, long serial, double share) {
        return new WatchedSeries(
                name,
                monitor + ":segment-" + serial,
                setup.settings().series().withShare(share),
                this::describe,
                output);
    }

    /** Throws if the sample is unlike the epoch's others in a way that would make it mean something else. */
    void requireFit(Sample sample) {
        habits.check(sample);
    }

    /** Takes a sample that has its label or its loss. */
    void add(Measured measured, Instant now) {
        Sample sample = measured.sample();
        boolean hasLoss = !Double.isNaN(measured.loss());
        adopt(hasLoss, now);
        habits.noteFeatures(sample);
        String prediction = measured.output().prediction();
        if (setup.settings().limitedLoss().unlimited().input() == Loss.Input.CLASS
                && prediction != null
                && sample.label() != null) {
            habits.noteClasses(prediction, sample.label());
        }
        double ofPosterior = sample.label() == null
                ? Double.NaN
                : training.take(sample.features(), sample.label(), setup.settings());
        addModels(measured, each -> each);
        if (hasLoss && !measured.applies()) {
            counts.add(Count.EXCLUDED);
        } else if (hasLoss) {
            add(measured.loss(), sample);
        } else if (!hasServedSubject() && !Double.isNaN(ofPosterior)) {
            setSubject(Epoch.Subject.POSTERIOR);
            add(ofPosterior, sample);
        } else {
            counts.add(Count.UNSCORED);
        }
        watchCertificate(sample.time());
        training.issueJobIfDue(setup.settings());
    }

    /** Takes a prediction whose loss will never be known. */
    void addWorstCase(Measured measured, Instant now) {
        boolean served = measured.served() || setup.settings().trainer() == null;
        adopt(served, now);
        addModels(measured, unknown -> WatchedSeries.MISSING);
        if (served ? measured.applies() : setup.epoch().subject() == Epoch.Subject.POSTERIOR) {
            add(WatchedSeries.MISSING, measured.sample());
        }
    }

    private void addModels(Measured measured, DoubleUnaryOperator counted) {
        if (measured.champion() != null) {
            Map<String, Double> losses = new LinkedHashMap<>(measured.models());
            losses.replaceAll((model, value) -> counted.applyAsDouble(value));
            losses.values().removeIf(value -> value.isNaN());
            models.add(measured.champion(), losses, measured.sample().time());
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
        MonitorSettings settings = setup.settings();
        counts.add(Count.SAMPLES);
        if (whole.add(value, sample.time())) {
            training.issueJobForBreach(settings, whole.sinceOnset());
        }
        List<String> fields = settings.get(Keys.SEGMENT_BY);
        if (fields.isEmpty()) {
            return;
        }
        // A prediction that waited was read under the fields of its time, and its values of today's are not known.
        String segment = sample.segment();
        if (segment == null
                || !SegmentNames.isBy(segment, fields)
                || !segments.add(segment, value, sample.time(), settings.get(Keys.MAX_SEGMENTS))) {
            counts.add(Count.UNSEGMENTED);
        }
    }

    private void watchCertificate(@Nullable Instant time) {
        SeriesSettings series = setup.settings().series();
        Double threshold = series.threshold();
        if (threshold == null) {
            return;
        }
        double certificate = training.newestCertificate();
        if (certificate > threshold) {
            whole.incidents.raise(Alert.Kind.CERTIFICATE, time, OptionalLong.empty());
        } else if (certificate <= threshold) {
            whole.incidents.calm(Alert.Kind.CERTIFICATE, time, series.block());
        }
    }

    void activate(Candidate candidate) {
        training.activate(candidate, setup.settings());
    }

    /** Does what the table of keys says of each that has changed. */
    void configure(MonitorSettings next, Instant now) {
        MonitorSettings settings = setup.settings();
        if (next.trainer() == null || settings.changes(Key.Change.NEW_POSTERIORS, next)) {
            whole.incidents.abandon(Alert.Kind.CERTIFICATE, now, "the posteriors were withdrawn");
            training.withdraw();
        }
        Optional<String> reason = settings.reasonForEpoch(next);
        if (reason.isPresent()) {
            startEpoch(reason.get(), next, now);
            return;
        }
        if (settings.changes(Key.Change.NEW_SEGMENTS, next)) {
            segments.drop(now, "segment-by changed", false);
        }
        setup.set(next, setup.epoch());
        Stream.concat(Stream.of(whole), parts())
                .forEach(series -> series.setFastAlarm(next.series().fastAlarm()));
    }

    /** Starts all series anew. The posteriors, whose claims do not depend on them, go on. */
    void startEpoch(String reason, MonitorSettings next, Instant now) {
        Epoch epoch = setup.epoch().next(reason);
        String why = "epoch " + epoch.number() + " began: " + reason;
        whole.closeIncidents(now, why);
        segments.drop(now, why, true);
        models.drop();
        setup.set(next, epoch);

        whole.restart(next.series());
        models = new Models(monitor, next, entries, this::startPart);
        habits = new Habits();
    }

    private BoundRecord describe(WatchedSeries series) {
        Epoch epoch = setup.epoch();
        LimitedLoss loss = setup.settings().limitedLoss();
        LossSettings named = loss.settings();
        // A posterior's loss can pass a max-loss that the served model keeps to, and is then clipped there.
        Double clip = loss.clip() == null && epoch.subject() == Epoch.Subject.POSTERIOR ? named.maxLoss() : loss.clip();
        return series.name.isWhole()
                ? series.record(epoch, named.name(), clip, training.reports(), models.report())
                : series.record(epoch, named.name(), clip, List.of(), null);
    }

    boolean hasServedSubject() {
        return setup.epoch().subject() == Epoch.Subject.SERVED;
    }

    @Nullable
    String champion() {
        return models.champion();
    }

    WatchedSeries whole() {
        return whole;
    }

    Stream<WatchedSeries> parts() {
        return Stream.concat(segments.all(), models.all());
    }

    List<String> warnings() {
        return habits.warnings();
    }
}
