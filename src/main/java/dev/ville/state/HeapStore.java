package dev.ville.state;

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
}
