package dev.ville.engine;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.Witness;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.SeriesSet;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Hole;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** For each way in which a sample misses its series, says what could hide there, and enters it as a hole. */
final class Leaks implements Witness {
    private final Setup setup;
    private final Scoreboard board;
    private final SeriesSet series;
    private final Supplier<Measurer> measurer;
    private final BooleanSupplier keepsOrder;

    /** {@code keepsOrder} says whether samples count in the order of their predictions, and so may lag behind the records. */
    Leaks(Setup setup, Scoreboard board, Supplier<Measurer> measurer, BooleanSupplier keepsOrder) {
        this.setup = setup;
        this.board = board;
        this.series = board.series;
        this.measurer = measurer;
        this.keepsOrder = keepsOrder;
    }

    /** Under {@code worst-case} a sample that is refused is a missing loss, unless its loss is known to pass the top. */
    boolean countsAsMissing(Measured refused) {
        return setup.settings().labelsOrDefaults().worstCase() && !refused.own().isTooLarge();
    }

    /** Takes a sample that was refused. */
    void lost(Measured refused, Holes.Ageing ageing, Instant now) {
        Score own = refused.own();
        if (!own.applies()) {
            return;
        }
        if (countsAsMissing(refused)) {
            board.addWorstCase(refused, now);
            series.addHoleOfParts(refused.sample());
            return;
        }
        boolean ofOutput = own.output().fault() != null
                || (own.fault() != null
                        && own.fault().reason() == UnusableRecord.Reason.MISSING_FIELD
                        && refused.sample().id() != null
                        && refused.sample().lacksOutputs());
        Hole kind = SeriesSet.kindOf(own, ofOutput ? Hole.UNUSABLE : Hole.REJECTED, setup.settings());
        var unused = series.addHole(kind, own.loss(), refused.sample(), true, ageing);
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
        if (why == Hole.LATE && (labels.worstCase() || (byDefault != null && byDefault.equals(sample.label())))) {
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
        return series.addHole(SeriesSet.kindOf(own, kind, settings), loss, sample, ofAnyModel, Holes.Ageing.FROM_NOW);
    }

    @Override
    public boolean orphaned(Sample answer) {
        if (!setup.settings().limitedLoss().unlimited().applies(Served.NOTHING, answer.label())) {
            return false;
        }
        Holes.Ageing ageing = keepsOrder.getAsBoolean() ? Holes.Ageing.FROM_NEXT_PREDICTION : Holes.Ageing.FROM_NOW;
        var unused = series.addHole(Hole.ORPHAN, Double.NaN, answer, true, ageing);
        return true;
    }

    @Override
    public void adopted() {
        series.closeOrphan();
    }
}
