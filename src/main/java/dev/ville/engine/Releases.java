package dev.ville.engine;

import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Incidents;
import dev.ville.model.Sample;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's versions in this epoch. A version begins with its first prediction, and has a series under every loss. It is
 * retired once nothing of it waits, and it has been quiet for long or its room is needed. The one that predicted last never
 * is, so that an outage closes no incident of the model that is being served.
 */
final class Releases implements Stored {
    /** Each version is compared with so many that predicted last. */
    private static final int RIVALS = 4;

    /** A version lacks labels if it has under a quarter of its share, and is short of at least so many. */
    private static final int LACKING = 30;

    private static final Comparator<Release> BY_LAST_PREDICTION =
            Comparator.comparingLong(release -> release.lastPrediction);

    private final Tracks tracks;
    private final Entries entries;
    private final LongPredicate hasSettled;

    /** In the order in which they were first seen. */
    private final Map<String, Release> live = new LinkedHashMap<>(0);

    /** The serial numbers of the epoch's first version, and of the next. They never restart. */
    private long firstOfEpoch;

    private long nextSerial;

    /** How many predictions have come since there have been versions, and the place of the last that found no room. */
    private long predictions;

    private long crowdedAt = -1;

    /** The wall clock, as of the monitor's latest event. */
    private Instant now = Instant.EPOCH;

    /** {@code hasSettled} is as {@link WaitQueue#hasSettled}. */
    Releases(Tracks tracks, Entries entries, LongPredicate hasSettled) {
        this.tracks = tracks;
        this.entries = entries;
        this.hasSettled = hasSettled;
    }

    void advanceTo(Instant time) {
        now = time;
    }

    boolean isInUse() {
        return nextSerial > 0;
    }

    /** The version is active. Returns it to be changed; null if there is none, or no room for it. */
    @Nullable
    Release see(@Nullable String version) {
        Release release = version == null ? null : live.get(version);
        if (release == null && version != null && hasRoom()) {
            release = begin(version);
        }
        if (release != null) {
            release.active = now;
            entries.changed(release.key(), release);
        }
        return release;
    }

    private boolean hasRoom() {
        return live.size() < settings().get(Keys.MAX_VERSIONS);
    }

    /** Only a new prediction makes room. A version that is breached is the last to go. */
    private void makeRoom() {
        live.values().stream()
                .filter(each -> each.lastPrediction < predictions && hasSettled.test(each.pendingUpTo))
                .min(Comparator.comparing(this::isBreached).thenComparing(BY_LAST_PREDICTION))
                .ifPresentOrElse(
                        oldest -> retire(oldest, "the version was retired to make room under max-versions"),
                        () -> crowdedAt = predictions);
    }

    private Release begin(String version) {
        var release = new Release(version, nextSerial++, now);
        release.lastPrediction = predictions;
        live.put(version, release);
        tracks.forEach(track -> track.series.versions.open(version, release.serial, release.serial - firstOfEpoch));
        listChanged();
        return release;
    }

    private boolean isBreached(Release release) {
        return tracks.stream()
                .map(track -> track.series.versions.find(release.name))
                .anyMatch(one -> one != null
                        && Verdict.of(one.series().state(), one.series().burn(), false) == Verdict.BREACHED);
    }

    /** Gives a new track a series for each. */
    void openIn(Track track) {
        live.values().forEach(each -> track.series.versions.open(each.name, each.serial, each.serial - firstOfEpoch));
    }

    void predicted(Sample prediction, long pendingUpTo) {
        String version = prediction.marks().version();
        while (version != null && !live.containsKey(version) && !hasRoom() && crowdedAt != predictions) {
            makeRoom();
        }
        Release release = see(version);
        predictions += isInUse() ? 1 : 0;
        if (release != null) {
            release.predicted(prediction, predictions, pendingUpTo);
            // Where all labels have stopped, the monitor says so itself.
            if (release.staleSince != null
                    && !tracks.main.series.whole().incidents.isFiring(Alert.Kind.STALE)) {
                incidents(release).raise(Alert.Kind.STALE, now);
            }
        }
    }

    /** The sample has a real label. */
    void heard(Sample sample) {
        Release release = see(sample.marks().version());
        if (release != null) {
            release.heard(sample, now);
            incidents(release).calm(Alert.Kind.STALE, now, 1);
        }
    }

    private Incidents incidents(Release release) {
        return Objects.requireNonNull(tracks.main.series.versions.toChange(release.name)).incidents;
    }

    /** The sample has got the default label. */
    void defaulted(Sample sample) {
        Release release = see(sample.marks().version());
        if (release != null) {
            release.defaulted++;
        }
    }

