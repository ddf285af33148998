package dev.ville.kafka.stream;

import dev.ville.state.Store;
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
}
