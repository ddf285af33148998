package dev.ville.engine.join;

import static dev.ville.engine.join.Timing.ownTime;
import static dev.ville.engine.join.Timing.time;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Carried;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.engine.join.Ledger.Slot;
import dev.ville.model.Clues;
import dev.ville.model.Ids;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins predictions and labels by id, and lets each id count once.
 *
 * <p>An id's first prediction and first label count, in whichever order they come. A label is late if its own time is more
 * than the wait after its prediction's, or if the prediction has already given up. A record changes nothing until its {@link
 * Step} is committed, so that the joined sample can still be refused.
 */
public final class LabelJoin {

    /** What becomes of the sample that a record brings or completes. */
    public enum Outcome {
        /** It waits for its label. */
        WAITS,
        /** It has its label or will never get one, and waits for the predictions before it. */
        HELD,
        /** The same, and it is its turn. */
        READY,
        /** It has its label, and its epoch has ended. */
        OF_EARLIER_EPOCH
    }

    /**
     * What a record would do. {@code commit} does it, and must run before the join is used again.
     *
     * @param sample null if there is none, as for a repeat, or a label that is early or late
     */
    public record Step(@Nullable Sample sample, Outcome outcome, Runnable commit) {
        static Step without(Runnable commit) {
            return new Step(null, Outcome.WAITS, commit);
        }

        Step then(Runnable more) {
            return new Step(sample, outcome, () -> {
                commit.run();
                more.run();
            });
        }
    }

    public final WaitQueue queue;
    public final KnownIds ids;
    private final Ledger ledger;
    private final Repeats repeats;
    private final Tally<Count> counts;
    private final Witness witness;
    private final boolean finite;
    private LabelSettings labels;
    private final Timing timing = new Timing();

    /** These two are for a source that ends, and is not saved. */
    private final LatestLabels latestLabels = new LatestLabels();

    private boolean sawDefaultLabel;

    /** A {@code finite} source has no wall clock, so its waits end only with {@link #endWaits}. */
    public LabelJoin(
            Store store,
            StateWriter writer,
            Tally<Count> counts,
            MonitorSettings settings,
            Witness witness,
            boolean finite) {
        this.ledger = new Ledger(store, writer);
        this.counts = counts;
        this.witness = witness;
        this.finite = finite;
        queue = new WaitQueue(ledger, counts, witness);
        ids = new KnownIds(ledger, queue);
        repeats = new Repeats(ledger, queue, counts, witness);
        configure(settings);
    }

    /** Adds what the join keeps besides its store. */
    public void storeIn(Sections head) {
        queue.storeIn(head);
        head.with(Section.LABEL_DELAY, timing);
    }

    public void configure(MonitorSettings settings) {
        labels = settings.labelsOrDefaults();
        long horizon = settings.idHorizon().toMillis();
        timing.configure(labels.patience().toMillis(), horizon);
        queue.configure(labels.patience().toMillis(), horizon, isOutOfStep());
    }

    /**
     * Whether samples count in the order of their predictions. In a finite source default labels all come at the end, and in
     * order of arrival they would push every real label out of the recent range.
     */
    public boolean keepsOrder() {
        return labels.inPredictionOrder() || (finite && labels.defaultLabel() != null);
    }

    /** Whether default labels count later than the real labels of the predictions around them. */
    public boolean isOutOfStep() {
        return labels.defaultLabel() != null && !keepsOrder();
    }

    /** A label's neighbours count at once, unless samples are held back or unlabelled ones are still to count. */
    public Holes.Ageing ageingOfLabel() {
        return keepsOrder() || !labels.leavesOut() ? Holes.Ageing.FROM_NEXT_PREDICTION : Holes.Ageing.FROM_NOW;
    }

    /** What becomes of a sample that arrives now and needs no label. */
    private Outcome turn() {
        return keepsOrder() && (!ledger.isSettled() || queue.leftAnyWaiting()) ? Outcome.HELD : Outcome.READY;
    }

    /** Takes a prediction, which is {@code answered} if it brings its own label or loss. Only then may it lack an id. */
    public Step prediction(Sample record, boolean answered, long now) {
        String id = record.id();
        Known known = id == null ? null : current(id, record);
        if (known != null && known.phase() != Phase.EARLY) {
            return again(known, record, answered, now);
        }
        Sample requested = known == null || known.request() == null ? record : record.requestedBy(known.request());
        Sample early = known == null ? null : known.answer();
        boolean joins = early != null && !timing.isLate(ownTime(requested), early);
        Sample sample = early != null && joins
                ? requested.answered(early.label(), early.served().loss())
                : requested;
        Outcome outcome = answered || joins ? turn() : Outcome.WAITS;
        return new Step(sample, outcome, () -> {
            requireStorable(sample, outcome);
            if (known != null && known.orphan()) {
                counts.subtract(Count.ORPHANED);
                witness.adopted(Objects.requireNonNull(early));
            }
            counts.add(Count.PREDICTIONS);
            counts.add(outcome == Outcome.WAITS ? Count.WAITING : Count.LABELLED);
            long slot = enqueue(sample, outcome, now);
            witness.arrived(sample, outcome == Outcome.READY ? 0 : slot + 1);
            if (id != null) {
                var waiting = Known.waiting(known, slot, ownTime(sample), record);
                Known entry = outcome == Outcome.WAITS
                        ? waiting
                        : waiting.answered(sample.answer(), false).with(Phase.SETTLED, sample);
                ledger.put(id, entry);
                if (early != null) {
                    takeEarly(entry, early, record, answered, joins);
                }
            }
        });
    }

