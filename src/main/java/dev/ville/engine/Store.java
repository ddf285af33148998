package dev.ville.engine;

import org.jspecify.annotations.Nullable;

/** What is too large for the heap, or for the state written after every sample: ids, waiting predictions, segments. */
public interface Store {
    byte @Nullable [] get(String key);

    void put(String key, byte[] value);

    void delete(String key);

    /** False for a store that ends before any id would be forgotten, which spares the notes on when to do so. */
    default boolean forgets() {
        return true;
    }

    /** The part that belongs to one monitor. No name holds the separator. */
    default Store of(String monitor) {
        Store whole = this;
        String prefix = monitor + '\0';
        return new Store() {
            @Override
            public boolean forgets() {
                return whole.forgets();
            }

            @Override
            public byte @Nullable [] get(String key) {
                return whole.get(prefix + key);
            }

            @Override
            public void put(String key, byte[] value) {
                whole.put(prefix + key, value);
            }

            @Override
            public void delete(String key) {
                whole.delete(prefix + key);
            }
        };
    }
}
