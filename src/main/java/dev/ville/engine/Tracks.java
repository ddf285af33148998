package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.model.Forecast;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.Epoch;
import dev.ville.report.PosteriorReport;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A monitor's {@link Track}s and what they share. It starts and ends the further ones as the settings say, and stores them. */
final class Tracks implements Iterable<Track> {
    final String monitor;
    final Setup setup;
    final Surroundings around;
    final Tally<Count> counts;
    final Supplier<List<PosteriorReport>> posteriors;
    final Releases releases;
    final Track main;
    private final Entries entries;

    /** A further metric's track. No other of the monitor ever has its serial number. */
    private record Further(Track track, long serial, Sections stored) {
        String key() {
            return Entries.METRIC + serial;
        }

        /** A put costs more than a few hundred bytes do, so only one that may hold many kilobytes is an entry of its own. */
        boolean isInHead() {
            return !track.isRanking() && !track.settings().hasOutlook();
        }
    }

    private List<Further> further = List.of();
    private long nextSerial;

    /** The main one first. */
    private List<Track> all = List.of();

    private boolean anyOutlook;

    Tracks(
            String monitor,
            Setup setup,
            Entries entries,
            Surroundings around,
            Tally<Count> counts,
            Supplier<List<PosteriorReport>> posteriors,
            LongPredicate hasSettled) {
        this.monitor = monitor;
        this.setup = setup;
        this.entries = entries;
        this.around = around;
        this.counts = counts;
        this.posteriors = posteriors;
        releases = new Releases(this, entries, hasSettled);
        main = new Track(setup.settings(), incidentPrefix(), entries, this);
        hold(setup.settings().furtherMetrics().stream()
                .map(metric -> make(metric, nextSerial++))
                .toList());
    }

    /** A monitor that is made again numbers its incidents from 1, and must not use the ids of the deleted one. */
    private String incidentPrefix() {
        int life = setup.birth().life();
        return life == 0 ? monitor : monitor + ":life-" + life;
    }

    private Further make(MonitorSettings metric, long serial) {
        var track =
                new Track(metric, incidentPrefix() + ":metric-" + serial, entries.under(Entries.METRIC + serial), this);
        return new Further(
                track, serial, track.storeIn(new Sections(), entry -> entry.with(Section.COUNTS, track.counts)));
    }

    private void hold(List<Further> next) {
        further = next;
        all = Stream.concat(Stream.of(main), next.stream().map(Further::track)).toList();
        anyOutlook = all.stream().anyMatch(track -> track.settings().hasOutlook());
    }

    @Override
    public Iterator<Track> iterator() {
        return all.iterator();
    }

    Stream<Track> stream() {
        return all.stream();
    }

    boolean hasFurther() {
        return !further.isEmpty();
    }

    boolean hasServedSubject() {
        return setup.epoch().subject() == Epoch.Subject.SERVED;
    }

    /** Whether samples need no prediction, since the monitor is about a posterior or will be. */
    boolean awaitsPosterior() {
        return setup.settings().trainer() != null && !hasServedSubject();
    }

    /** Gives the version and the sample's segment a series under each loss, whether or not the sample counts there. */
    void open(Sample sample, @Nullable String version) {
        releases.see(version);
        if (hasFurther() && sample.segment() != null) {
            all.forEach(track -> track.series.openSegment(sample));
        }
    }

    /** The prediction with its forecasts, which are fixed from now on. */
    Sample forecast(Sample prediction, @Nullable String champion) {
        if (!anyOutlook) {
            return prediction;
        }
        Map<String, Forecast> forecasts = new LinkedHashMap<>();
        for (Track track : all) {
            Optional.ofNullable(track.forecast(prediction, champion))
                    .ifPresent(each -> forecasts.put(track.key(), each));
        }
        return prediction.marked(prediction.marks().withForecasts(forecasts));
    }

    /** As {@link Witness#arrived}, for one of the champion's. */
    void arrived(Sample prediction, long pendingUpTo) {
        releases.predicted(prediction, pendingUpTo);
        if (anyOutlook) {
            for (Track track : all) {
                Optional.ofNullable(prediction.marks().forecasts().get(track.key()))
                        .ifPresent(each -> track.series.predicted(each, prediction));
            }
        }
    }

    /** Something other than a sample may have changed the verdicts. */
    void review(@Nullable Instant time) {
        all.forEach(track -> track.series.whole().review(time));
    }

    /** The monitor was stale or behind until now. */
    void recover(Instant now) {
        all.forEach(track -> track.series.whole().recover(now));
    }

    /** Takes settings under which the sums hold. A metric that is new starts from here. */
    void continueAs(MonitorSettings next, Instant now) {
        rearrange(next, now, (track, settings) -> track.continueAs(settings, now));
    }

    /** Ends all series, with the figures of their epoch. */
    void end(Instant now, String why) {
        all.forEach(track -> track.series.end(now, why));
        releases.clear();
    }

    /** Starts them anew. */
    void restart(MonitorSettings next, Instant now) {
        rearrange(next, now, (track, settings) -> track.restart(settings, now));
    }

    private void rearrange(MonitorSettings next, Instant now, BiConsumer<Track, MonitorSettings> change) {
        Map<String, Further> before = new LinkedHashMap<>();
        for (Further each : further) {
            if (next.ofMetric(each.track().key()).isPresent()) {
                before.put(each.track().key(), each);
            } else {
                each.track().series.end(now, "the metric was removed");
                entries.delete(each.key());
            }
        }
        change.accept(main, next);
        List<Further> after = new ArrayList<>();
        for (MonitorSettings metric : next.furtherMetrics()) {
            Further kept = before.get(metric.furtherName());
            if (kept == null) {
                kept = make(metric, nextSerial++);
                kept.track().caveats.held.beginAfter(main.caveats.held);
                releases.openIn(kept.track());
            } else {
                change.accept(kept.track(), metric);
                entries.delete(kept.key());
            }
            after.add(kept);
        }
        hold(after);
    }

    /** Nearly every record changes each further metric's entry. */
    void beforeSaving() {
        for (Further each : further) {
            if (!each.isInHead()) {
                entries.changed(each.key(), each.stored());
            }
        }
    }

    /** {@code between} is as for {@link Track#storeIn}. */
    void storeIn(Sections head, Consumer<Sections> between) {
        main.storeIn(head, between)
                .with(Section.METRICS, Stored.of(this::save, this::load), () -> nextSerial > 0)
                .with(Section.VERSIONS, releases, releases::isInUse);
    }

    private void save(StateWriter out) {
        out.whole(nextSerial);
        further.forEach(each -> out.whole(each.serial()));
        for (Further each : further) {
            if (each.isInHead()) {
                out.section(Section.METRICS, each.stored()::save);
            }
        }
    }

    private void load(StateReader in) {
        nextSerial = in.whole();
        hold(setup.settings().furtherMetrics().stream()
                .map(metric -> make(metric, in.whole()))
                .toList());
        for (Further each : further) {
            Function<StateReader, Sections> reading = from -> from.into(each.stored());
            var unused = each.isInHead() ? in.section(Section.METRICS, reading) : entries.read(each.key(), reading);
        }
    }
}
