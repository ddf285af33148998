package dev.ville.engine;

import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.report.Hole;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Accounts for the records that were rejected, in each track: as holes, or under {@code worst-case} as missing losses. */
final class Rejections {
    private final Scoreboard board;
    private final Tracks tracks;
    private final LabelJoin join;
    private final Tally<Count> counts;
    private final boolean finite;

    /** By track: the labels of a finite source that were rejected before any prediction came. */
    private final Map<String, Long> unplacedLabels = new HashMap<>(0);

    Rejections(Scoreboard board, LabelJoin join, Tally<Count> counts, boolean finite) {
        this.board = board;
        this.tracks = board.tracks;
        this.join = join;
        this.counts = counts;
        this.finite = finite;
    }

    /** Takes as much of a rejected record as could be read. */
    void lose(Sample.Kind kind, Sample remains, UnusableRecord why, Instant now) {
        if (kind == Sample.Kind.LABEL || (remains.lacksOutputs() && join.ids.hasPrediction(remains))) {
            tracks.forEach(track -> loseLabel(track, remains, why));
        } else if (kind != Sample.Kind.REQUEST) {
            losePrediction(remains, why, now);
        }
    }

    private void loseLabel(Track track, Sample remains, UnusableRecord why) {
        Sample prediction = join.ids.waiting(remains);
        Measured refused = track.remains(
                prediction == null
                        ? remains
                        : prediction.answered(remains.label(), null).at(remains.time()),
                why);
        // Under worst-case the label's prediction will be missing by itself.
        if (!needsHole(refused) || join.ids.isOfEarlierEpoch(remains)) {
            return;
        }
        if (prediction != null) {
            join.ids.carry(remains, hole(track, refused, Holes.Ageing.FROM_NOW));
        } else if (finite && counts.count(Count.PREDICTIONS) == 0) {
            unplacedLabels.merge(track.key(), 1L, Long::sum);
        } else {
            var unused = hole(track, refused, join.ageingOfLabel());
        }
    }

    /** A prediction has got no label. Any rejected one may have been its own, but the recent range lacks no more than all. */
    void gaveUp(Sample prediction) {
        for (Track track : tracks) {
            long unplaced = unplacedLabels.getOrDefault(track.key(), 0L);
            if (unplaced > 0
                    && track.series.holes(Hole.REJECTED_LABEL) < unplaced
                    && track.remains(
                                    prediction.answered(null, null),
                                    new UnusableRecord(UnusableRecord.Reason.MALFORMED, ""))
                            .own()
                            .applies()) {
                var unused = track.addHole(Hole.REJECTED_LABEL, Double.NaN, prediction, true, Holes.Ageing.FROM_NOW);
            }
        }
    }

    private void losePrediction(Sample remains, UnusableRecord why, Instant now) {
        if (remains.id() != null || remains.label() != null || !remains.lacksOutputs()) {
            counts.add(Count.PREDICTIONS);
        }
        Sample known = join.ids.withEarlyLabel(remains);
        boolean missing = false;
        for (Track track : tracks) {
            Measured refused = track.remains(known, why);
            if (needsHole(refused)) {
                var unused = hole(track, refused, Holes.Ageing.FROM_NEXT_PREDICTION);
            }
            missing |= isMissing(refused);
        }
        if (missing) {
            enqueueStandIn(remains, why, now);
        }
    }

    /** Under {@code worst-case} a sample that is refused is a missing loss, unless its loss is known to pass the top. */
    private boolean isMissing(Measured refused) {
        return refused.own().applies()
                && tracks.main.settings().labelsOrDefaults().worstCase()
                && !refused.own().isTooLarge();
    }

    /**
     * In order of arrival a missing loss counts at another time than the predictions around it, so while any of those wait there
     * is a hole as well.
     */
    private boolean needsHole(Measured refused) {
        return refused.own().applies()
                && (!isMissing(refused) || (!join.keepsOrder() && counts.count(Count.WAITING) > 0));
    }

    private static Carried hole(Track track, Measured refused, Holes.Ageing ageing) {
        Score own = refused.own();
        boolean ofOutput = own.output().fault() != null
                || (own.fault() != null
                        && own.fault().reason() == UnusableRecord.Reason.MISSING_FIELD
                        && refused.sample().id() != null
                        && refused.sample().lacksOutputs());
        Hole kind = SeriesSet.kindOf(own, ofOutput ? Hole.UNUSABLE : Hole.REJECTED, track.settings());
        return track.addHole(kind, own.loss(), refused.sample(), true, ageing);
    }

    /** A sample that holds nothing but a refusal without words keeps the record's place among the predictions. */
    private void enqueueStandIn(Sample remains, UnusableRecord why, Instant now) {
        Served refusal = Served.unusable(new UnusableRecord(why.reason(), ""));
        Sample standIn = new Sample(
                        null, remains.time(), remains.timed(), Map.of(), 0, remains.segment(), refusal, Map.of(), null)
                .marked(Marks.NONE.withVersion(remains.knownVersion()));
        LabelJoin.Step step = join.inTurn(standIn, now.toEpochMilli());
        step.commit().run();
        tracks.releases.predicted(standIn, join.queue.end());
        if (step.outcome() == LabelJoin.Outcome.READY) {
            takeInTurn(measureStandIn(standIn), now);
        } else {
            board.hold(measureStandIn(standIn));
        }
    }

    static boolean isStandIn(Sample sample) {
        return sample.served().fault() != null
                && sample.served().fault().detail().isEmpty();
    }

    Measured measureStandIn(Sample standIn) {
        return tracks.main.remains(
                standIn, Objects.requireNonNull(standIn.served().fault()).refusal());
    }

    /** Takes a stand-in, or a sample that the main track refused when its turn came. */
    void takeInTurn(Measured ofMain, Instant now) {
        for (Track track : tracks) {
            Measured refused = track.measure(ofMain);
            if (isMissing(refused)) {
                board.addWorstCase(track, refused, now);
                track.series.addHoleOfParts(refused.sample());
            } else if (refused.own().applies()) {
                var unused = hole(track, refused, Holes.Ageing.FROM_NOW);
            }
        }
    }
}