    /** A further prediction under an id. A shadow model's output may come in a record of its own, and is no repeat. */
    private Step again(Known known, Sample record, boolean answered, long now) {
        String id = Objects.requireNonNull(record.id());
        Slot slot = known.phase() == Phase.WAITING ? ledger.slot(known.slot()) : null;
        Sample first = slot == null ? known.outputs() : slot.sample();
        boolean addsModels = first != null
                && !record.lacksOutputs()
                && !first.sharesAModelWith(record)
                && (witness.isOfOthersOnly(first) || witness.isOfOthersOnly(record))
                && queue.isOfThisEpoch(known.slot());
        if (first != null && addsModels && slot != null) {
            // The version and the forecasts are the champion's.
            boolean ofChampion = !witness.isOfOthersOnly(record);
            Sample merged = first.withOutputsOf(record).marked((ofChampion ? record : first).marks());
            Slot both = slot.holding(merged, false);
            Step step = answered && known.answer() == null && !timing.isLate(known.time(), record)
                    ? join(id, known, both, record.answer(), now)
                    : new Step(merged, Outcome.WAITS, () -> {
                        ledger.requireStorable(merged);
                        queue.replace(known.slot(), both);
                    });
            return step.then(() -> witness.arrived(record, known.slot() + 1));
        }
        if (first != null && addsModels && known.answer() != null) {
            Sample sample = record.answered(known.answer().label(), null).withoutId();
            Step step = inTurn(sample, now);
            return step.then(() -> {
                witness.arrived(sample, ledger.tail());
                witness.unpaired(sample.withOutputsOf(first));
                ledger.put(id, known.with(Phase.SETTLED, first.withOutputsOf(record)));
            });
        }
        String source = record.clues().source();
        if (source != null && known.isOfOtherSource(record) && !(answered && known.answer() == null)) {
            return answered
                    ? prediction(record.withId(Ids.ofSource(id, source), Clues.NONE), true, now)
                    : Step.without(() -> repeats.sharedId(known, record));
        }
        return answered ? label(record, false, now) : Step.without(() -> repeats.again(known, record, false));
    }

    /** Takes a sample without an id, which waits for no label. If it has none, it counts as its worst case. */
    public Step inTurn(Sample sample, long now) {
        Outcome outcome = turn();
        return new Step(sample, outcome, () -> {
            requireStorable(sample, outcome);
            if (outcome == Outcome.HELD) {
                long unused = enqueue(sample, outcome, now);
            }
        });
    }

    private void requireStorable(Sample sample, Outcome outcome) {
        if (outcome != Outcome.READY) {
            ledger.requireStorable(sample);
        }
    }

    private long enqueue(Sample sample, Outcome outcome, long now) {
        queue.heard(time(sample), true, now);
        Carried holes = witness.predicted(sample);
        if (outcome != Outcome.READY) {
            return queue.add(new Slot(sample.id(), now, sample, outcome == Outcome.HELD, holes));
        }
        return sample.id() == null ? Ledger.NO_SLOT : mark(sample.id(), now);
    }

    private void takeEarly(Known known, Sample early, Sample prediction, boolean answered, boolean joins) {
        counts.subtract(Count.UNMATCHED);
        if (joins) {
            timing.noteDelay(prediction, early);
        }
        if (answered) {
            repeats.twoLabels(known, prediction, joins ? prediction : early);
        } else if (!joins) {
            repeats.late(known, early);
        }
    }

    /**
     * Takes a label, which has an id.
     *
     * @param suspect whether the record may as well be a sample whose prediction is missing
     */
    public Step label(Sample record, boolean suspect, long now) {
        String id = Objects.requireNonNull(record.id());
        Sample answer = record.answer();
        Known known = ledger.known(id);
        if (known != null
                && known.answer() == null
                && known.phase() == Phase.WAITING
                && !timing.isLate(known.time(), answer)) {
            return join(id, known, ledger.slot(known.slot()), answer, now);
        }
        return Step.without(() -> {
            keep(id, known, record, suspect, now);
            heardLabel(record, now);
        });
    }

