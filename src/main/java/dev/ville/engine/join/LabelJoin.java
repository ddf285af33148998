package dev.ville.engine.join;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.engine.join.Ledger.Slot;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins predictions and labels by id, and lets each id count once.
 *
 * <p>An id's first prediction and first label count, in whichever order they come. A label is late if its own time is
 * more than the wait after its prediction's, or if the prediction has already given up. A record changes nothing
 * until its {@link Step} is committed, so that the joined sample can still be refused.
 */
public final class LabelJoin {
    /** Topics are filled out of step, so even a prediction from long ago waits this long in real time. */
    private static final long LEEWAY = Duration.ofSeconds(10).toMillis();

    /** What becomes of the sample that a record brings or completes. */
    public enum Outcome {
        /** It waits for its label. */
        WAITS,
        /** It has its label, and waits for the predictions before it. */
        HELD,
        /** It has its label, and it is its turn. */
        READY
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
    }

    /** Takes a sample that had to wait, when its turn has come. It has no label if its wait ended first. */
    public interface Receiver {
        void take(Sample sample, boolean answered);
    }

    private final Ledger ledger;
    private final WaitClock clock = new WaitClock();
    private final Tally<Count> counts;
    private boolean inPredictionOrder;
    private long wait;
    private long horizon;
    private LabelDelay delay = LabelDelay.NONE;

    /** The first open slot, while it is known to be waiting. */
    private @Nullable Slot blocker;

    public LabelJoin(Store store, StateWriter writer, Tally<Count> counts, MonitorSettings settings) {
        this.ledger = new Ledger(store, writer);
        this.counts = counts;
        configure(settings);
    }

    /** Adds what the join keeps besides its store. */
    public void storeIn(Sections head) {
        head.with(Section.QUEUE, ledger)
                .with(Section.WAIT_CLOCK, clock)
                .with(
                        Section.LABEL_DELAY,
                        Stored.of(
                                out -> out.whole(delay.labels())
                                        .number(delay.total())
                                        .number(delay.longest()),
                                in -> delay = new LabelDelay(in.whole(), in.number(), in.number())));
    }

    public void configure(MonitorSettings settings) {
        LabelSettings labels = settings.labelsOrDefaults();
        inPredictionOrder = labels.inPredictionOrder();
        wait = labels.patience().toMillis();
        horizon = settings.idHorizon().toMillis();
    }

    /** Takes a prediction, which is {@code answered} if it brings its own label or loss. Only then may it lack an id. */
    public Step prediction(Sample record, boolean answered, long now) {
        String id = record.id();
        Known known = id == null ? null : current(id, record);
        if (known != null && known.phase() != Phase.EARLY) {
            return answered ? label(record, now) : Step.without(() -> counts.add(Count.DUPLICATES));
        }
        Sample requested = known == null || known.request() == null ? record : record.requestedBy(known.request());
        Sample early = known == null ? null : known.answer();
        boolean joins = early != null && !isLate(ownTime(requested), early);
        Sample sample = early != null && joins
                ? requested.answered(early.label(), early.served().loss())
                : requested;
        Outcome labelled = inPredictionOrder && !ledger.isSettled() ? Outcome.HELD : Outcome.READY;
        Outcome outcome = answered || joins ? labelled : Outcome.WAITS;
        return new Step(sample, outcome, () -> {
            enqueue(sample, outcome, early, now);
            if (early != null) {
                takeEarly(early, record, answered, joins);
            }
        });
    }

    private void enqueue(Sample sample, Outcome outcome, @Nullable Sample early, long now) {
        String id = sample.id();
        boolean ready = outcome != Outcome.WAITS;
        boolean held = outcome != Outcome.READY;
        if (held) {
            ledger.requireStorable(sample);
        }
        counts.add(Count.PREDICTIONS);
        counts.add(ready ? Count.LABELLED : Count.WAITING);
        clock.predicted(time(sample), now);
        clock.heard(time(sample), now, wait);
        if (id != null || held) {
            long slot = ledger.append(new Slot(id, now, held ? sample : null, ready));
            if (id != null) {
                Phase phase = ready ? Phase.SETTLED : Phase.WAITING;
                ledger.put(id, new Known(phase, slot, ownTime(sample), ready ? sample.answer() : early, null));
            }
        }
    }

    private void takeEarly(Sample early, Sample prediction, boolean answered, boolean joins) {
        counts.subtract(Count.UNMATCHED);
        if (joins) {
            noteDelay(prediction, early);
        }
        if (answered) {
            repeat(early, prediction);
        } else if (!joins) {
            counts.add(Count.LATE);
        }
    }

    /** Takes a label, which has an id. */
    public Step label(Sample record, long now) {
        String id = Objects.requireNonNull(record.id());
        Sample answer = record.answer();
        Known known = ledger.known(id);
        if (known != null
                && known.answer() == null
                && known.phase() == Phase.WAITING
                && !isLate(known.time(), answer)) {
            return join(id, known, answer, now);
        }
        return Step.without(() -> {
            keep(id, known, answer, now);
            clock.heard(time(answer), now, wait);
        });
    }

    /** A label that completes no sample. */
    private void keep(String id, @Nullable Known known, Sample answer, long now) {
        if (known == null || (known.answer() != null && isBeyondHorizon(known.answer(), answer))) {
            counts.add(Count.UNMATCHED);
            ledger.put(id, new Known(Phase.EARLY, mark(id, now), ownTime(answer), answer, null));
        } else if (known.answer() != null) {
            repeat(known.answer(), answer);
        } else {
            counts.add(known.phase() == Phase.EARLY ? Count.UNMATCHED : Count.LATE);
            ledger.put(id, known.with(known.phase(), answer));
        }
    }

