package dev.ville.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is too large for the heap, or for the state written after every sample: ids, waiting predictions, segments. */
public interface Store {
    /** No monitor's name holds it. */
    char SEPARATOR = '\0';

    byte @Nullable [] get(String key);

    void put(String key, byte[] value);

    void delete(String key);

    /** In order, up to {@code most} keys of one monitor's part that come after this one. Only a saved store can tell. */
    default List<String> keysOf(String monitor, @Nullable String after, int most) {
        throw new UnsupportedOperationException("this store cannot list its keys");
    }

    /** Deletes one monitor's part. */
    default void clear(String monitor) {
        keysOf(monitor, null, Integer.MAX_VALUE).forEach(this::delete);
    }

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
