package dev.ville.engine;

import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a host's changed monitors to the store of states: at once, or once for all the records of a transaction. */
public final class Saves {
    private final @Nullable Store states;
    private final StateWriter writer;
    private final Set<Monitor> due = new LinkedHashSet<>();
    private boolean deferred;

    /** @param states null if nothing is saved */
    Saves(@Nullable Store states, StateWriter writer) {
        this.states = states;
        this.writer = writer;
    }

    /** From now on, {@link #writeAll} must run before each commit. A commit without it would lose samples silently. */
    public void defer() {
        deferred = true;
    }

    /** How many monitors the next {@link #writeAll} will write. */
    public int due() {
        return due.size();
    }

    public void writeAll() {
        due.forEach(this::write);
        due.clear();
    }

    void changed(Monitor monitor) {
        if (deferred) {
            due.add(monitor);
        } else {
            write(monitor);
        }
    }

    /** The monitor is leaving the heap. */
    void writeIfDue(Monitor monitor) {
        if (due.remove(monitor)) {
            write(monitor);
        }
    }

    /** The monitor is deleted. */
    void forget(Monitor monitor) {
        due.remove(monitor);
    }

    private void write(Monitor monitor) {
        if (states != null) {
            monitor.save(states, writer);
        }
    }
}
