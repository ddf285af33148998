package dev.ville.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between two rosters, in words. */
public final class Changes {
    /**
     * What happens to one monitor.
     *
     * @param monitor null for those that no file names
     * @param epoch why its sums start again, if it has any; null if they go on
     */
    public record Change(
            @Nullable String monitor,
            Kind kind,
            List<String> keys,
            @Nullable String epoch) {
        public String text() {
            String what = kind == Kind.CHANGED ? String.join("; ", keys) : kind.words;
            return (monitor == null ? "(any other)" : monitor) + ": " + what;
        }
    }

    public enum Kind {
        ADDED("added"),
        CHANGED("changed"),
        REMOVED("no longer configured");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private static final int LONGEST_VALUE = 60;

    private Changes() {}

    public static List<Change> between(Roster before, Roster after) {
        List<Change> changes = new ArrayList<>();
        Stream.concat(after.monitors().keySet().stream(), before.monitors().keySet().stream())
                .distinct()
                .forEach(name -> {
                    Kind kind = !before.monitors().containsKey(name)
                            ? Kind.ADDED
                            : after.monitors().containsKey(name) ? Kind.CHANGED : Kind.REMOVED;
                    changes.add(change(name, kind, before.monitor(name), after.monitor(name), List.of()));
                });
        changes.add(change(
                null,
                Kind.CHANGED,
                before.defaults(),
                after.defaults(),
                before.maxMonitors() == after.maxMonitors()
                        ? List.of()
                        : List.of(words(Keys.MAX_MONITORS, before.maxMonitors(), after.maxMonitors()))));
        changes.removeIf(
                change -> change.kind() == Kind.CHANGED && change.keys().isEmpty());
        return changes;
    }

    private static Change change(
            @Nullable String name,
            Kind kind,
            MonitorConfiguration before,
            MonitorConfiguration after,
            List<String> further) {
        if (before.saysTheSame(after)) {
            return new Change(name, kind, further, null);
        }
        Stream<String> keys = Keys.all().stream()
                .filter(key -> !Objects.equals(value(before, key), value(after, key)))
                .map(key -> words(key, value(before, key), value(after, key)));
        return new Change(
                name,
                kind,
                Stream.concat(keys, further.stream()).toList(),
                before.settings().reasonForEpoch(after.settings()).orElse(null));
    }

    /** Writing out a default changes nothing, unless something else had implied another value. */
    private static @Nullable Object value(MonitorConfiguration monitor, Key<?> key) {
        return key.change().isStored()
                ? monitor.settings().find(key)
                : monitor.given().find(key);
    }

    private static String words(Key<?> key, @Nullable Object before, @Nullable Object after) {
        String from = shown(before);
        String to = shown(after);
        return key.name() + (from.equals(to) ? " changed" : " changed from " + from + " to " + to);
    }

    private static String shown(@Nullable Object value) {
        String text = Names.tamed(Key.text(value));
        return text.isEmpty() ? "none" : text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "…" : text;
    }
}