    private Step join(String id, Known known, Sample answer, long now) {
        Slot slot = ledger.slot(known.slot());
        Sample prediction = Objects.requireNonNull(slot.sample());
        Sample sample = prediction.answered(answer.label(), answer.served().loss());
        return new Step(sample, inPredictionOrder ? Outcome.HELD : Outcome.READY, () -> {
            replace(known.slot(), slot.holding(inPredictionOrder ? sample : null, true));
            ledger.put(id, known.with(Phase.SETTLED, answer));
            counts.subtract(Count.WAITING);
            counts.add(Count.LABELLED);
            noteDelay(prediction, answer);
            clock.heard(time(answer), now, wait);
        });
    }

    /** Takes the request that goes with a prediction. It has an id. */
    public void request(Sample request, long now) {
        ledger.requireStorable(request);
        String id = Objects.requireNonNull(request.id());
        Known known = current(id, request);
        if (known == null) {
            ledger.put(id, new Known(Phase.EARLY, mark(id, now), ownTime(request), null, request));
        } else if (known.phase() == Phase.EARLY) {
            ledger.put(id, new Known(Phase.EARLY, known.slot(), known.time(), known.answer(), request));
        } else {
            Slot slot = known.slot() == Ledger.NO_SLOT ? null : ledger.slot(known.slot());
            if (slot == null || slot.sample() == null) {
                counts.add(Count.IGNORED);
            } else {
                replace(known.slot(), slot.holding(slot.sample().requestedBy(request), slot.ready()));
            }
        }
    }

    /** Does a little of what is due by the predictions' own times. All that was sent by {@code read} has been read. */
    public int advance(long read, int budget, Receiver due) {
        return advanceTo(Math.min(clock.ofPredictions(), read), read, budget, due);
    }

    /** The same, and by the wall clock if no record from the past has come for a while. */
    public int advanceWhenIdle(long read, int budget, Receiver due) {
        return advanceTo(Math.min(clock.whenIdle(read, wait), read), read, budget, due);
    }

    private int advanceTo(long time, long read, int budget, Receiver due) {
        return settle(time, read - Math.min(wait, LEEWAY), budget, due) + forget(read, budget);
    }

    public void endWaits(Receiver due) {
        settle(Long.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE, due);
    }

    private int settle(long time, long arrivedBefore, int budget, Receiver due) {
        int done = 0;
        for (; done < budget && !ledger.isSettled(); done++) {
            long number = ledger.open();
            Slot slot = blocker == null ? ledger.slot(number) : blocker;
            Sample sample = slot.sample();
            if (sample != null && !slot.ready() && !(waitEnd(slot, sample) < time && slot.arrived() <= arrivedBefore)) {
                blocker = slot;
                break;
            }
            blocker = null;
            ledger.settleOpen();
            if (sample != null) {
                ledger.put(number, slot.holding(null, true));
                if (!slot.ready()) {
                    giveUp(Objects.requireNonNull(slot.id()), number);
                }
                due.take(sample, slot.ready());
            }
        }
        return done;
    }

    /** A prediction from the future, or from no time, waits from its arrival. */
    private long waitEnd(Slot slot, Sample sample) {
        return wait + (sample.time() == null ? slot.arrived() : Math.min(time(sample), slot.arrived()));
    }

    private void giveUp(String id, long slot) {
        counts.subtract(Count.WAITING);
        Known known = ledger.known(id);
        if (known != null && known.slot() == slot) {
            ledger.put(id, known.with(Phase.SETTLED, known.answer()));
        }
    }

    private int forget(long now, int budget) {
        int done = 0;
        while (done < budget && ledger.forgetOneBefore(now - horizon)) {
            done++;
        }
        return done;
    }

    private void repeat(Sample first, Sample again) {
        counts.add(Count.DUPLICATES);
        if (!Objects.equals(first.label(), again.label())
                || (first.label() == null
                        && !Objects.equals(first.served().loss(), again.served().loss()))) {
            counts.add(Count.CORRECTIONS);
        }
    }

    private void replace(long number, Slot slot) {
        ledger.put(number, slot);
        if (number == ledger.open()) {
            blocker = null;
        }
    }

    private long mark(String id, long now) {
        return ledger.append(new Slot(id, now, null, true));
    }

    /** What is known of the id, unless this record's own time is so much later that the id is being used anew. */
    private @Nullable Known current(String id, Sample record) {
        Known known = ledger.known(id);
        return known != null && isLater(known.time(), record, horizon) ? null : known;
    }

    private boolean isBeyondHorizon(Sample first, Sample again) {
        return isLater(ownTime(first), again, horizon);
    }

    private boolean isLate(long predicted, Sample answer) {
        return isLater(predicted, answer, wait);
    }

    private static boolean isLater(long start, Sample record, long span) {
        return start != Ledger.NO_TIME && record.timed() && time(record) - start > span;
    }

    private void noteDelay(Sample prediction, Sample answer) {
        if (prediction.time() != null && answer.time() != null) {
            delay = delay.plus((double) Math.max(0, time(answer) - time(prediction)) / 1000);
        }
    }

    private static long time(Sample sample) {
        return sample.time() == null ? Ledger.NO_TIME : sample.time().toEpochMilli();
    }

    private static long ownTime(Sample sample) {
        return sample.timed() ? time(sample) : Ledger.NO_TIME;
    }

    public boolean knows(String id) {
        return ledger.known(id) != null;
    }

    /** Whether an id that is not known could still have been counted before. */
    public boolean hasForgotten() {
        return ledger.hasForgotten();
    }

    /** The time that the predictions have reached. */
    public long reached() {
        return clock.ofPredictions();
    }

    public LabelDelay delay() {
        return delay;
    }
}
