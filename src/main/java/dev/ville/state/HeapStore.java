package dev.ville.state;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store that is a map, for what is small and need not last. */
public record HeapStore(Map<String, byte[]> entries) implements Store {
    @Override
    public byte @Nullable [] get(String key) {
        return entries.get(key);
    }

    @Override
    public void put(String key, byte[] value) {
        entries.put(key, value);
    }

    @Override
    public void delete(String key) {
        entries.remove(key);
    }

    @Override
    public List<String> keysOf(String monitor, @Nullable String after, int most) {
        return entries.keySet().stream()
                .filter(key -> key.startsWith(monitor + SEPARATOR) && (after == null || key.compareTo(after) > 0))
                .sorted()
                .limit(most)
                .toList();
    }
}
