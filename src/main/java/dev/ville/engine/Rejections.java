package dev.ville.engine;

import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.report.Hole;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Accounts for the records that were rejected: as holes, or under {@code worst-case} as missing losses. */
final class Rejections {
    private final Setup setup;
    private final Scoreboard board;
    private final Supplier<Measurer> measurer;
    private final LabelJoin join;
    private final Tally<Count> counts;
    private final boolean finite;

    /** The labels of a finite source that were rejected before any prediction came. */
    private long unplacedLabels;

    Rejections(
            Setup setup,
            Scoreboard board,
            Supplier<Measurer> measurer,
            LabelJoin join,
            Tally<Count> counts,
            boolean finite) {
        this.setup = setup;
        this.board = board;
        this.measurer = measurer;
        this.join = join;
        this.counts = counts;
        this.finite = finite;
    }

    /** Takes as much of a rejected record as could be read. */
    void lose(Sample.Kind kind, Sample remains, UnusableRecord why, Instant now) {
        if (kind == Sample.Kind.LABEL || (remains.lacksOutputs() && join.ids.hasPrediction(remains))) {
            loseLabel(remains, why);
        } else if (kind != Sample.Kind.REQUEST) {
            losePrediction(remains, why, now);
        }
    }

    private void loseLabel(Sample remains, UnusableRecord why) {
        Sample prediction = join.ids.waiting(remains);
        Measured refused = measurer.get()
                .remains(
                        prediction == null
                                ? remains
                                : prediction.answered(remains.label(), null).at(remains.time()),
                        why);
        // Under worst-case the label's prediction will be missing by itself.
        if (!needsHole(refused) || join.ids.isOfEarlierEpoch(remains)) {
            return;
        }
        if (prediction != null) {
            join.ids.carry(remains, hole(refused, Holes.Ageing.FROM_NOW));
        } else if (finite && counts.count(Count.PREDICTIONS) == 0) {
            unplacedLabels++;
        } else {
            var unused = hole(refused, join.ageingOfLabel());
        }
    }

    /** A prediction has got no label. Any rejected one may have been its own, but the recent range lacks no more than all. */
    void gaveUp(Sample prediction) {
        if (unplacedLabels > 0 && board.series.holes(Hole.REJECTED_LABEL) < unplacedLabels) {
            Measured refused = measurer.get()
                    .remains(prediction.answered(null, null), new UnusableRecord(UnusableRecord.Reason.MALFORMED, ""));
            if (refused.own().applies()) {
                var unused =
                        board.series.addHole(Hole.REJECTED_LABEL, Double.NaN, prediction, true, Holes.Ageing.FROM_NOW);
            }
        }
    }

    private void losePrediction(Sample remains, UnusableRecord why, Instant now) {
        if (remains.id() != null || remains.label() != null || !remains.lacksOutputs()) {
            counts.add(Count.PREDICTIONS);
        }
        Measured refused = measurer.get().remains(join.ids.withEarlyLabel(remains), why);
        if (needsHole(refused)) {
            var unused = hole(refused, Holes.Ageing.FROM_NEXT_PREDICTION);
        }
        if (isMissing(refused)) {
            enqueueStandIn(remains, why, now);
        }
    }

    /** Under {@code worst-case} a sample that is refused is a missing loss, unless its loss is known to pass the top. */
    private boolean isMissing(Measured refused) {
        return refused.own().applies()
                && setup.settings().labelsOrDefaults().worstCase()
                && !refused.own().isTooLarge();
    }

    /**
     * In order of arrival a missing loss counts at another time than the predictions around it, so while any of those wait
     * there is a hole as well.
     */
    private boolean needsHole(Measured refused) {
        return refused.own().applies()
                && (!isMissing(refused) || (!join.keepsOrder() && counts.count(Count.WAITING) > 0));
    }

    private Carried hole(Measured refused, Holes.Ageing ageing) {
        Score own = refused.own();
        boolean ofOutput = own.output().fault() != null
                || (own.fault() != null
                        && own.fault().reason() == UnusableRecord.Reason.MISSING_FIELD
                        && refused.sample().id() != null
                        && refused.sample().lacksOutputs());
        Hole kind = SeriesSet.kindOf(own, ofOutput ? Hole.UNUSABLE : Hole.REJECTED, setup.settings());
        return board.series.addHole(kind, own.loss(), refused.sample(), true, ageing);
    }

    /** A sample that holds nothing but a refusal without words keeps the record's place among the predictions. */
    private void enqueueStandIn(Sample remains, UnusableRecord why, Instant now) {
        Served refusal = Served.unusable(new UnusableRecord(why.reason(), ""));
        var standIn = new Sample(
                null, remains.time(), remains.timed(), Map.of(), 0, remains.segment(), refusal, Map.of(), null);
        LabelJoin.Step step = join.inTurn(standIn, now.toEpochMilli());
        step.commit().run();
        if (step.outcome() == LabelJoin.Outcome.READY) {
            takeInTurn(measureStandIn(standIn), now);
        } else {
            board.caveats.hold(measureStandIn(standIn));
        }
    }

    static boolean isStandIn(Sample sample) {
        return sample.served().fault() != null
                && sample.served().fault().detail().isEmpty();
    }

    Measured measureStandIn(Sample standIn) {
        return measurer.get()
                .remains(
                        standIn,
                        Objects.requireNonNull(standIn.served().fault()).refusal());
    }

    /** Takes a stand-in, or a sample that was refused when its turn came. */
    void takeInTurn(Measured refused, Instant now) {
        if (isMissing(refused)) {
            board.addWorstCase(refused, now);
            board.series.addHoleOfParts(refused.sample());
        } else if (refused.own().applies()) {
            var unused = hole(refused, Holes.Ageing.FROM_NOW);
        }
    }
}