    /** For a monitor that has caught up. Returns how many versions have changed. */
    int tick() {
        int changed = 0;
        for (Release release : List.copyOf(live.values())) {
            if (release.lastPrediction < predictions
                    && hasSettled.test(release.pendingUpTo)
                    && now.isAfter(release.active.plus(settings().retireAfter()))) {
                retire(release, "the version has gone quiet, and was retired");
                changed++;
            } else if (release.goesStale(settings().get(Keys.STALE_AFTER), hasFigures(release), now)) {
                entries.changed(release.key(), release);
                changed++;
            }
        }
        return changed;
    }

    /** A finite source has ended, in which labels may be this much behind the predictions. */
    void endInput(Duration allowed) {
        live.values().forEach(release -> release.endInput(allowed, hasFigures(release), now));
    }

    private boolean hasFigures(Release release) {
        return tracks.stream()
                .map(track -> track.series.versions.find(release.name))
                .anyMatch(series -> series != null && series.series().n() > 0);
    }

    private void retire(Release release, String why) {
        tracks.forEach(track -> track.series.versions.retire(release.name, now, why));
        live.remove(release.name);
        entries.delete(release.key());
        listChanged();
    }

    /** The epoch has ended, and their series with it. */
    void clear() {
        if (isInUse()) {
            live.values().forEach(release -> entries.delete(release.key()));
            live.clear();
            firstOfEpoch = nextSerial;
            crowdedAt = -1;
            listChanged();
        }
    }

    /** Those that made any of the last block of predictions. */
    Set<String> serving() {
        return live.values().stream()
                .filter(release -> predictions - release.lastPrediction
                        < settings().series().block())
                .map(release -> release.name)
                .collect(Collectors.toSet());
    }

    /** The versions that predicted last. */
    Set<String> current() {
        return live.values().stream()
                .sorted(BY_LAST_PREDICTION.reversed())
                .limit(RIVALS)
                .map(release -> release.name)
                .collect(Collectors.toSet());
    }

    /**
     * By version, a sentence for each whose labels seem to be among those that found no prediction. It then gets the default label
     * for its errors, and is too small a part of the traffic for the monitor to notice.
     */
    Map<String, String> lackingLabels() {
        Map<String, String> lacking = new LinkedHashMap<>();
        long labelled =
                live.values().stream().mapToLong(release -> release.labelled).sum();
        long all = labelled
                + live.values().stream().mapToLong(release -> release.defaulted).sum();
        long unmatched = tracks.counts.count(Count.UNMATCHED);
        for (Release release : live.values()) {
            long own = release.labelled + release.defaulted;
            double expected = (double) own * (double) (labelled - release.labelled) / (double) (all - own);
            double missing = expected - (double) release.labelled;
            if (missing >= LACKING
                    && 4.0 * (double) release.labelled < expected
                    && 2.0 * (double) unmatched >= missing) {
                lacking.put(release.name, Reasons.lacksLabels(release.name, release.labelled, own, unmatched));
            }
        }
        return lacking;
    }

    /** The same status, unless it is that of a version that is stale, or is among those {@link #lackingLabels}. */
    SeriesStatus judged(SeriesStatus status, Map<String, String> lacking) {
        String version = status.name().version();
        Release release = version == null ? null : live.get(version);
        if (release == null) {
            return status;
        }
        String doubt = lacking.get(release.name);
        Instant since = release.staleSince;
        SeriesStatus aged = since == null ? status : status.judged(own -> own.staleFrom(since, Wording.STALE_VERSION));
        return doubt == null ? aged : aged.judged(own -> own.doubted(doubt, null));
    }

    Stream<String> warnings() {
        boolean crowded =
                crowdedAt >= 0 && predictions - crowdedAt <= settings().series().window();
        return Stream.concat(
                crowded ? Stream.of(Reasons.noRoomForVersions(live.size())) : Stream.of(),
                lackingLabels().values().stream());
    }

    private MonitorSettings settings() {
        return tracks.setup.settings();
    }

    private void listChanged() {
        entries.changed(Entries.RELEASES, list());
    }

    /** It may be long, and seldom changes, so it is not in the head. */
    private Stored list() {
        return new Sections()
                .with(
                        Section.VERSIONS,
                        Stored.of(
                                out -> out.list(live.values(), each -> out.whole(each.serial)),
                                in -> in.each(() -> restore(in.whole()))));
    }

    private void restore(long serial) {
        Release release = entries.read(Entries.RELEASE + serial, in -> Release.restore(serial, in));
        live.put(release.name, release);
        tracks.forEach(track -> track.series.versions.restore(release.name, serial, serial - firstOfEpoch));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(firstOfEpoch).whole(nextSerial).whole(predictions).whole(crowdedAt);
    }

    @Override
    public void load(StateReader in) {
        firstOfEpoch = in.whole();
        nextSerial = in.whole();
        predictions = in.whole();
        crowdedAt = in.whole();
        var unused = entries.read(Entries.RELEASES, entry -> entry.into(list()));
    }
}
