package dev.ville.kafka.stream;

import dev.ville.state.Store;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A changelogged store, as the engine sees one. */
record StoredEntries(KeyValueStore<String, byte[]> store) implements Store {
    @Override
    public byte @Nullable [] get(String key) {
        return store.get(key);
    }

    @Override
    public void put(String key, byte[] value) {
        store.put(key, value);
    }

    // The store's own delete would first read the old value.
    @Override
    public void delete(String key) {
        store.put(key, null);
    }

    @Override
    public List<String> keysOf(String monitor, @Nullable String after, int most) {
        List<String> keys = new ArrayList<>();
        try (var range =
                store.range(after == null ? monitor + SEPARATOR : after + '\0', monitor + (char) (SEPARATOR + 1))) {
            while (keys.size() < most && range.hasNext()) {
                keys.add(range.next().key);
            }
        }
        return keys;
    }
}
