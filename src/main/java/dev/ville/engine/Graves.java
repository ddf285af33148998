package dev.ville.engine;

import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Deletes what is stored for monitors. Ids and the trainer's samples may be millions, so those go a few at a time. */
final class Graves {
    private static final String PREFIX = Host.NOBODY + Store.SEPARATOR + "g";
    private static final int STEPS = 1000;

    private final Surroundings around;
    private final StateWriter writer;
    private final Map<String, Grave> untidy = new LinkedHashMap<>();

    Graves(Surroundings around, StateWriter writer) {
        this.around = around;
        this.writer = writer;
    }

    /** Takes any entry of the store of states. */
    void restore(String key, byte[] bytes) {
        if (key.startsWith(PREFIX)) {
            note(Grave.read(key.substring(PREFIX.length()), bytes));
        }
    }

    @Nullable
    Grave find(String name) {
        byte[] bytes = around.states() == null ? null : around.states().get(PREFIX + name);
        return bytes == null ? null : Grave.read(name, bytes);
    }

    void bury(Monitor monitor, Instant now) {
        Grave grave = monitor.end(find(monitor.name()), now);
        if (grave.slots > 0) {
            around.output().dropJob(monitor.name());
        }
        Store states = Objects.requireNonNull(around.states());
        states.delete(monitor.name());
        states.clear(monitor.name());
        save(grave);
        around.deleted().accept(monitor);
    }

    /**
     * Goes on with what is left.
     *
     * @param trains whether a later monitor of a name is writing its own samples to the places of the history
     */
    void sweep(Predicate<String> trains, int budget, BooleanSupplier inTime) {
        for (int left = budget; left > 0 && !untidy.isEmpty() && (left == budget || inTime.getAsBoolean()); ) {
            Grave grave = untidy.values().iterator().next();
            grave.slots = trains.test(grave.name) ? 0 : grave.slots;
            left -= 1 + (grave.slots > 0 ? freeSlots(grave) : deleteIds(grave));
            save(grave);
        }
    }

    private int freeSlots(Grave grave) {
        int count = (int) Math.min(STEPS, grave.slots);
        for (int left = count; left > 0; left--) {
            around.output().dropExample(grave.name, --grave.slots);
        }
        return count;
    }

    private int deleteIds(Grave grave) {
        List<String> keys = grave.swept == grave.lives
                ? List.of()
                : around.ids().keysOf(Grave.space(grave.name, grave.swept), grave.cursor, STEPS);
        keys.forEach(around.ids()::delete);
        grave.cursor = keys.size() < STEPS ? null : keys.get(STEPS - 1);
        grave.swept = Math.min(grave.lives, grave.swept + (grave.cursor == null ? 1 : 0));
        return keys.size();
    }

    private void save(Grave grave) {
        Objects.requireNonNull(around.states()).put(PREFIX + grave.name, writer.entry(grave::save));
        note(grave);
    }

    private void note(Grave grave) {
        if (grave.isTidy()) {
            untidy.remove(grave.name);
        } else {
            untidy.put(grave.name, grave);
        }
    }
}
