package dev.ville.engine.join;

import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.engine.join.Ledger.Slot;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The predictions that have yet to count, in order of arrival. It ends their waits, and hands each on in its turn. */
public final class WaitQueue implements Stored {
    /** Topics are filled out of step, so even a prediction from long ago waits this long in real time. */
    private static final long LEEWAY = Duration.ofSeconds(10).toMillis();

    /** For {@link #endWaits}: it is not known when the labels were exported. */
    public static final long UNKNOWN = Long.MAX_VALUE;

    /** Why a sample leaves the queue. */
    public enum Exit {
        /** It was held for its turn. */
        RELEASED,
        /** Its wait ended without a label. */
        GAVE_UP
    }

    /** Takes a sample that had to wait, when its turn has come. */
    public interface Receiver {
        void take(Sample sample, Exit exit, boolean ofThisEpoch);
    }

    private final Ledger ledger;
    private final WaitClock clock = new WaitClock();
    private final Tally<Count> counts;
    private final Witness witness;
    private long wait;
    private long horizon;
    private boolean watchesBalance;
    private long firstOfEpoch;
    private long held;

    /** The first open slot, while it is known to be waiting. */
    private @Nullable Slot blocker;

    /** These two are for a source that ends, and is not saved. */
    private long firstLeftWaiting = Long.MAX_VALUE;

    private long endedBlindly;

    WaitQueue(Ledger ledger, Tally<Count> counts, Witness witness) {
        this.ledger = ledger;
        this.counts = counts;
        this.witness = witness;
    }

    void storeIn(Sections head) {
        head.with(Section.QUEUE, ledger).with(Section.WAIT_CLOCK, clock).with(Section.PENDING, this);
    }

    /** With {@code outOfStep}, default labels count later than the real ones around them. */
    void configure(long newWait, long newHorizon, boolean outOfStep) {
        watchesBalance = outOfStep;
        wait = newWait;
        horizon = newHorizon;
    }

    /** The predictions that are pending now belong to the epoch that ends. */
    public void startEpoch() {
        ledger.closeMarks();
        firstOfEpoch = ledger.tail();
    }

    public void beforeSaving() {
        ledger.closeMarks();
    }

    boolean isOfThisEpoch(long slot) {
        return slot == Ledger.NO_SLOT || slot >= firstOfEpoch;
    }

    /** Takes a prediction that has to wait or has an id, and returns the number of its slot. */
    long add(Slot slot) {
        held += slot.sample() != null && slot.ready() ? 1 : 0;
        return ledger.append(slot);
    }

    /** A waiting prediction has its label, and stays for its turn. */
    void hold(long number, Slot slot) {
        held++;
        replace(number, slot);
    }

    void replace(long number, Slot slot) {
        ledger.put(number, slot);
        if (number == ledger.open()) {
            blocker = null;
        }
    }

    /** Takes the time of any record. */
    void heard(long time, boolean ofPrediction, long now) {
        if (ofPrediction) {
            clock.predicted(time, now);
        }
        clock.heard(time, now, wait);
    }

    /** Does a little of what is due by the predictions' own times. All that was sent by {@code read} has been read. */
    public int advance(long read, int budget, Receiver due) {
        return settle(read, false, budget, due) + forget(read, budget);
    }

    /** The same, and by the wall clock if no record from the past has come for a while. */
    public int advanceWhenIdle(long read, int budget, Receiver due) {
        return settle(read, clock.isIdle(read, wait), budget, due) + forget(read, budget);
    }

    private int settle(long read, boolean idle, int budget, Receiver due) {
        int done = 0;
        for (; done < budget && !ledger.isSettled() && !leftAnyWaiting(); done++) {
            Slot slot = blocker == null ? ledger.slot(ledger.open()) : blocker;
            Sample sample = slot.sample();
            if (sample != null && !slot.ready() && !isOver(slot, sample, read, idle)) {
                blocker = slot;
                break;
            }
            release(slot, due);
        }
        return done;
    }

