package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Models;
import dev.ville.engine.series.Segments;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Training;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Loss;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.SeriesName;
import dev.ville.state.StateBytes;
import dev.ville.state.Tally;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a monitor's joined samples into losses, for its own series, its segments, its models and its posteriors. */
final class Measurements {
    private final String monitor;
    private final Output output;
    private final Tally<Count> counts;
    private final WatchedSeries whole;
    private final Segments segments;
    private final Training training;
    private MonitorSettings settings;
    private LimitedLoss loss;
    private Epoch epoch = Epoch.FIRST;
    private Models models;
    private Habits habits = new Habits();

    Measurements(String monitor, MonitorSettings settings, Surroundings around, Tally<Count> counts) {
        this.monitor = monitor;
        this.settings = settings;
        this.output = around.output();
        this.counts = counts;
        loss = new LimitedLoss(settings.loss());
        whole = new WatchedSeries(SeriesName.of(monitor), monitor, settings.series(), this::describe, output);
        segments = new Segments(monitor, around.segments().of(monitor), this::startPart);
        models = new Models(monitor, settings, this::startPart);
        training = new Training(monitor, around.posteriors(), output);
    }

    private WatchedSeries startPart(SeriesName name, long serial, double share) {
        return new WatchedSeries(
                name, monitor + ":segment-" + serial, settings.series().withShare(share), this::describe, output);
    }

    /** Whether the record brings a label or a loss. Throws if one of its values cannot be used. */
    boolean isAnswered(Sample record) {
        return !Double.isNaN(loss.measure(record.served(), record.label())) || record.label() != null;
    }

    /** Whether the sample holds the served model's output. */
    boolean isServed(Sample sample) {
        Served served = models.served(sample);
        return loss.unlimited().reads(served) || !Double.isNaN(loss.measure(served, sample.label()));
    }

    /** A posterior never speaks for the user's model: not by its losses, and not by keeping the monitor fresh. */
    boolean speaksForSeries(Sample sample) {
        return epoch.subject() != Epoch.Subject.SERVED || isServed(sample);
    }

