package dev.ville.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One monitor's entries in the store of states. The head, under the monitor's name, holds what nearly every record
 * changes. All else has keys of its own, and is written only when it has been said to have changed.
 */
public final class Entries {
    /** The settings and the epoch. */
    public static final String SETUP = "c";

    public static final String COMPARISON = "e";

    /** The list of versions. */
    public static final String RELEASES = "r";

    /** Each of these is followed by a serial number: a further metric, what is known of a version, and a version's series. */
    public static final String METRIC = "t";

    public static final String RELEASE = "r";
    public static final String VERSION = "v";

    /** Followed by a posterior's version. */
    public static final String TRIAL = "q";

    /** Each of these is followed by a place, from 0. */
    public static final String SEGMENT = "s";

    public static final String MODEL = "m";
    public static final String PAIR = "p";

    private final String monitor;

    /** Null unless these are a part of the monitor's entries. */
    private final @Nullable Entries all;

    private final String prefix;
    private final boolean saved;

    /** Null for an entry that is to be deleted. */
    private Map<String, @Nullable Stored> changed = new HashMap<>();

    /** These two are used only while the monitor is restored. */
    private @Nullable Store source;

    private Map<String, byte[]> migrated = Map.of();

    /** Those of a monitor that is not {@code saved} take note of nothing. */
    public Entries(String monitor, boolean saved) {
        this(monitor, saved, null, "");
    }

    private Entries(String monitor, boolean saved, @Nullable Entries all, String prefix) {
        this.monitor = monitor;
        this.saved = saved;
        this.all = all;
        this.prefix = prefix;
    }

    /** A space of keys of its own under this one. What changes there is saved with the monitor. */
    public Entries under(String key) {
        return new Entries(monitor, saved, this, key + "/");
    }

    public void changed(String key, @Nullable Stored entry) {
        if (saved && all != null) {
            all.changed(prefix + key, entry);
        } else if (saved) {
            changed.put(key, entry);
        }
    }

    public void delete(String key) {
        changed(key, null);
    }

    /** Whether anything but the head is still to be written, as after a migration. */
    public boolean hasChanges() {
        return !changed.isEmpty();
    }

    /** Writes the head and what has changed. */
    public void save(Store store, StateWriter writer, Stored head) {
        store.put(monitor, writer.entry(head::save));
        if (hasChanges()) {
            Store own = store.of(monitor);
            changed.forEach((key, entry) -> {
                if (entry == null) {
                    own.delete(key);
                } else {
                    own.put(key, writer.entry(entry::save));
                }
            });
            // Clearing would cost as much, for ever, as the most that it has held.
            changed = new HashMap<>();
        }
    }

    /**
     * Reads a head, whose reader may {@link #read} the other entries. It writes nothing: state of format 1 is converted in
     * memory, and counts as changed.
     */
    public <T> T restore(Store store, byte[] head, Function<StateReader, T> sections) {
        Store own = store.of(monitor);
        Map<String, byte[]> converted = new HashMap<>();
        source = own;
        migrated = converted;
        try {
            return StateReader.entry(
                    what(), head, (in, out) -> FormatOneMonitor.upgrade(in, own, out, converted), sections);
        } finally {
            source = null;
            migrated = Map.of();
        }
    }

    /** Reads an entry that must be there. {@code sections} returns what is to write it from now on. */
    public <T extends Stored> T read(String key, Function<StateReader, T> sections) {
        if (all != null) {
            return all.read(prefix + key, sections);
        }
        byte[] converted = migrated.get(key);
        byte[] bytes = converted == null ? Objects.requireNonNull(source).get(key) : converted;
        if (bytes == null) {
            throw new IllegalArgumentException("its entry " + key + " is missing");
        }
        T entry = StateReader.entry(what(), bytes, null, sections);
        if (converted != null) {
            changed(key, entry);
        }
        return entry;
    }

    private String what() {
        return "state of the monitor " + monitor;
    }
}
