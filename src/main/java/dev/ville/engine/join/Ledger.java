package dev.ville.engine.join;

import dev.ville.engine.holes.Carried;
import dev.ville.error.UnreadableState;
import dev.ville.model.Sample;
import dev.ville.state.FormatOne;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The join's memory: what is known of each id, and a queue of slots in order of arrival.
 *
 * <p>Two cursors follow the queue's tail: slots before {@link #open} are settled, and those before {@code kept} are
 * forgotten. Slots are numbered, so every access is by key, and no scan ever crosses a store's tombstones.
 *
 * <p>A sample that does not wait needs a slot only to mark when its id is forgotten. Such marks share one slot until the
 * monitor is next saved, which spares most of them a write.
 */
public final class Ledger implements Stored {
    public static final long NO_TIME = Long.MIN_VALUE;
    static final long NO_SLOT = -1;
    private static final long NO_SOURCE = 0;
    private static final int MOST_MARKS = 32;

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
     * @param outputs what the models said, to work out what a later label would have cost; null while the slot has them, or
     *     if they are large. While the phase is early, they are those of a record that had neither output nor label.
     * @param orphan whether its label stands as a hole until its prediction comes
     * @param source a digest of the source within which its prediction's id is unique, if there is one
     */
    record Known(
            Phase phase,
            long slot,
            long time,
            @Nullable Sample answer,
            @Nullable Sample request,
            @Nullable Sample outputs,
            boolean orphan,
            long source) {
        static Known early(long slot, long time) {
            return new Known(Phase.EARLY, slot, time, null, null, null, false, NO_SOURCE);
        }

        Known answered(Sample first, boolean isOrphan) {
            return new Known(phase, slot, time, first, request, outputs, isOrphan, source);
        }

        Known requested(Sample next) {
            return new Known(phase, slot, time, answer, next, outputs, orphan, source);
        }

        Known with(Phase next, Sample prediction) {
            return new Known(next, slot, time, answer, request, StoredSamples.smallOutputs(prediction), orphan, source);
        }

        /** Whether the id was first used by another source than this record's. */
        boolean isOfOtherSource(Sample record) {
            long other = digest(record);
            return source > NO_SOURCE && other > NO_SOURCE && other != source;
        }

        /** What is known once its prediction has come. */
        static Known waiting(@Nullable Known early, long slot, long time, Sample record) {
            long source = early != null && early.source == FormatOne.SOURCE ? early.source : digest(record);
            return new Known(Phase.WAITING, slot, time, early == null ? null : early.answer, null, null, false, source);
        }

        private static long digest(Sample record) {
            String source = record.clues().source();
            return source == null ? NO_SOURCE : 1 + Integer.toUnsignedLong(source.hashCode());
        }
    }

    /**
     * A place in the queue.
     *
     * @param arrived by the wall clock
     * @param sample null if the slot only marks when to forget the id
     * @param ready whether the sample has its label or will never get one, and only waits for its turn
     */
    record Slot(@Nullable String id, long arrived, @Nullable Sample sample, boolean ready, Carried carried) {
        Slot holding(Sample next, boolean nextReady) {
            return new Slot(id, arrived, next, nextReady, carried);
        }

        Slot carrying(Carried more) {
            return new Slot(id, arrived, sample, ready, carried.plus(more));
        }

        Slot emptied() {
            return new Slot(id, arrived, null, true, Carried.NONE);
        }
    }

    private final Store store;
    private final StateWriter writer;
    private long kept;
    private long open;
    private long tail;

    /** The ids of the last slot, while it is settled and not yet stored, and when the latest arrived. */
    private final List<String> marks = new ArrayList<>(0);

    private long marked;

    /** When the oldest slot arrived, if that has been read. */
    private long oldestArrival = NO_TIME;

    Ledger(Store store, StateWriter writer) {
        this.store = store;
        this.writer = writer;
    }

    @Nullable
    Known known(String id) {
        byte[] bytes = store.get("i" + id);
        return bytes == null
                ? null
                : StateReader.entry("entry of an id", bytes, FormatOne::id, in -> {
                    Known bare = in.section(
                            Section.ID,
                            from -> new Known(
                                    from.constant(Phase.class),
                                    from.whole(),
                                    from.whole(),
                                    null,
                                    null,
                                    null,
                                    false,
                                    NO_SOURCE));
                    return new Known(
                            bare.phase(),
                            bare.slot(),
                            bare.time(),
                            in.optional(Section.ANSWER, StoredSamples::load),
                            in.optional(Section.REQUEST, StoredSamples::load),
                            in.optional(Section.OUTPUTS, StoredSamples::load),
                            in.optional(Section.ORPHAN, empty -> true) != null,
                            Objects.requireNonNullElse(in.optional(Section.SOURCE, StateReader::whole), NO_SOURCE));
                });
    }