    /** Throws if a prediction, with its label or still without, cannot be used. */
    void check(Sample sample) {
        loss.measure(sample.served(), sample.label());
        sample.models().values().forEach(served -> loss.measure(served, sample.label()));
        habits.check(sample);
        Loss.Input input = loss.unlimited().input();
        boolean lossToCome = input == Loss.Input.LOSS && sample.label() == null;
        if (!isServed(sample) && settings.trainer() == null && !lossToCome) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD,
                    "the loss " + settings.loss().name() + " needs " + input.description());
        }
    }

    /** Takes a checked sample that has its label or its loss. */
    void measure(Sample sample, Instant now) {
        Served served = models.served(sample);
        double value = loss.measure(served, sample.label());
        boolean isServed = !Double.isNaN(value);
        adopt(isServed, now);
        habits.noteFeatures(sample);
        if (loss.unlimited().input() == Loss.Input.CLASS && served.prediction() != null && sample.label() != null) {
            habits.noteClasses(served.prediction(), sample.label());
        }
        double own = sample.label() == null ? Double.NaN : training.take(sample.features(), sample.label(), settings);
        models.add(sample, true);
        if (isServed && !loss.unlimited().applies(served, sample.label())) {
            counts.add(Count.EXCLUDED);
        } else if (isServed) {
            add(value, sample);
        } else if (epoch.subject() != Epoch.Subject.SERVED && !Double.isNaN(own)) {
            epoch = epoch.about(Epoch.Subject.POSTERIOR);
            add(own, sample);
        } else {
            counts.add(Count.UNSCORED);
        }
        watchCertificate(sample.time());
        training.issueJobIfDue(settings);
    }

    /** Takes a checked prediction whose loss will never be known. */
    void measureWorstCase(Sample sample, Instant now) {
        boolean isServed = isServed(sample) || settings.trainer() == null;
        adopt(isServed, now);
        models.add(sample, false);
        if (isServed
                ? loss.unlimited().applies(models.served(sample), null)
                : epoch.subject() == Epoch.Subject.POSTERIOR) {
            add(WatchedSeries.MISSING, sample);
        }
    }

    private void adopt(boolean isServed, Instant now) {
        if (isServed && epoch.subject() != Epoch.Subject.SERVED) {
            if (epoch.subject() == Epoch.Subject.POSTERIOR) {
                startEpoch("samples began to carry the served model's predictions", settings, now);
            }
            epoch = epoch.about(Epoch.Subject.SERVED);
        }
    }

    private void add(double value, Sample sample) {
        counts.add(Count.SAMPLES);
        if (whole.add(value, sample.time())) {
            training.issueJobForBreach(settings, whole.sinceOnset());
        }
        if (sample.segment() != null
                && !settings.segmentBy().isEmpty()
                && !segments.add(sample.segment(), value, sample.time(), settings.maxSegments())) {
            counts.add(Count.UNSEGMENTED);
        }
    }

    private void watchCertificate(@Nullable Instant time) {
        Double threshold = settings.series().threshold();
        if (threshold == null) {
            return;
        }
        double certificate = training.newestCertificate();
        if (certificate > threshold) {
            whole.incidents.raise(Alert.Kind.CERTIFICATE, time, OptionalLong.empty());
        } else if (certificate <= threshold) {
            whole.incidents.calm(Alert.Kind.CERTIFICATE, time, settings.series().block());
        }
    }

    void activate(Candidate candidate) {
        training.activate(candidate, settings);
    }

    void configure(MonitorSettings next, Instant now) {
        if (next.trainer() == null
                || !next.loss().equals(settings.loss())
                || next.series().delta() != settings.series().delta()) {
            whole.incidents.abandon(Alert.Kind.CERTIFICATE, now, "the posteriors were withdrawn");
            training.withdraw();
        }
        List<String> changes = settings.changesOfClaim(next);
        if (!changes.isEmpty()) {
            startEpoch(String.join("; ", changes), next, now);
            return;
        }
        if (!next.segmentBy().equals(settings.segmentBy())) {
            segments.drop(now, "segment-by changed", false);
        }
        settings = next;
        Stream.concat(Stream.of(whole), parts())
                .forEach(series -> series.setFastAlarm(next.series().fastAlarm()));
    }

    /** Starts all series anew. The posteriors, whose claims do not depend on them, go on. */
    void startEpoch(String reason, MonitorSettings next, Instant now) {
        String why = "epoch " + (epoch.number() + 1) + " began: " + reason;
        whole.closeIncidents(now, why);
        segments.drop(now, why, true);
        settings = next;
        loss = new LimitedLoss(next.loss());
        epoch = epoch.next(reason);
        whole.restart(next.series());
        models = new Models(monitor, next, this::startPart);
        habits = new Habits();
    }

    private BoundRecord describe(WatchedSeries series) {
        // A posterior's loss can pass a max-loss that the served model keeps to, and is then clipped there.
        Double clip = loss.clip() == null && epoch.subject() == Epoch.Subject.POSTERIOR
                ? settings.loss().maxLoss()
                : loss.clip();
        return series.name.isWhole()
                ? series.record(epoch, settings.loss().name(), clip, training.reports(), models.report())
                : series.record(epoch, settings.loss().name(), clip, List.of(), null);
    }

    MonitorSettings settings() {
        return settings;
    }

    boolean hasServedSubject() {
        return epoch.subject() == Epoch.Subject.SERVED;
    }

    WatchedSeries whole() {
        return whole;
    }

    Stream<WatchedSeries> parts() {
        return Stream.concat(segments.all().stream(), models.all().stream());
    }

    List<String> warnings() {
        return habits.warnings();
    }

    void save(ByteBuffer out) {
        out.putInt(epoch.number());
        StateBytes.putText(out, epoch.reason());
        StateBytes.putText(out, epoch.subject().name());
        whole.save(out);
        segments.save(out);
        models.save(out);
        habits.save(out);
        training.save(out);
    }

    void load(ByteBuffer in) {
        epoch = new Epoch(in.getInt(), StateBytes.text(in), Epoch.Subject.valueOf(StateBytes.requiredText(in)));
        whole.load(in);
        segments.load(in);
        models.load(in);
        habits.load(in);
        training.load(in);
    }
}
