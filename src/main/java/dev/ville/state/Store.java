package dev.ville.state;

import org.jspecify.annotations.Nullable;

/** What is too large for the heap, or for the state written after every sample: ids, waiting predictions, segments. */
public interface Store {
    /** No monitor's name holds it. */
    char SEPARATOR = '\0';

    byte @Nullable [] get(String key);

    void put(String key, byte[] value);

    void delete(String key);

    /** False for a store that ends before any id would be forgotten, which spares the notes on when to do so. */
    default boolean forgets() {
        return true;
    }

    /** Whether the key was made by {@link #of}. */
    static boolean isOfAPart(String key) {
        return key.indexOf(SEPARATOR) >= 0;
    }

    /** The part that belongs to one monitor. */
    default Store of(String monitor) {
        Store whole = this;
        String prefix = monitor + SEPARATOR;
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