    void put(String id, Known known) {
        store.put("i" + id, writer.entry(out -> {
            out.section(
                    Section.ID,
                    to -> to.text(known.phase().name()).whole(known.slot()).whole(known.time()));
            StoredSamples.save(out, Section.ANSWER, known.answer());
            StoredSamples.save(out, Section.REQUEST, known.request());
            StoredSamples.save(out, Section.OUTPUTS, known.outputs());
            if (known.orphan()) {
                out.section(Section.ORPHAN, empty -> {});
            }
            if (known.source() != NO_SOURCE) {
                out.section(Section.SOURCE, to -> to.whole(known.source()));
            }
        }));
    }

    Slot slot(long number) {
        return slot(number, ids -> {});
    }

    private Slot slot(long number, Consumer<List<String>> moreIds) {
        if (number == tail - 1) {
            closeMarks();
        }
        byte[] bytes = store.get(key(number));
        if (bytes == null) {
            throw new UnreadableState("a slot of the queue of predictions is missing from the store");
        }
        return StateReader.entry("slot of a prediction", bytes, FormatOne::slot, in -> {
            Slot bare = in.section(
                    Section.SLOT, from -> new Slot(from.optionalText(), from.whole(), null, from.flag(), Carried.NONE));
            Optional.ofNullable(in.optional(Section.MORE_IDS, from -> from.list(from::text)))
                    .ifPresent(moreIds);
            return new Slot(
                    bare.id(),
                    bare.arrived(),
                    in.optional(Section.SAMPLE, StoredSamples::load),
                    bare.ready(),
                    Objects.requireNonNullElse(in.optional(Section.CARRIED, Carried::load), Carried.NONE));
        });
    }

    void put(long number, Slot slot) {
        put(number, slot, List.of());
    }

    private void put(long number, Slot slot, List<String> moreIds) {
        store.put(key(number), writer.entry(out -> {
            out.section(
                    Section.SLOT, to -> to.text(slot.id()).whole(slot.arrived()).flag(slot.ready()));
            StoredSamples.save(out, Section.SAMPLE, slot.sample());
            if (!slot.carried().isEmpty()) {
                out.section(Section.CARRIED, slot.carried()::save);
            }
            if (!moreIds.isEmpty()) {
                out.section(Section.MORE_IDS, to -> to.list(moreIds, to::text));
            }
        }));
    }

    /** Refuses a sample that is too large to wait. */
    void requireStorable(Sample sample) {
        StoredSamples.requireStorable(sample, writer);
    }

    /** Returns the slot's number, or {@link #NO_SLOT} if none is needed. */
    long append(Slot slot) {
        if (slot.sample() == null && !store.forgets()) {
            return NO_SLOT;
        }
        if (slot.sample() != null || !isSettled()) {
            closeMarks();
            put(tail, slot);
            return tail++;
        }
        if (marks.isEmpty()) {
            open = ++tail;
        }
        marks.add(Objects.requireNonNull(slot.id()));
        marked = slot.arrived();
        if (marks.size() == MOST_MARKS) {
            closeMarks();
        }
        return tail - 1;
    }

    /** Stores the marks that share the last slot. The next one gets another. */
    void closeMarks() {
        if (!marks.isEmpty()) {
            put(tail - 1, new Slot(marks.get(0), marked, null, true, Carried.NONE), marks.subList(1, marks.size()));
            marks.clear();
        }
    }

    boolean isSettled() {
        return open == tail;
    }

    /** The first slot that is not settled. */
    long open() {
        return open;
    }

    /** The number of the next slot. */
    long tail() {
        return tail;
    }

    void settleOpen() {
        open++;
    }

    boolean hasForgotten() {
        return kept > 0;
    }

    /** Forgets the oldest settled slot, and its ids, if it arrived before the time. Returns the work done, or 0. */
    int forgetOneBefore(long time) {
        if (kept == open || oldestArrival >= time) {
            return 0;
        }
        List<String> ids = new ArrayList<>();
        Slot slot = slot(kept, ids::addAll);
        oldestArrival = slot.arrived();
        if (oldestArrival >= time) {
            return 0;
        }
        Optional.ofNullable(slot.id()).ifPresent(ids::add);
        for (String id : ids) {
            Known known = known(id);
            if (known != null && known.slot() == kept) {
                store.delete("i" + id);
            }
        }
        store.delete(key(kept++));
        return Math.max(1, ids.size());
    }

    /** Of one length, so that the store keeps neighbours together. */
    private static String key(long number) {
        return "q" + Long.toHexString(number | 1L << 60);
    }

    @Override
    public void save(StateWriter out) {
        out.whole(kept).whole(open).whole(tail);
    }

    @Override
    public void load(StateReader in) {
        kept = in.whole();
        open = in.whole();
        tail = in.whole();
    }
}
