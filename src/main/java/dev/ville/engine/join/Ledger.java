package dev.ville.engine.join;

import dev.ville.model.Sample;
import dev.ville.state.StateBytes;
import dev.ville.state.Store;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The join's memory: what is known of each id, and a queue of slots in order of arrival.
 *
 * <p>Two cursors follow the queue's tail: slots before {@link #open} are settled, and those before {@code kept} are
 * forgotten. Slots are numbered, so every access is by key, and no scan ever crosses a store's tombstones.
 */
public final class Ledger {
    public static final long NO_TIME = Long.MIN_VALUE;
    static final long NO_SLOT = -1;

    /** Saved by place: add new ones at the end. */
    enum Phase {
        /** A label or a request has come, and the prediction has not. */
        EARLY,
        WAITING,
        SETTLED
    }

    /**
     * What is known of an id.
     *
     * @param time the own time of its prediction, or before that of its label; else {@link #NO_TIME}
     * @param answer its first label, which alone counts
     * @param request kept only while the phase is early
     */
    record Known(
            Phase phase,
            long slot,
            long time,
            @Nullable Sample answer,
            @Nullable Sample request) {
        Known with(Phase next, @Nullable Sample nextAnswer) {
            return new Known(next, slot, time, nextAnswer, request);
        }
    }

    /**
     * A place in the queue.
     *
     * @param arrived by the wall clock
     * @param sample null if the slot only marks when to forget the id
     * @param ready whether the sample has its label, and only waits for its turn
     */
    record Slot(@Nullable String id, long arrived, @Nullable Sample sample, boolean ready) {
        Slot holding(@Nullable Sample next, boolean nextReady) {
            return new Slot(id, arrived, next, nextReady);
        }
    }

    private static final List<Phase> PHASES = List.of(Phase.values());

    private final Store store;
    private long kept;
    private long open;
    private long tail;

    /** When the oldest slot arrived, if that has been read. */
    private long oldestArrival = NO_TIME;

    Ledger(Store store) {
        this.store = store;
    }

    @Nullable
    Known known(String id) {
        return Entries.read(
                store,
                "i" + id,
                in -> new Known(
                        PHASES.get(in.get()), in.getLong(), in.getLong(), Entries.sample(in), Entries.sample(in)));
    }

    void put(String id, Known known) {
        store.put("i" + id, Entries.write(Entries.room(known.answer()) + Entries.room(known.request()), out -> {
            out.put((byte) PHASES.indexOf(known.phase()));
            out.putLong(known.slot()).putLong(known.time());
            Entries.putSample(out, known.answer());
            Entries.putSample(out, known.request());
        }));
    }

    Slot slot(long number) {
        return Objects.requireNonNull(
                Entries.read(
                        store,
                        key(number),
                        in -> new Slot(StateBytes.text(in), in.getLong(), Entries.sample(in), StateBytes.flag(in))),
                "a slot of the queue is missing from the store");
    }

    void put(long number, Slot slot) {
        store.put(key(number), Entries.write(Entries.room(slot.sample()), out -> {
            StateBytes.putText(out, slot.id());
            out.putLong(slot.arrived());
            Entries.putSample(out, slot.sample());
            StateBytes.putFlag(out, slot.ready());
        }));
    }

    /** Returns the slot's number, or {@link #NO_SLOT} if none is needed. */
    long append(Slot slot) {
        if (slot.sample() == null && !store.forgets()) {
            return NO_SLOT;
        }
        put(tail, slot);
        if (slot.sample() == null && isSettled()) {
            open++;
        }
        return tail++;
    }

    boolean isSettled() {
        return open == tail;
    }

    /** The first slot that is not settled. */
    long open() {
        return open;
    }

    void settleOpen() {
        open++;
    }

    boolean hasForgotten() {
        return kept > 0;
    }

    /** Forgets the oldest settled slot, and its id, if it arrived before the time. Returns whether it did. */
    boolean forgetOneBefore(long time) {
        if (kept == open || oldestArrival >= time) {
            return false;
        }
        Slot slot = slot(kept);
        oldestArrival = slot.arrived();
        if (oldestArrival >= time) {
            return false;
        }
        Known known = slot.id() == null ? null : known(slot.id());
        if (known != null && known.slot() == kept) {
            store.delete("i" + slot.id());
        }
        store.delete(key(kept++));
        return true;
    }

    /** Of one length, so that the store keeps neighbours together. */
    private static String key(long number) {
        return "q" + Long.toHexString(number | 1L << 60);
    }

    void save(ByteBuffer out) {
        out.putLong(kept).putLong(open).putLong(tail);
    }

    void load(ByteBuffer in) {
        kept = in.getLong();
        open = in.getLong();
        tail = in.getLong();
    }
}
