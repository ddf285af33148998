package dev.ville.engine.join;

import dev.ville.model.Sample;
import dev.ville.report.LabelDelay;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;

/** Compares the times of an id's records: whether a label is late, whether the id is being used anew, and how long labels take. */
final class Timing implements Stored {
    private long patience;
    private long horizon;
    private LabelDelay delay = LabelDelay.NONE;

    /** Both are in milliseconds. */
    void configure(long nextPatience, long nextHorizon) {
        patience = nextPatience;
        horizon = nextHorizon;
    }

    boolean isPastHorizon(long first, Sample record) {
        return isLater(first, record, horizon);
    }

    boolean isLate(long predicted, Sample answer) {
        return isLater(predicted, answer, patience);
    }

    private static boolean isLater(long start, Sample record, long span) {
        return start != Ledger.NO_TIME && record.timed() && time(record) - start > span;
    }

    void noteDelay(Sample prediction, Sample answer) {
        if (prediction.time() != null && answer.time() != null) {
            delay = delay.plus((double) Math.max(0, time(answer) - time(prediction)) / 1000);
        }
    }

    /** In milliseconds. It may be the time at which the record was sent. */
    static long time(Sample sample) {
        return sample.time() == null ? Ledger.NO_TIME : sample.time().toEpochMilli();
    }

    /** Only a time that the record gave itself. */
    static long ownTime(Sample sample) {
        return sample.timed() ? time(sample) : Ledger.NO_TIME;
    }

    LabelDelay delay() {
        return delay;
    }

    @Override
    public void save(StateWriter out) {
        out.whole(delay.labels()).number(delay.total()).number(delay.longest());
    }

    @Override
    public void load(StateReader in) {
        delay = new LabelDelay(in.whole(), in.number(), in.number());
    }
}
