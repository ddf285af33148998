package dev.ville.engine;

import dev.ville.report.Backlog;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A host's monitors. One takes several times as much heap as it takes in the store, so past a limit those that were used least
 * lately <em>sleep</em>: they leave the heap, and are read again for their next record or tick, as after a restart.
 */
final class Residents {
    /** What is known of a monitor while it sleeps. Its backlog is not stored, and must keep it doubtful when it wakes. */
    private record Sleeper(Setup.Birth birth, @Nullable Backlog backlog) {}

    private final Function<String, Monitor> reader;
    private final Map<String, Monitor> awake = new HashMap<>();

    /** The longest asleep first. */
    private final Map<String, Sleeper> asleep = new LinkedHashMap<>();

    /** Those that are awake, in the order of their next ticks. */
    private final Set<Monitor> round = new LinkedHashSet<>();

    /** Those that may fall asleep, the least lately used first. */
    private final Map<String, Monitor> byUse = new LinkedHashMap<>(16, 0.75f, true);

    private IntUnaryOperator mostAwake = all -> all;
    private Consumer<Monitor> leaving = monitor -> {};

    /** The reader makes a monitor from the store. */
    Residents(Function<String, Monitor> reader) {
        this.reader = reader;
    }

    void limit(IntUnaryOperator most, Consumer<Monitor> lastLook) {
        mostAwake = most;
        leaving = lastLook;
    }

    void add(Monitor monitor) {
        awake.put(monitor.name(), monitor);
        byUse.put(monitor.name(), monitor);
        round.add(monitor);
    }

    void remove(Monitor monitor) {
        awake.remove(monitor.name());
        byUse.remove(monitor.name());
        round.remove(monitor);
    }

    /** Null if there is no such monitor. */
    @Nullable
    Monitor wake(String name) {
        Monitor monitor = byUse.get(name);
        if (monitor != null) {
            return monitor;
        }
        Sleeper sleeper = asleep.remove(name);
        if (sleeper != null) {
            monitor = reader.apply(name);
            monitor.caveats().recall(sleeper.backlog());
        } else {
            monitor = awake.get(name);
        }
        if (monitor != null) {
            add(monitor);
        }
        return monitor;
    }

    /** The one that has slept longest. */
    Monitor wakeNext() {
        return Objects.requireNonNull(wake(asleep.keySet().iterator().next()));
    }

    /** Each in its turn. */
    Monitor nextAwake() {
        Monitor monitor = round.iterator().next();
        round.remove(monitor);
        round.add(monitor);
        return monitor;
    }

    /** Call it only between events. One with posteriors stays awake, since their weights take long to read. */
    void trim() {
        for (int most = mostAwake.applyAsInt(awake.size() + asleep.size()); byUse.size() > most; ) {
            Monitor monitor = byUse.values().iterator().next();
            if (monitor.hasPosteriors()) {
                byUse.remove(monitor.name());
            } else {
                leaving.accept(monitor);
                remove(monitor);
                asleep.put(
                        monitor.name(),
                        new Sleeper(monitor.birth(), monitor.caveats().backlog()));
            }
        }
    }

    boolean has(String name) {
        return awake.containsKey(name) || asleep.containsKey(name);
    }

    Setup.Birth birth(String name) {
        Monitor monitor = awake.get(name);
        return monitor == null ? Objects.requireNonNull(asleep.get(name)).birth() : monitor.birth();
    }

    Stream<String> names() {
        return Stream.concat(awake.keySet().stream(), asleep.keySet().stream());
    }

    Collection<Monitor> awake() {
        return awake.values();
    }

    int asleep() {
        return asleep.size();
    }
}
