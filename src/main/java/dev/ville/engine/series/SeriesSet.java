package dev.ville.engine.series;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Gap;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.holes.Lot;
import dev.ville.model.Sample;
import dev.ville.model.SegmentNames;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.SeriesName;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All series of a monitor: its own, its segments' and its models'. It gives each the samples and the holes that are its own. */
public final class SeriesSet {
    private final String monitor;
    private final Supplier<MonitorSettings> settings;
    private final Entries entries;
    private final Function<WatchedSeries, BoundRecord> describe;
    private final Circumstances around;
    private final SeriesOutput output;
    private final WatchedSeries whole;
    private final Segments segments;

    /** The epoch's. */
    private Models models;

    public SeriesSet(
            String monitor,
            Supplier<MonitorSettings> settings,
            Entries entries,
            Function<WatchedSeries, BoundRecord> describe,
            Circumstances around,
            SeriesOutput output) {
        this.describe = describe;
        this.monitor = monitor;
        this.settings = settings;
        this.entries = entries;
        this.around = around;
        this.output = output;
        whole = new WatchedSeries(
                SeriesName.of(monitor), monitor, settings.get().series(), describe, around, output);
        segments = new Segments(monitor, entries, this::startPart);
        models = new Models(monitor, settings.get(), entries, this::startPart);
    }

    public void storeIn(Sections head) {
        head.with(Section.OWN_SERIES, whole.storeIn(new Sections()))
                .with(Section.SEGMENTS, segments)
                .with(Section.MODELS, Stored.of(out -> models.save(out), in -> models.load(in)));
    }

    private WatchedSeries startPart(SeriesName name, long serial, double share) {
        return new WatchedSeries(
                name,
                monitor + ":segment-" + serial,
                settings.get().series().withShare(share),
                describe,
                around,
                output);
    }

    /** Gives a loss to the monitor's own series. Returns whether a breach began. */
    public boolean add(double loss, Sample sample) {
        boolean breachBegan = whole.add(loss, sample.time());
        output.counted(whole.name, sample, settings.get().limitedLoss().capped(loss));
        return breachBegan;
    }

    /** Gives it to the sample's segment too. Returns false if there are segments, and it counts in none. */
    public boolean addToSegment(double loss, Sample sample) {
        return inSegment(sample, series -> series.add(loss, sample.time()));
    }

    /** Gives both a loss that will never be known, and is at most {@code most}. Returns the same. */
    public boolean addMissing(double most, Sample sample) {
        whole.addMissing(most, sample.time());
        return inSegment(sample, series -> series.addMissing(most, sample.time()));
    }

    private boolean inSegment(Sample sample, Consumer<WatchedSeries> action) {
        if (settings.get().segmentBy().isEmpty()) {
            return true;
        }
        String name = segmentOf(sample);
        WatchedSeries series =
                name == null ? null : segments.toChange(name, settings.get().get(Keys.MAX_SEGMENTS));
        if (series != null) {
            action.accept(series);
        }
        return series != null;
    }

    /** A prediction that waited was read under the fields of its time, and its values of today's are not known. */
    private @Nullable String segmentOf(Sample sample) {
        String segment = sample.segment();
        return segment != null && SegmentNames.isBy(segment, settings.get().segmentBy()) ? segment : null;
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
     * Gives a hole to the monitor's own series and to the sample's segment, or to all segments if that is not known.
     *
     * @param loss NaN if it is not known
     * @param ofAnyModel whether no model's own series has heard of the sample
     */
    public Carried addHole(Hole kind, double loss, Sample sample, boolean ofAnyModel, Holes.Ageing ageing) {
        var reach = new Gap.Reach(true, segmentOf(sample) == null, ofAnyModel);
        Lot ofWhole = whole.addHole(new Gap(kind, loss, reach), ageing, sample.time());
        List<Lot> ofSegment = new ArrayList<>();
        boolean unused = inSegment(
                sample,
                series -> ofSegment.add(series.addHole(new Gap(kind, loss, Gap.Reach.OWN), ageing, sample.time())));
        return new Carried(List.of(ofWhole), ofSegment);
    }

    /** For a sample that the monitor's own series has as a missing loss, and that the others could not be told of. */
    public void addHoleOfParts(Sample sample) {
        var reach = new Gap.Reach(false, segmentOf(sample) == null, true);
        whole.addHole(new Gap(Hole.REJECTED, Double.NaN, reach), Holes.Ageing.FROM_NOW, sample.time());
    }

    /** A loss above {@code max-loss} is a hole of a kind of its own. */
    public static Hole kindOf(Score score, Hole otherwise, MonitorSettings settings) {
        return score.isTooLarge() && settings.loss().maxLoss() != null ? Hole.ABOVE_MAX_LOSS : otherwise;
    }

    /** A prediction has come. Returns the holes that waited for one. */
    public Carried pickUp(Sample prediction) {
        WatchedSeries segment = segments.toChangeIf(prediction.segment(), series -> series.holes.awaitPrediction());
        return segment == null && !whole.holes.awaitPrediction()
                ? Carried.NONE
                : new Carried(whole.holes.pickUp(), segment == null ? List.of() : segment.holes.pickUp());
    }

    /** Moves the holes that a prediction carried to the present. */
    public void renew(Carried holes, Sample prediction) {
        if (holes.isEmpty()) {
            return;
        }
        whole.holes.renew(holes.ofWhole());
        whole.review(prediction.time());
        WatchedSeries segment = segments.toChangeIf(
                prediction.segment(), series -> !holes.ofSegment().isEmpty());
        if (segment != null) {
            segment.holes.renew(holes.ofSegment());
            segment.review(prediction.time());
        }
    }

    /** How many holes of the kind the monitor's own recent range has. */
    public long holes(Hole kind) {
        return whole.holes.own().count(kind);
    }

    public void closeOrphan() {
        whole.holes.closeOrphan();
    }

    /** The monitor's holes that may be this segment's or model's. */
    public Charges inheritedBy(SeriesName part) {
        return part.segment() != null ? whole.holes.ofAnySegment() : whole.holes.ofAnyModel();
    }

    /** Takes another threshold, allowance or kind of alarm. The sums stay. */
    public void continueAs(SeriesSettings next, Instant now) {
        whole.continueAs(next, now);
        segments.changeAll(series -> series.continueAs(next, now));
        models.changeAll(series -> series.continueAs(next, now));
    }

    public void dropSegments(Instant now, String why) {
        segments.drop(now, why, false);
    }

    /** Ends the epoch. Its incidents are resolved with its own figures. */
    public void end(Instant now, String why) {
        whole.closeIncidents(now, why);
        segments.drop(now, why, true);
        models.drop();
    }

    /** Starts the next, under the current settings. */
    public void restart(Instant now) {
        whole.restart(settings.get().series(), now);
        models = new Models(monitor, settings.get(), entries, this::startPart);
    }

    public WatchedSeries whole() {
        return whole;
    }

    public Stream<WatchedSeries> parts() {
        return Stream.concat(segments.all(), models.all());
    }

    /** Null until the epoch's first sample with several models has fixed it. */
    public @Nullable String champion() {
        return models.champion();
    }

    /** Whether the champion was taken to be the only model of the first few samples, which may have been a canary's. */
    public boolean hasProvisionalChampion() {
        return models.hasProvisionalChampion();
    }

    public @Nullable ComparisonReport comparison() {
        return models.report(whole);
    }
}