    /** A label that completes no sample. */
    private void keep(String id, @Nullable Known known, Sample record, boolean suspect, long now) {
        Sample answer = record.answer();
        if (known == null || (known.answer() != null && timing.isPastHorizon(ownTime(known.answer()), answer))) {
            keepEarly(id, Known.early(mark(id, now), ownTime(answer)), answer, suspect);
        } else if (known.answer() != null) {
            repeats.again(known, record, true);
        } else if (known.phase() == Phase.EARLY) {
            // The model was asked, and no answer of its has come.
            keepEarly(id, known, answer, true);
        } else {
            ledger.put(id, known.answered(answer, false));
            repeats.late(known, answer);
        }
    }

    private void keepEarly(String id, Known known, Sample answer, boolean suspect) {
        boolean orphan = suspect && witness.orphaned(answer);
        counts.add(Count.UNMATCHED);
        if (orphan) {
            counts.add(Count.ORPHANED);
        }
        ledger.put(id, known.answered(answer, orphan));
    }

    private Step join(String id, Known known, Slot slot, Sample answer, long now) {
        Sample prediction = Objects.requireNonNull(slot.sample());
        Sample sample = prediction.answered(answer.label(), answer.served().loss());
        Outcome inEpoch = keepsOrder() && known.slot() >= ledger.open() ? Outcome.HELD : Outcome.READY;
        Outcome outcome = queue.isOfThisEpoch(known.slot()) ? inEpoch : Outcome.OF_EARLIER_EPOCH;
        return new Step(sample, outcome, () -> {
            if (outcome == Outcome.HELD) {
                queue.hold(known.slot(), slot.holding(sample, true));
            } else {
                queue.replace(known.slot(), slot.emptied());
            }
            if (outcome == Outcome.READY) {
                witness.renew(slot.carried(), sample);
            }
            ledger.put(id, known.answered(answer, false).with(Phase.SETTLED, sample));
            counts.subtract(Count.WAITING);
            counts.add(Count.LABELLED);
            timing.noteDelay(prediction, answer);
            heardLabel(answer, now);
        });
    }

    private void heardLabel(Sample record, long now) {
        queue.heard(time(record), false, now);
        if (finite && record.lacksOutputs() && ownTime(record) <= now) {
            latestLabels.add(ownTime(record));
        }
        sawDefaultLabel |= finite && Objects.equals(record.label(), labels.defaultLabel());
    }

    /** Takes the request that goes with a prediction. It has an id. */
    public void request(Sample request, long now) {
        ledger.requireStorable(request);
        String id = Objects.requireNonNull(request.id());
        Known known = current(id, request);
        if (known == null) {
            ledger.put(id, Known.early(mark(id, now), ownTime(request)).requested(request));
        } else if (known.phase() == Phase.EARLY) {
            ledger.put(id, known.requested(request));
        } else {
            Slot slot = known.slot() == Ledger.NO_SLOT ? null : ledger.slot(known.slot());
            if (slot == null || slot.sample() == null) {
                counts.add(Count.IGNORED);
            } else {
                queue.replace(known.slot(), slot.holding(slot.sample().requestedBy(request), slot.ready()));
            }
        }
    }

    /** Takes a record that has an id, and neither an output nor a label. If a label comes for it, the output is missing. */
    public void unanswered(Sample record, long now) {
        String id = Objects.requireNonNull(record.id());
        Known known = current(id, record);
        if (known == null) {
            ledger.put(id, Known.early(mark(id, now), ownTime(record)).with(Phase.EARLY, record));
        } else if (known.phase() == Phase.EARLY && known.answer() != null && !known.orphan()) {
            counts.subtract(Count.UNMATCHED);
            keepEarly(id, known, known.answer(), true);
        }
    }

    /**
     * No more labels will come.
     *
     * @param asOf when they were exported; if null, the latest one's time stands in where a missing label would count
     */
    public void endWaits(@Nullable Instant asOf, WaitQueue.Receiver due) {
        long guess = labels.leavesOut()
                ? WaitQueue.UNKNOWN
                : latestLabels.exported(labels.patience().toMillis());
        long time = asOf == null ? guess : asOf.toEpochMilli();
        // Where the default label only ever comes as silence, the labels that are in are all of the other kind.
        boolean oneSided = labels.defaultLabel() != null && !sawDefaultLabel;
        queue.endWaits(time, labels.inPredictionOrder() || oneSided, due);
    }

    private long mark(String id, long now) {
        return queue.add(new Slot(id, now, null, true, Carried.NONE));
    }

    /** What is known of the id, unless this record's own time is so much later that the id is being used anew. */
    private @Nullable Known current(String id, Sample record) {
        Known known = ledger.known(id);
        return known != null && timing.isPastHorizon(known.time(), record) ? null : known;
    }

    public LabelDelay delay() {
        return timing.delay();
    }
}
