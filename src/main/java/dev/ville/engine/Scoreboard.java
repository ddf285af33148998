package dev.ville.engine;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Key;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Models;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Training;
import dev.ville.model.Sample;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Gives measured samples to a monitor's tracks and its posteriors, and starts their epochs. */
final class Scoreboard {
    final Tracks tracks;

    /** The main track's. */
    final SeriesSet series;

    final Caveats caveats;
    private final Setup setup;
    final Training training;

    Scoreboard(
            String monitor,
            Setup setup,
            Entries entries,
            Surroundings around,
            Tally<Count> counts,
            LongPredicate hasSettled) {
        this.setup = setup;
        training = new Training(
                monitor, around.posteriors(), around.output(), new ServedModel(setup, this::tracks), entries);
        tracks = new Tracks(monitor, setup, entries, around, counts, training::reports, hasSettled);
        series = tracks.main.series;
        caveats = tracks.main.caveats;
    }

    private Tracks tracks() {
        return tracks;
    }

    void storeIn(Sections head) {
        tracks.storeIn(head, between -> between.with(Section.JOBS, training));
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
        double ofPosterior = training.take(measured, true);
        if (hasServedSubject() || (own.asked() && !own.applies())) {
            ofPosterior = Double.NaN;
        } else if (!Double.isNaN(ofPosterior)) {
            setSubject(Epoch.Subject.POSTERIOR);
        }
        open(measured);
        if (tracks.main.add(measured, ofPosterior)) {
            training.issueJobForBreach(setup.settings(), series.whole().sinceOnset());
        }
        if (tracks.hasFurther()) {
            for (Track track : tracks) {
                boolean unused = !track.isMain() && track.add(track.measure(measured), Double.NaN);
            }
        }
        watchPosteriors(sample);
    }

    private void open(Measured measured) {
        if (!measured.isOfOthersOnly()) {
            tracks.open(measured.sample(), measured.sample().marks().version());
        }
    }

    /** Takes note of a sample that must wait for earlier predictions. */
    void hold(Measured measured) {
        tracks.forEach(track -> track.caveats.hold(track.measure(measured)));
    }

    /** It is that sample's turn. */
    void release(Measured measured) {
        tracks.forEach(track -> track.caveats.release(track.measure(measured)));
    }

    /** The next sample has the default label, and counts later than the real ones around it. */
    void defaulted(Measured measured) {
        tracks.stream()
                .filter(track -> track.belongs(track.measure(measured)))
                .forEach(track -> track.caveats.balance.defaulted());
    }

    /** Takes a labelled sample that belongs to no series of this epoch. The posteriors outlive epochs. */
    void addForTraining(Sample sample) {
        double unused = training.take(tracks.main.measure(sample, champion(sample)), false);
        watchPosteriors(sample);
    }

    /** Takes a prediction whose loss will never be known. */
    void addWorstCase(Measured measured, Instant now) {
        tracks.forEach(track -> addWorstCase(track, track.measure(measured), now));
    }

    /** The same for one track, under whose loss it was measured. */
    void addWorstCase(Track track, Measured measured, Instant now) {
        Score own = measured.own();
        boolean served = own.served() || !tracks.awaitsPosterior();
        if (track.isMain()) {
            adopt(served && !measured.isOfOthersOnly(), now);
        }
        if (track.isMain() && !measured.isOfOthersOnly()) {
            training.takeMissing(measured);
        }
        open(measured);
        track.addWorstCase(
                measured,
                served
                        ? own.applies() && !measured.isOfOthersOnly()
                        : track.isMain() && setup.epoch().subject() == Epoch.Subject.POSTERIOR);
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
        if (next.trainer() == null
                || settings.changes(Key.Change.NEW_POSTERIORS, next)
                || !settings.loss().equals(next.loss())) {
            series.whole().incidents.abandon(Alert.Kind.CERTIFICATE, now, "the posteriors were withdrawn");
            training.withdraw();
        }
        Optional<String> reason = settings.reasonForEpoch(next);
        if (reason.isPresent()) {
            startEpoch(reason.get(), next, now);
            return true;
        }
        setup.set(next, setup.epoch());
        training.follow();
        tracks.continueAs(next, now);
        return false;
    }

    /** Starts all series anew. The posteriors' certificates do not depend on them, and go on. */
    void startEpoch(String reason, MonitorSettings next, Instant now) {
        Epoch epoch = setup.epoch().next(reason);
        tracks.end(now, "epoch " + epoch.number() + " began: " + reason);
        setup.set(next, epoch);
        training.restartTrials();
        tracks.restart(next, now);
    }

    boolean hasServedSubject() {
        return tracks.hasServedSubject();
    }

    /** The champion of a sample; null if that is for the sample to say. */
    @Nullable
    String champion(Sample sample) {
        String fixed = series.champion() == null ? setup.settings().champion() : series.champion();
        // Where samples have had an output of their own, one that holds a single model's is a canary's.
        return fixed == null && hasServedSubject() && sample.models().size() == 1 ? Models.CHAMPION : fixed;
    }
}
