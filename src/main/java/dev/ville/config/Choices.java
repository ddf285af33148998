package dev.ville.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values of some {@link Keys}, by name. A key that has none here has its default. */
public record Choices(Map<String, Object> byName) {
    /** The keys of one level of a section, each with the level under it. */
    private static final class Level {
        final Map<String, Level> under = new LinkedHashMap<>();

        @Nullable
        Key<?> key;

        static Level of(Predicate<Key<?>> wanted) {
            var top = new Level();
            Keys.all().stream().filter(wanted).forEach(key -> {
                Level level = top;
                for (String word : key.name().split("\\.", -1)) {
                    level = level.under.computeIfAbsent(word, unused -> new Level());
                }
                level.key = key;
            });
            return top;
        }

        Choices read(Setting section) {
            Map<String, Object> values = new HashMap<>();
            read(section, values);
            return new Choices(values);
        }

        private void read(Setting setting, Map<String, Object> into) {
            if (key != null) {
                into.put(key.name(), key.read(setting));
            }
            if (key == null || (setting.isSection() && !under.isEmpty())) {
                setting.only(List.copyOf(under.keySet()))
                        .entries()
                        .forEach((word, value) ->
                                Objects.requireNonNull(under.get(word)).read(value, into));
            }
        }
    }

    private static final Level APPLICATION = Level.of(key -> key.change() == Key.Change.APPLICATION);
    private static final Level MONITOR = Level.of(key -> key.change() != Key.Change.APPLICATION);

    public Choices {
        byName = Map.copyOf(byName);
    }

    /** Reads the top level, and refuses unknown keys. */
    static Choices ofApplication(Setting root) {
        return APPLICATION.read(root);
    }

    /** The same for a monitor's section. */
    static Choices ofMonitor(Setting section) {
        return MONITOR.read(section);
    }

    /** Null if the key has neither a value nor a default. */
    @SuppressWarnings("unchecked") // The key's own parser made the value.
    public <T> @Nullable T find(Key<T> key) {
        Object value = byName.get(key.name());
        return value == null ? key.byDefault() : (T) value;
    }

    /** For a key that has a default. */
    public <T> T get(Key<T> key) {
        return Objects.requireNonNull(find(key), key.name());
    }

    /** The values of those of a family of keys that have one. */
    <E> Map<E, String> each(Map<E, Key<String>> keys) {
        Map<E, String> values = new LinkedHashMap<>();
        keys.forEach((member, key) -> Optional.ofNullable(find(key)).ifPresent(value -> values.put(member, value)));
        return values;
    }

    <T> Choices with(Key<T> key, T value) {
        Map<String, Object> values = new HashMap<>(byName);
        values.put(key.name(), value);
        return new Choices(values);
    }

    /** With the other's values of these keys, and so with none where the other has none. */
    Choices taking(List<? extends Key<?>> keys, Choices other) {
        Map<String, Object> values = new HashMap<>(byName);
        keys.forEach(key -> values.compute(key.name(), (name, unused) -> other.byName.get(name)));
        return new Choices(values);
    }

    /** Whether the key was set, and does not just have its default. */
    public boolean has(Key<?> key) {
        return byName.containsKey(key.name());
    }

    /** Defaults are spelled out, so that a later release that has other ones sees the change. */
    Choices stored() {
        Map<String, Object> values = new HashMap<>();
        Keys.all().stream()
                .filter(key -> key.change().isStored())
                .forEach(key -> Optional.ofNullable(find(key)).ifPresent(value -> values.put(key.name(), value)));
        return new Choices(values);
    }
}
