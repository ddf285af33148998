package dev.ville.engine;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.join.Witness;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Hole;
import java.util.function.Supplier;

/** For each way in which the join keeps a sample from its series, says what could hide there, and enters it as a hole. */
final class Leaks implements Witness {
    private final Setup setup;
    private final Scoreboard board;
    private final SeriesSet series;
    private final Supplier<Measurer> measurer;
    private final Supplier<LabelJoin> join;

    Leaks(Setup setup, Scoreboard board, Supplier<Measurer> measurer, Supplier<LabelJoin> join) {
        this.setup = setup;
        this.board = board;
        this.series = board.series;
        this.measurer = measurer;
        this.join = join;
    }

    @Override
    public Carried predicted(Sample prediction) {
        return series.pickUp(prediction);
    }

    @Override
    public boolean isOfOthersOnly(Sample prediction) {
        return !prediction.models().isEmpty() && measured(prediction).isOfOthersOnly();
    }

    private Measured measured(Sample sample) {
        try {
            return measurer.get().measure(sample, board.champion(sample));
        } catch (UnusableRecord e) {
            return measurer.get().remains(sample, e);
        }
    }

    @Override
    public void renew(Carried holes, Sample prediction) {
        series.renew(holes, prediction);
    }

    @Override
    public Carried passedOver(Hole why, Sample sample, boolean pending) {
        MonitorSettings settings = setup.settings();
        LabelSettings labels = settings.labelsOrDefaults();
        String byDefault = labels.defaultLabel();
        // Under worst-case the prediction is a missing loss, but in order of arrival only once its wait has ended.
        if (why == Hole.LATE
                && ((labels.worstCase() && (join.get().keepsOrder() || !pending))
                        || (byDefault != null && byDefault.equals(sample.label())))) {
            return Carried.NONE;
        }
        Hole kind = why == Hole.LATE && byDefault != null ? Hole.CONTRADICTED : why;
        Measured measured = measured(sample);
        Score own = measured.own();
        series.addModelHoles(kind, measured);
        if (!own.applies() || measured.isOfOthersOnly() || (kind == Hole.REPEAT && !own.hasLoss())) {
            return Carried.NONE;
        }
        double loss = own.hasLoss() ? settings.limitedLoss().capped(own.loss()) : own.loss();
        boolean ofAnyModel = measured.champion() == null && !own.served();
        // A labelled sample belongs with the default labels around it, which are still to come.
        boolean trails = !pending && why != Hole.LATE && join.get().isOutOfStep();
        return series.addHole(
                SeriesSet.kindOf(own, kind, settings),
                loss,
                sample,
                ofAnyModel,
                trails ? Holes.Ageing.FROM_NEXT_PREDICTION : Holes.Ageing.FROM_NOW);
    }

    @Override
    public void countedBefore(Sample sample) {
        Measured measured = measured(sample);
        Score own = measured.own();
        if (own.applies() && !measured.isOfOthersOnly()) {
            LimitedLoss limited = setup.settings().limitedLoss();
            board.caveats.balance.passed(
                    own.hasLoss()
                            ? limited.capped(own.loss())
                            : Charges.top(setup.settings().series()));
        }
    }

    @Override
    public void unpaired(Sample sample) {
        series.addPairHoles(measured(sample));
    }

    @Override
    public boolean orphaned(Sample answer) {
        if (!setup.settings().limitedLoss().unlimited().applies(Served.NOTHING, answer.label())) {
            return false;
        }
        var unused =
                series.addHole(Hole.ORPHAN, Double.NaN, answer, true, join.get().ageingOfLabel());
        return true;
    }

    @Override
    public void adopted() {
        series.closeOrphan();
    }
}
