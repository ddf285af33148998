package dev.ville.engine.join;

import dev.ville.engine.holes.Carried;
import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.engine.join.Ledger.Slot;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.Hole;
import dev.ville.state.Tally;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deals with records for an id that has been settled or labelled. They change no sum, and the {@link Witness} hears of each. */
final class Repeats {
    private final Ledger ledger;
    private final WaitQueue queue;
    private final Tally<Count> counts;
    private final Witness witness;

    Repeats(Ledger ledger, WaitQueue queue, Tally<Count> counts, Witness witness) {
        this.ledger = ledger;
        this.queue = queue;
        this.counts = counts;
        this.witness = witness;
    }

    /** The id's first label has come after its prediction's wait. */
    void late(Known known, Sample answer) {
        counts.add(Count.LATE);
        Slot pending = pending(known);
        report(Hole.LATE, known, pending, labelled(outputs(known, pending), answer, answer));
    }

    /** A further record has come for an id: a prediction, which is {@code answered} if it has a label too, or a label. */
    void again(Known known, Sample record, boolean answered) {
        counts.add(Count.DUPLICATES);
        Sample first = known.answer();
        if (first == null) {
            return;
        }
        boolean corrects = answered && differ(first, record);
        if (corrects) {
            counts.add(Count.CORRECTIONS);
        }
        if (known.phase() == Phase.EARLY && !corrects) {
            return;
        }
        Slot pending = known.phase() == Phase.EARLY ? null : pending(known);
        Sample outputs = known.phase() == Phase.EARLY ? null : outputs(known, pending);
        if (corrects) {
            report(Hole.CORRECTED, known, pending, record.lacksOutputs() ? labelled(outputs, record, record) : record);
        } else if (outputs != null && !record.lacksOutputs()) {
            Sample sample = labelled(record, first, record);
            boolean same = labelled(outputs, first, record).served().equals(sample.served())
                    && outputs.models().equals(record.models());
            report(same ? Hole.REPEAT : Hole.REUSED_ID, known, pending, sample);
        }
    }

    /** Another source's prediction has this id, and labels name no source. One that says the same adds nothing. */
    void sharedId(Known known, Sample record) {
        counts.add(Count.DUPLICATES);
        Slot pending = pending(known);
        Sample first = outputs(known, pending);
        if (first == null
                || !first.served().equals(record.served())
                || !first.models().equals(record.models())) {
            report(Hole.SHARED_ID, known, pending, record);
        }
    }

    /** A prediction has brought a label of its own, and another had come before it. Only one of them counts. */
    void twoLabels(Known known, Sample prediction, Sample leftOut) {
        counts.add(Count.DUPLICATES);
        if (differ(Objects.requireNonNull(known.answer()), leftOut)) {
            counts.add(Count.CORRECTIONS);
            report(Hole.CORRECTED, known, pending(known), labelled(prediction, leftOut, prediction));
        }
    }

    private static boolean differ(Sample first, Sample again) {
        return !Objects.equals(first.label(), again.label())
                || (first.label() == null
                        && !Objects.equals(first.served().loss(), again.served().loss()));
    }

    /** The outputs with that answer, at the time of {@code record}. */
    private static Sample labelled(@Nullable Sample outputs, Sample answer, Sample record) {
        return (outputs == null
                        ? answer
                        : outputs.answered(answer.label(), answer.served().loss()))
                .at(record.time());
    }

    /** The id's slot, if its prediction has yet to count. */
    private @Nullable Slot pending(Known known) {
        Slot slot = known.phase() == Phase.WAITING || known.slot() >= ledger.open() ? ledger.slot(known.slot()) : null;
        return slot == null || slot.sample() == null ? null : slot;
    }

    private static @Nullable Sample outputs(Known known, @Nullable Slot pending) {
        return pending == null ? known.outputs() : pending.sample();
    }

    private void report(Hole kind, Known known, @Nullable Slot pending, Sample sample) {
        if (queue.isOfThisEpoch(known.slot())) {
            Carried holes = witness.passedOver(kind, sample, pending != null);
            if (pending != null && !holes.isEmpty()) {
                queue.replace(known.slot(), pending.carrying(holes));
            }
        }
    }
}
