package dev.ville.engine;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.join.WaitQueue;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.time.Instant;

/**
 * Takes a monitor's records to its {@link Scoreboard}.
 *
 * <p>A record goes one way: the {@link LabelJoin} says which sample it makes, the {@link Measurer} works out that sample's
 * losses, and the scoreboard takes them and sends what follows. Only the measuring refuses values, and the join's step is
 * committed after it, so a record that is refused has changed nothing until {@link Rejections} hears of it.
 */
final class Intake {
    final LabelJoin join;
    final Rejections rejections;
    private final Setup setup;
    private final Scoreboard board;

    private final Silence silence;
    private final Tally<Count> counts;
    private final Tally<UnusableRecord.Reason> rejected;

    private final Leaks leaks;
    private Measurer measurer;

    Intake(
            Setup setup,
            Scoreboard board,
            Silence silence,
            Tally<Count> counts,
            Tally<UnusableRecord.Reason> rejected,
            Store ids,
            StateWriter writer,
            boolean finite) {
        this.setup = setup;
        this.board = board;
        this.silence = silence;
        this.counts = counts;
        this.rejected = rejected;

        measurer = board.tracks.main.measurer();
        leaks = new Leaks(board, this::join);
        join = new LabelJoin(ids, writer, counts, setup.settings(), leaks, finite);
        rejections = new Rejections(board, join, counts, finite);
    }

    private LabelJoin join() {
        return join;
    }

    void configure(MonitorSettings next) {
        join.configure(next);
        measurer = board.tracks.main.measurer();
    }

    /** Takes a record: a prediction, its label, or both. */
    void take(Sample.Kind kind, Sample record, Instant now) {
        if (kind == Sample.Kind.UPDATE) {
            requireId(record, "a changed row, which would otherwise count twice,");
        }
        if (kind == Sample.Kind.SNAPSHOT && (record.id() == null || join.ids.hasForgotten())) {
            // There is no telling whether the row was counted before.
            counts.add(Count.IGNORED);
        } else if (kind == Sample.Kind.REQUEST) {
            takeRequest(record, now);
        } else if (kind == Sample.Kind.LABEL) {
            // Where every sample has brought its own label, one without a prediction is no label for another.
            boolean allBroughtTheirOwn = counts.count(Count.LABELLED) > 0 && !counts.hasOccurred(Count.WAITING);
            takeLabel(record.answer(), settings().labels() == null && allBroughtTheirOwn, now);
        } else if (isOnlyALabel(record)) {
            takeLabel(record.answer(), true, now);
        } else {
            takePrediction(board.tracks.forecast(record, board.champion(record)), now);
        }
    }

    /** Where no labels are configured, a record that lacks a prediction is more likely misread, unless its id is known. */
    private boolean isOnlyALabel(Sample record) {
        if (record.label() == null
                || measurer.isServed(record)
                || (!record.features().isEmpty() && !board.hasServedSubject())) {
            return false;
        }
        if (record.served().fault() != null) {
            return join.ids.hasPrediction(record);
        }
        return settings().labels() != null || join.ids.knows(record);
    }

    private void takePrediction(Sample record, Instant now) {
        boolean answered = measurer.isAnswered(record);
        if (!answered) {
            measurer.check(record);
            if (settings().labels() == null
                    && (record.id() == null || !(measurer.isServed(record) || measurer.isJudged(record)))) {
                takeUnlabelled(record, now);
                return;
            }
            if (record.id() == null && settings().labelsOrDefaults().worstCase()) {
                follow(join.inTurn(record, now.toEpochMilli()), now);
                leaks.arrived(record, join.queue.end());
                counts.add(Count.PREDICTIONS);
                return;
            }
            requireId(record, "a prediction that waits for its label");
        }
        LabelJoin.Step step = join.prediction(record, answered, now.toEpochMilli());
        if (answered && !record.equals(step.sample())) {
            measurer.check(record);
        }
        follow(step, now);
    }

    /** A record that nothing can be joined to, since it lacks an id or an output. */
    private void takeUnlabelled(Sample record, Instant now) {
        Served.Fault fault = record.served().fault();
        if (record.id() != null && fault != null && settings().trainer() == null) {
            throw fault.refusal();
        }
        if (record.id() != null
                && (!measurer.mayLackOutput(record) || (settings().trainer() != null && board.hasServedSubject()))) {
            join.unanswered(record, now.toEpochMilli());
        }
        if (!record.lacksOutputs() || record.marks().proxy() != null) {
            leaks.arrived(record, 0);
        }
        counts.add(Count.UNLABELLED);
    }

    private void takeLabel(Sample answer, boolean suspect, Instant now) {
        requireId(answer, "a label without its prediction");
        measurer.check(answer);
        if (measurer.isAnswered(answer)) {
            follow(join.label(answer, suspect, now.toEpochMilli()), now);
        } else {
            counts.add(Count.IGNORED);
        }
    }

