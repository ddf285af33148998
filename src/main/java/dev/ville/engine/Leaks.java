package dev.ville.engine;

import dev.ville.config.LabelSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.join.Witness;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.Hole;
import java.util.List;
import java.util.function.Supplier;

/**
 * For each way in which the join keeps a sample from its series, says what could hide there, and enters it as a hole. Each
 * track judges that by its own loss.
 */
final class Leaks implements Witness {
    private final Scoreboard board;
    private final Tracks tracks;
    private final Supplier<LabelJoin> join;

    Leaks(Scoreboard board, Supplier<LabelJoin> join) {
        this.board = board;
        this.tracks = board.tracks;
        this.join = join;
    }

    @Override
    public Carried predicted(Sample prediction) {
        Carried holes = Carried.NONE;
        for (Track track : tracks) {
            holes = holes.plus(track.series.pickUp(prediction));
        }
        return holes;
    }

    @Override
    public void arrived(Sample prediction, long pendingUpTo) {
        if ((tracks.releases.isInUse() || !prediction.marks().equals(Marks.NONE)) && !isOfOthersOnly(prediction)) {
            tracks.arrived(prediction, pendingUpTo);
        }
    }

    @Override
    public boolean isOfOthersOnly(Sample prediction) {
        return !prediction.models().isEmpty()
                && measured(tracks.main, prediction).isOfOthersOnly();
    }

    private Measured measured(Track track, Sample sample) {
        return track.measure(sample, board.champion(sample));
    }

    @Override
    public void renew(Carried holes, Sample prediction) {
        tracks.forEach(track -> track.series.renew(holes, prediction));
    }

    @Override
    public Carried passedOver(Hole why, Sample sample, boolean pending) {
        LabelSettings labels = tracks.main.settings().labelsOrDefaults();
        String byDefault = labels.defaultLabel();
        // Under worst-case the prediction is a missing loss, but in order of arrival only once its wait has ended.
        if (why == Hole.LATE
                && ((labels.worstCase() && (join.get().keepsOrder() || !pending))
                        || (byDefault != null && byDefault.equals(sample.label())))) {
            return Carried.NONE;
        }
        Hole kind = why == Hole.LATE && byDefault != null ? Hole.CONTRADICTED : why;
        // A labelled sample belongs with the default labels around it, which are still to come.
        boolean trails = !pending && why != Hole.LATE && join.get().isOutOfStep();
        return tracks.stream()
                .map(track -> passedOver(
                        track, kind, sample, trails ? Holes.Ageing.FROM_NEXT_PREDICTION : Holes.Ageing.FROM_NOW))
                .reduce(Carried.NONE, Carried::plus);
    }

    private Carried passedOver(Track track, Hole kind, Sample sample, Holes.Ageing ageing) {
        Measured measured = measured(track, sample);
        Score own = measured.own();
        track.series.addModelHoles(kind, measured);
        if (!own.applies() || measured.isOfOthersOnly() || (kind == Hole.REPEAT && !own.hasLoss())) {
            return Carried.NONE;
        }
        double loss = own.hasLoss() ? track.settings().limitedLoss().capped(own.loss()) : own.loss();
        boolean ofAnyModel = measured.champion() == null && !own.served();
        return track.addHole(SeriesSet.kindOf(own, kind, track.settings()), loss, sample, ofAnyModel, ageing);
    }

    @Override
    public void countedBefore(Sample sample) {
        for (Track track : tracks) {
            Measured measured = measured(track, sample);
            if (track.belongs(measured)) {
                track.caveats.balance.passed(
                        measured.own().hasLoss()
                                ? track.loss(measured.own())
                                : Charges.top(track.settings().series()));
            }
        }
    }

    @Override
    public void unpaired(Sample sample) {
        tracks.forEach(track -> track.series.addPairHoles(measured(track, sample)));
    }

    @Override
    public boolean orphaned(Sample answer) {
        List<Track> lacking = mightCount(answer);
        for (Track track : lacking) {
            var unused = track.addHole(
                    Hole.ORPHAN, Double.NaN, answer, true, join.get().ageingOfLabel());
        }
        return !lacking.isEmpty();
    }

    @Override
    public void adopted(Sample answer) {
        mightCount(answer).forEach(track -> track.series.closeOrphan());
    }

    private List<Track> mightCount(Sample answer) {
        return tracks.stream()
                .filter(track -> track.measurer().applies(Served.NOTHING, answer.label()))
                .toList();
    }
}
