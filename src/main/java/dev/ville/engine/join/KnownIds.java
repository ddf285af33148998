package dev.ville.engine.join;

import dev.ville.engine.holes.Carried;
import dev.ville.engine.join.Ledger.Known;
import dev.ville.engine.join.Ledger.Phase;
import dev.ville.model.Clues;
import dev.ville.model.Sample;
import dev.ville.state.FormatOne;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells what the join knows of a record's id. A record without one is not known. */
public final class KnownIds {
    private final Ledger ledger;
    private final WaitQueue queue;

    KnownIds(Ledger ledger, WaitQueue queue) {
        this.ledger = ledger;
        this.queue = queue;
    }

    private @Nullable Known of(Sample record) {
        return record.id() == null ? null : ledger.known(record.id());
    }

    /** The record under the spelling of its id that format 1 stored, if it did. */
    public Sample asStored(Sample record) {
        String former = record.clues().formerId();
        Known known = former == null ? null : ledger.known(former);
        return former != null && known != null && known.source() == FormatOne.SOURCE
                ? record.withId(former, Clues.NONE)
                : record;
    }

    /** Whether a prediction, a label or a request has come. */
    public boolean knows(Sample record) {
        Known known = of(record);
        return known != null && (known.phase() != Phase.EARLY || known.outputs() == null);
    }

    public boolean hasPrediction(Sample record) {
        Known known = of(record);
        return known != null && known.phase() != Phase.EARLY;
    }

    /** Whether its prediction came in an epoch that has ended. */
    public boolean isOfEarlierEpoch(Sample record) {
        Known known = of(record);
        return known != null && known.phase() != Phase.EARLY && !queue.isOfThisEpoch(known.slot());
    }

    /** Its prediction, if that waits for a label. */
    public @Nullable Sample waiting(Sample record) {
        Known known = of(record);
        return known == null || known.phase() != Phase.WAITING
                ? null
                : ledger.slot(known.slot()).sample();
    }

    /** Has its prediction, which {@linkplain #waiting waits}, carry the holes. */
    public void carry(Sample record, Carried holes) {
        long slot = Objects.requireNonNull(of(record)).slot();
        queue.replace(slot, ledger.slot(slot).carrying(holes));
    }

    /** The record with the label that has come for it, if it has none of its own. */
    public Sample withEarlyLabel(Sample record) {
        Known known = record.label() == null ? of(record) : null;
        return known == null || known.answer() == null
                ? record
                : record.answered(known.answer().label(), null);
    }

    /** Whether an id that is not known could still have been counted before. */
    public boolean hasForgotten() {
        return ledger.hasForgotten();
    }
}
