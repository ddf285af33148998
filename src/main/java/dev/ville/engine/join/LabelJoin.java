package dev.ville.engine.join;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.engine.join.Ledger.Slot;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins predictions and labels by id, and lets each id count once.
 *
 * <p>An id's first prediction and first label count, in whichever order they come. A label is late if its own time is
 * more than the wait after its prediction's, or if the prediction has already given up. Nothing is changed before the
 * sink has checked the joined sample.
 */
public final class LabelJoin {
    /** Topics are filled out of step, so even a prediction from long ago waits this long in real time. */
    private static final long LEEWAY = Duration.ofSeconds(10).toMillis();

    public interface Sink {
        /** Throws if the sample cannot be used. */
        void check(Sample sample);

        /** A prediction has got its label, though the sample may still be held back. */
        void labelled(Sample sample);

        /** The sample's turn has come. It has no label if its wait ended first. */
        void release(Sample sample, boolean answered);
    }

    private final Ledger ledger;
    private final WaitClock clock = new WaitClock();
    private final Tally<Count> counts;
    private final Sink sink;
    private LabelSettings labels = LabelSettings.DEFAULTS;
    private long wait;
    private long horizon;
    private LabelDelay delay = LabelDelay.NONE;

    /** The first open slot, while it is known to be waiting. */
    private @Nullable Slot blocker;

    public LabelJoin(Store store, Tally<Count> counts, Sink sink) {
        this.ledger = new Ledger(store);
        this.counts = counts;
        this.sink = sink;
    }

    public void configure(MonitorSettings settings) {
        labels = settings.labelsOrDefaults();
        wait = labels.patience().toMillis();
        horizon = settings.idHorizon().toMillis();
    }

    /** Takes a prediction, which is {@code answered} if it brings its own label or loss. Only then may it lack an id. */
    public void prediction(Sample record, boolean answered, long now) {
        String id = record.id();
        Known known = id == null ? null : current(id, record);
        if (known != null && known.phase() != Phase.EARLY) {
            if (answered) {
                label(record, now);
            } else {
                counts.add(Count.DUPLICATES);
            }
            return;
        }
        Sample sample = known == null || known.request() == null ? record : record.requestedBy(known.request());
        Sample early = known == null ? null : known.answer();
        boolean joins = early != null && !isLate(ownTime(sample), early);
        if (early != null && joins) {
            sample = sample.answered(early.label(), early.served().loss());
        }
        boolean ready = answered || joins;
        boolean held = !ready || (labels.inPredictionOrder() && !ledger.isSettled());
        sink.check(sample);
        if (held) {
            Entries.requireStorable(sample);
        }

        counts.add(Count.PREDICTIONS);
        clock.predicted(time(sample), now);
        clock.heard(time(sample), now, wait);
        if (early != null) {
            takeEarly(early, record, answered, joins);
        }
        if (id != null || held) {
            long slot = ledger.append(new Slot(id, now, held ? sample : null, ready));
            if (id != null) {
                Phase phase = ready ? Phase.SETTLED : Phase.WAITING;
                ledger.put(id, new Known(phase, slot, ownTime(sample), ready ? sample.answer() : early, null));
            }
        }
        if (ready) {
            complete(sample, held);
        } else {
            counts.add(Count.WAITING);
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
    public void label(Sample record, long now) {
        String id = Objects.requireNonNull(record.id());
        Sample answer = record.answer();
        Known known = ledger.known(id);
        if (known == null || (known.answer() != null && isBeyondHorizon(known.answer(), answer))) {
            counts.add(Count.UNMATCHED);
            ledger.put(id, new Known(Phase.EARLY, mark(id, now), ownTime(answer), answer, null));
        } else if (known.answer() != null) {
            repeat(known.answer(), answer);
        } else if (known.phase() == Phase.EARLY) {
            counts.add(Count.UNMATCHED);
            ledger.put(id, known.with(Phase.EARLY, answer));
        } else if (known.phase() == Phase.SETTLED || isLate(known.time(), answer)) {
            counts.add(Count.LATE);
            ledger.put(id, known.with(known.phase(), answer));
        } else {
            join(id, known, answer);
        }
        clock.heard(time(answer), now, wait);
    }

    private void join(String id, Known known, Sample answer) {
        Slot slot = ledger.slot(known.slot());
        Sample prediction = Objects.requireNonNull(slot.sample());
        Sample sample = prediction.answered(answer.label(), answer.served().loss());
        sink.check(sample);
        boolean held = labels.inPredictionOrder();
        replace(known.slot(), slot.holding(held ? sample : null, true));
        ledger.put(id, known.with(Phase.SETTLED, answer));
        counts.subtract(Count.WAITING);
        noteDelay(prediction, answer);
        complete(sample, held);
    }

    /** Takes the request that goes with a prediction. It has an id. */
    public void request(Sample request, long now) {
        Entries.requireStorable(request);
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
    public int advance(long read, int budget) {
        return advanceTo(Math.min(clock.ofPredictions(), read), read, budget);
    }

    /** The same, and by the wall clock if no record from the past has come for a while. */
    public int advanceWhenIdle(long read, int budget) {
        return advanceTo(Math.min(clock.whenIdle(read, wait), read), read, budget);
    }

    private int advanceTo(long time, long read, int budget) {
        return settle(time, read - Math.min(wait, LEEWAY), budget) + forget(read, budget);
    }

    public void endWaits() {
        settle(Long.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE);
    }

    private int settle(long time, long arrivedBefore, int budget) {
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
                sink.release(sample, slot.ready());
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

    private void complete(Sample sample, boolean held) {
        counts.add(Count.LABELLED);
        if (!held) {
            sink.release(sample, true);
        }
        sink.labelled(sample);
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

    public void save(ByteBuffer out) {
        ledger.save(out);
        clock.save(out);
        out.putLong(delay.labels()).putDouble(delay.total()).putDouble(delay.longest());
    }

    public void load(ByteBuffer in) {
        ledger.load(in);
        clock.load(in);
        delay = new LabelDelay(in.getLong(), in.getDouble(), in.getDouble());
    }
}
