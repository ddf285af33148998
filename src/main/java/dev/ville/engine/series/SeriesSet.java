package dev.ville.engine.series;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Gap;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.holes.Lot;
import dev.ville.model.Forecast;
import dev.ville.model.Sample;
import dev.ville.model.SegmentNames;
import dev.ville.model.Served;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All series of a monitor under one loss: that of all samples, and those of its segments, models and versions. It gives each
 * the samples and the holes that are its own.
 */
public final class SeriesSet {
    public final Versions versions;
    private final String incidentPrefix;
    private final Rigging rigging;
    private final Supplier<MonitorSettings> settings;
    private final Entries entries;
    private final WatchedSeries whole;
    private final Segments segments;

    /** The keys under which a prediction carries holes. */
    private final String ofWhole;

    private final String ofSegment;
    private final String ofVersion;

    /** The epoch's. */
    private Models models;

    /** Incidents' ids start with {@code incidentPrefix}, which no other set ever has. */
    public SeriesSet(SeriesName name, String incidentPrefix, Entries entries, Rigging rigging) {
        this.incidentPrefix = incidentPrefix;
        this.rigging = rigging;
        this.entries = entries;
        settings = rigging.settings();
        ofWhole = Objects.toString(name.metric(), "");
        ofSegment = ofWhole + "/s";
        ofVersion = ofWhole + "/v";
        whole = new WatchedSeries(name, incidentPrefix, 1, rigging);
        segments = new Segments(name, entries, this::startPart);
        versions = new Versions(name, entries, this::startPart);
        models = new Models(name, settings.get(), entries, this::startPart);
    }

    public void storeIn(Sections head) {
        head.with(Section.OWN_SERIES, whole.storeIn(new Sections()))
                .with(Section.SEGMENTS, segments)
                .with(Section.MODELS, Stored.current(() -> models))
                .with(Section.UNPLACED, versions.unplaced, () -> versions.unplaced.total() > 0);
    }

    private WatchedSeries startPart(SeriesName name, long serial, double share) {
        return new WatchedSeries(
                name, incidentPrefix + (name.version() == null ? ":segment-" : ":version-") + serial, share, rigging);
    }

    /** Gives an output's loss to the series of all samples. Returns whether a breach began. */
    public boolean add(double loss, Served output, Sample sample) {
        long before = whole.series().n();
        boolean breachBegan = whole.add(loss, output, sample);
        if (whole.series().n() > before) {
            rigging.output().counted(whole.name, sample, whole.lastLoss());
        }
        return breachBegan;
    }

    /** Gives it to the sample's segment and version too. Returns false if there are segments, and it counts in none. */
    public boolean addToParts(double loss, Served output, Sample sample) {
        return (settings.get().segmentBy().isEmpty() && sample.marks().version() == null)
                || inParts(sample, series -> series.add(loss, output, sample));
    }

    /** Gives all three a loss that will never be known, and is at most {@code most}. Returns the same. */
    public boolean addMissing(double most, Sample sample) {
        whole.addMissing(most, sample.time());
        return inParts(sample, series -> series.addMissing(most, sample.time()));
    }

    private boolean inParts(Sample sample, Consumer<WatchedSeries> action) {
        WatchedSeries segment = openSegment(sample);
        if (segment != null) {
            action.accept(segment);
        }
        Optional.ofNullable(versions.charged(sample.marks().version(), Holes.Ageing.FROM_NOW))
                .ifPresent(action);
        return segment != null || settings.get().segmentBy().isEmpty();
    }

    /** The sample's segment, to be changed; null if it has none, or there is no room for it. */
    public @Nullable WatchedSeries openSegment(Sample sample) {
        String name = segmentOf(sample);
        return name == null ? null : segments.toChange(name, settings.get().get(Keys.MAX_SEGMENTS));
    }

    /** A prediction that waited was read under the fields of its time, and its values of today's are not known. */
    private @Nullable String segmentOf(Sample sample) {
        String segment = sample.segment();
        return segment != null && SegmentNames.isBy(segment, settings.get().segmentBy()) ? segment : null;
    }

    /** Gives the outlooks the forecast of a new prediction. */
    public void predicted(Forecast forecast, Sample prediction) {
        withOutlook(prediction, series -> series.predicted(forecast, prediction.time()));
    }

    /** Tells them what came of one. */
    public void audit(Forecast forecast, Forecast outcome, Sample sample) {
        withOutlook(sample, series -> series.audit(forecast, outcome));
    }

    private void withOutlook(Sample sample, Consumer<WatchedSeries> action) {
        action.accept(whole);
        Optional.ofNullable(versions.toChange(sample.marks().version())).ifPresent(action);
    }

    /** Gives each model its loss. If the sample is not {@code labelled}, they count as their worst case. */
    public void addModels(Measured measured, boolean labelled) {
        if (measured.champion() != null) {
            models.add(measured, labelled);
        }
    }

    /** Gives each model a hole, with the loss that it would have had. */
    public void addModelHoles(Hole kind, Measured measured) {
        if (measured.champion() != null) {
            models.addHole(kind, measured);
        }
    }

    /** Gives each comparison a hole, for a sample whose models count each in its own series. */
    public void addPairHoles(Measured measured) {
        models.addPairHoles(Hole.LATE, measured);
    }

