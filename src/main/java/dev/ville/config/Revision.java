package dev.ville.config;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/**
 * One state of the monitors' configuration, which every instance runs, whatever its own file says.
 *
 * @param number grows with each change; 0 for a file that has not been shared
 * @param served the last file that a starting instance put into effect. The next file is compared with it, so that
 *     a restart undoes nothing that was applied or deleted since.
 * @param deleted the monitors that were deleted lately, each with the revision that did so
 */
public record Revision(int number, Roster running, Roster served, Map<String, Integer> deleted) {
    /** For how many revisions a deletion is passed on. Each command waits for its own to take effect. */
    private static final int MEMORY = 100;

    public static Revision unshared(Roster file) {
        return new Revision(0, file, file, Map.of());
    }

    /** After {@code serve} has started with a changed file. */
    public Revision serving(Roster file) {
        return new Revision(number, running.edited(served, file), file, deleted);
    }

    /** After {@code apply}. */
    public Revision applying(Setting file) {
        return new Revision(number, running.applying(file), served, deleted);
    }

    /** After {@code delete}, in the revision of the given number. */
    public Revision deleting(Collection<String> names, int next) {
        Map<String, Integer> gone = new TreeMap<>(deleted);
        names.forEach(name -> gone.put(name, next));
        return new Revision(number, running.without(names), served, gone);
    }

    public Revision numbered(int next) {
        Map<String, Integer> lately = new TreeMap<>(deleted);
        lately.values().removeIf(revision -> revision < next - MEMORY);
        return new Revision(next, running, served, lately);
    }

    /** Whether the monitor was deleted in a later revision than that one. */
    public boolean hasDeletedSince(String monitor, int revision) {
        return !deleted.isEmpty() && deleted.getOrDefault(monitor, 0) > revision;
    }
}