    /** A lull says nothing of a backfill's labels, which may be sent minutes after its predictions. */
    private boolean isOver(Slot slot, Sample sample, long read, boolean idle) {
        return (idle && slot.arrived() + wait < read)
                || (waitEnd(slot, sample) < Math.min(clock.ofPredictions(), read)
                        && slot.arrived() <= read - Math.min(wait, LEEWAY));
    }

    /** A prediction from the future, or from no time, waits from its arrival. */
    private long waitEnd(Slot slot, Sample sample) {
        return wait
                + (sample.time() == null
                        ? slot.arrived()
                        : Math.min(sample.time().toEpochMilli(), slot.arrived()));
    }

    /**
     * No more labels will come. A prediction whose wait had not ended when they were exported stays pending.
     *
     * @param asOf when that was, or {@link #UNKNOWN}
     * @param inTurn whether the samples that follow such a prediction stay pending too, although they have their labels
     */
    void endWaits(long asOf, boolean inTurn, Receiver due) {
        while (!ledger.isSettled()) {
            Slot slot = ledger.slot(ledger.open());
            Sample sample = slot.sample();
            boolean blind = asOf == UNKNOWN || sample == null || sample.time() == null;
            boolean over = sample == null || blind || waitEnd(slot, sample) <= asOf;
            if (sample == null || over || (slot.ready() && !(inTurn && leftAnyWaiting()))) {
                endedBlindly += blind && !slot.ready() ? 1 : 0;
                release(slot, due);
            } else {
                firstLeftWaiting = Math.min(firstLeftWaiting, ledger.open());
                blocker = null;
                ledger.settleOpen();
                witness.renew(slot.carried(), sample);
            }
        }
    }

    private void release(Slot slot, Receiver due) {
        long number = ledger.open();
        blocker = null;
        ledger.settleOpen();
        Sample sample = slot.sample();
        if (sample == null) {
            if (watchesBalance && slot.id() != null && isOfThisEpoch(number)) {
                pass(ledger.known(slot.id()), number);
            }
            return;
        }
        ledger.put(number, slot.emptied());
        if (slot.ready()) {
            // Format 1 did not count them.
            held = Math.max(0, held - 1);
        } else {
            giveUp(Objects.requireNonNull(slot.id()), number, sample);
        }
        if (isOfThisEpoch(number)) {
            witness.renew(slot.carried(), sample);
        }
        due.take(sample, slot.ready() ? Exit.RELEASED : Exit.GAVE_UP, isOfThisEpoch(number));
    }

    private void pass(@Nullable Known known, long slot) {
        if (known != null && known.slot() == slot && known.phase() == Phase.SETTLED && known.answer() != null) {
            Sample outputs = Objects.requireNonNullElse(known.outputs(), known.answer());
            witness.countedBefore(outputs.answered(
                    known.answer().label(), known.answer().served().loss()));
        }
    }

    private void giveUp(String id, long slot, Sample prediction) {
        counts.subtract(Count.WAITING);
        Known known = ledger.known(id);
        if (known != null && known.slot() == slot) {
            ledger.put(id, known.with(Phase.SETTLED, prediction));
        }
    }

    private int forget(long now, int budget) {
        int done = 0;
        for (int more = 1; more > 0 && done < budget; done += more) {
            more = ledger.forgetOneBefore(now - horizon);
        }
        return done;
    }

    /** The number that the next slot will have. */
    public long end() {
        return ledger.tail();
    }

    /** Whether no slot before this number is pending. */
    public boolean hasSettled(long upTo) {
        return upTo <= Math.min(ledger.open(), firstLeftWaiting);
    }

    /** How many samples wait only for their turn. */
    public long held() {
        return held;
    }

    boolean leftAnyWaiting() {
        return firstLeftWaiting != Long.MAX_VALUE;
    }

    /** How many waits {@link #endWaits} has ended without knowing whether their time was over. */
    public long endedBlindly() {
        return endedBlindly;
    }

    /** The time that the predictions have reached. */
    public long reached() {
        return clock.ofPredictions();
    }

    @Override
    public void save(StateWriter out) {
        out.whole(firstOfEpoch).whole(held);
    }

    @Override
    public void load(StateReader in) {
        firstOfEpoch = in.whole();
        held = in.whole();
    }
}