    /**
     * Gives a hole to the series of all samples and to the sample's segment and version, or to all of them where that is not
     * known.
     *
     * @param loss NaN if it is not known
     * @param ofAnyModel whether no model's own series has heard of the sample
     */
    public Carried addHole(Hole kind, double loss, Sample sample, boolean ofAnyModel, Holes.Ageing ageing) {
        String version = sample.knownVersion();
        // An orphan's hole closes when its prediction comes, so no version makes it its own.
        var reach = new Gap.Reach(true, segmentOf(sample) == null, ofAnyModel, version == null && kind == Hole.ORPHAN);
        if (version == null && kind != Hole.ORPHAN && kind != Hole.REPEAT) {
            versions.addUnplaced(ageing);
        }
        var own = new Gap(kind, loss, Gap.Reach.OWN);
        return enter(ofWhole, whole, new Gap(kind, loss, reach), ageing, sample)
                .plus(enter(ofSegment, openSegment(sample), own, ageing, sample))
                .plus(enter(ofVersion, versions.toChange(version), own, ageing, sample));
    }

    private static Carried enter(
            String key, @Nullable WatchedSeries series, Gap gap, Holes.Ageing ageing, Sample sample) {
        return series == null ? Carried.NONE : Carried.of(key, List.of(series.addHole(gap, ageing, sample.time())));
    }

    /** For a sample that the series of all samples has as a missing loss, and that the others could not be told of. */
    public void addHoleOfParts(Sample sample) {
        var reach = new Gap.Reach(false, segmentOf(sample) == null, true, false);
        if (sample.knownVersion() == null) {
            versions.addUnplaced(Holes.Ageing.FROM_NOW);
        }
        whole.addHole(new Gap(Hole.REJECTED, Double.NaN, reach), Holes.Ageing.FROM_NOW, sample.time());
    }

    /** A loss above {@code max-loss} is a hole of a kind of its own. */
    public static Hole kindOf(Score score, Hole otherwise, MonitorSettings settings) {
        return score.isTooLarge() && settings.loss().maxLoss() != null ? Hole.ABOVE_MAX_LOSS : otherwise;
    }

    /** A prediction has come. Returns the holes that waited for one. */
    public Carried pickUp(Sample prediction) {
        WatchedSeries segment = segments.toChangeIf(prediction.segment(), series -> series.holes.awaitPrediction());
        return pickUp(ofWhole, whole)
                .plus(pickUp(ofSegment, segment))
                .plus(pickUp(
                        ofVersion, versions.charged(prediction.marks().version(), Holes.Ageing.FROM_NEXT_PREDICTION)));
    }

    private static Carried pickUp(String key, @Nullable WatchedSeries series) {
        return series == null ? Carried.NONE : Carried.of(key, series.holes.pickUp());
    }

    /** Moves the holes that a prediction carried to the present. */
    public void renew(Carried holes, Sample prediction) {
        if (!holes.isEmpty()) {
            renew(holes.in(ofWhole), whole, prediction);
            renew(holes.in(ofSegment), segments.toChangeIf(prediction.segment(), series -> true), prediction);
            renew(holes.in(ofVersion), versions.toChange(prediction.marks().version()), prediction);
        }
    }

    private static void renew(List<Lot> lots, @Nullable WatchedSeries series, Sample prediction) {
        if (series != null && !lots.isEmpty()) {
            series.holes.renew(lots);
            series.review(prediction.time());
        }
    }

    /** How many holes of the kind the recent range of all samples has. */
    public long holes(Hole kind) {
        return whole.holes.own().count(kind);
    }

    public void closeOrphan() {
        whole.holes.closeOrphan();
    }

    /** The holes that may be this segment's, model's or version's. */
    public Charges inheritedBy(SeriesName part) {
        if (part.version() != null) {
            // A version that has gone quiet answers for no more than the monitor's recent range holds.
            long recent =
                    Math.max(whole.holes.own().count(), whole.holes.ofAnyModel().count());
            return whole.holes
                    .ofAnyVersion()
                    .plus(Charges.unknown(Hole.UNPLACED, Math.min(recent, versions.uncharged(part.version()))));
        }
        return part.segment() != null ? whole.holes.ofAnySegment() : whole.holes.ofAnyModel();
    }

    /** Takes another threshold, allowance or kind of alarm. The sums stay. */
    public void continueAs(SeriesSettings next, Instant now) {
        whole.continueAs(next, now);
        segments.changeAll(series -> series.continueAs(next, now));
        models.changeAll(series -> series.continueAs(next, now));
        versions.changeAll(series -> series.continueAs(next, now));
    }

    /** The outlook has been turned on or off. */
    public void followOutlook(Instant now) {
        whole.followOutlook(now);
        versions.changeAll(series -> series.followOutlook(now));
    }

    public void dropSegments(Instant now, String why) {
        segments.drop(now, why, false);
    }

    /** Ends the epoch. Its incidents are resolved with its own figures. */
    public void end(Instant now, String why) {
        whole.closeIncidents(now, why);
        segments.drop(now, why, true);
        versions.retireAll(now, why);
        models.drop();
    }

    /** Starts the next, under the current settings. */
    public void restart(Instant now) {
        whole.restart(settings.get().series(), now);
        models = new Models(whole.name, settings.get(), entries, this::startPart);
    }

    /** The series of all samples. */
    public WatchedSeries whole() {
        return whole;
    }

    /** Those of the segments, the models and the versions. Each version is compared with the {@code current} ones. */
    public List<SeriesStatus> parts(Set<String> current, Set<String> distrusted) {
        return Stream.concat(
                        Stream.concat(segments.all(), models.all()).map(WatchedSeries::status),
                        versions.statuses(current, distrusted).stream())
                .toList();
    }

    /** Null until the epoch's first sample with several models has fixed it. */
    public @Nullable String champion() {
        return models.champion();
    }

    /** Whether the champion was taken to be the only model of the first few samples, which may have been a canary's. */
    public boolean hasProvisionalChampion() {
        return models.hasProvisionalChampion();
    }

    /** Whether this loss speaks against promoting the model. */
    public boolean misses(String model) {
        return models.misses(model, whole);
    }

    public @Nullable ComparisonReport comparison() {
        return models.report(whole, rigging.around());
    }
}