    private void takeRequest(Sample request, Instant now) {
        if (settings().trainer() == null
                && settings().segmentBy().isEmpty()
                && request.marks().namedVersion() == null) {
            counts.add(Count.IGNORED);
        } else {
            requireId(request, "a request");
            join.request(request, now.toEpochMilli());
        }
    }

    private static void requireId(Sample record, String what) {
        if (record.id() == null) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD, what + " needs an id (name its field with --id)");
        }
    }

    private void follow(LabelJoin.Step step, Instant now) {
        Sample sample = step.sample();
        boolean earlier = step.outcome() == LabelJoin.Outcome.OF_EARLIER_EPOCH;
        Measured measured = sample == null || earlier ? null : measure(sample);
        step.commit().run();
        if (sample != null && earlier) {
            takeEarlier(sample);
            heard(sample, now);
        }
        if (measured == null || step.outcome() == LabelJoin.Outcome.WAITS) {
            return;
        }
        if (step.outcome() == LabelJoin.Outcome.READY) {
            count(measured, now);
        } else {
            board.hold(measured);
        }
        // Neither a posterior nor a challenger speaks for the user's model, so they do not keep it fresh.
        if (measurer.isAnswered(measured.sample())
                && (measured.own().served() || (!board.hasServedSubject() && !measured.isOfOthersOnly()))) {
            heard(measured.sample(), now);
            board.tracks.releases.heard(measured.sample());
        }
    }

    private void heard(Sample sample, Instant now) {
        silence.heard(sample, now);
        WatchedSeries whole = board.series.whole();
        if (whole.incidents.isFiring(Alert.Kind.STALE)) {
            whole.incidents.calm(Alert.Kind.STALE, now, 1);
            board.tracks.recover(now);
        }
    }

    private Measured measure(Sample sample) {
        Measured measured = measurer.measure(board.caveats.watch.reconciled(sample), board.champion(sample));
        board.requireFit(sample);
        return measured;
    }

    /** It is the turn of a sample that has its label, or counts as its worst case. */
    private void count(Measured first, Instant now) {
        Measured measured = first;
        if (board.series.hasProvisionalChampion() && measurer.namesChampion(first.sample())) {
            board.startEpoch("the first samples held only a challenger's output", settings(), now);
            measured = measurer.measure(first.sample(), null);
        }
        if (measurer.isAnswered(measured.sample())) {
            board.add(measured, now);
        } else {
            counts.add(Count.UNLABELLED);
            board.addWorstCase(measured, now);
        }
    }

    /** A prediction belongs to the epoch in which it arrived, whenever its label comes. */
    private void takeEarlier(Sample sample) {
        counts.add(Count.EARLIER_EPOCH);
        try {
            measurer.check(sample.answer());
            board.requireFit(sample);
        } catch (UnusableRecord e) {
            // It does not fit the new loss or the new model's features, so the trainer has no use for it either.
            return;
        }
        board.addForTraining(sample);
    }

    /** A sample that has waited is measured under the settings of the time when it counts. */
    WaitQueue.Receiver due(Instant now) {
        return (waited, exit, ofThisEpoch) -> {
            LabelSettings labels = settings().labelsOrDefaults();
            boolean gaveUp = exit == WaitQueue.Exit.GAVE_UP;
            Sample sample = gaveUp ? waited.answered(labels.defaultLabel(), null) : waited;
            if (gaveUp && (!labels.worstCase() || !ofThisEpoch)) {
                counts.add(Count.UNLABELLED);
            }
            if (gaveUp) {
                rejections.gaveUp(waited);
            }
            if (!ofThisEpoch) {
                takeEarlier(sample);
            } else if (!gaveUp || !labels.leavesOut()) {
                takeInTurn(sample, !gaveUp, now);
            }
        };
    }

    private void takeInTurn(Sample sample, boolean wasHeld, Instant now) {
        Measured measured;
        try {
            measured = Rejections.isStandIn(sample) ? rejections.measureStandIn(sample) : measure(sample);
        } catch (UnusableRecord e) {
            // The settings changed while it waited, or its default label takes its loss out of range.
            rejected.add(e.reason());
            measured = measurer.remains(sample, e);
        }
        if (wasHeld) {
            board.release(measured);
        }
        if (measured.champion() == null && measured.own().fault() != null) {
            rejections.takeInTurn(measured, now);
        } else {
            if (!wasHeld && sample.label() != null && !measured.isOfOthersOnly()) {
                board.tracks.releases.defaulted(sample);
            }
            if (!wasHeld && join.isOutOfStep()) {
                board.defaulted(measured);
            }
            count(measured, now);
        }
    }

    private MonitorSettings settings() {
        return setup.settings();
    }
}
