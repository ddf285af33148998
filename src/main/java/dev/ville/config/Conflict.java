package dev.ville.config;

import java.util.List;
import java.util.function.Supplier;

/** Values that are each sound and do not fit together. */
final class Conflict extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final transient List<Key<?>> keys;

    /** Takes the keys that have a part in it, the likeliest to be wrong first. */
    Conflict(String message, Key<?>... keys) {
        super(message);
        this.keys = List.of(keys);
    }

    /** Makes a value, or blames the keys for its refusal. */
    static <T> T between(Supplier<T> maker, Key<?>... keys) {
        try {
            return maker.get();
        } catch (IllegalArgumentException e) {
            throw new Conflict(String.valueOf(e.getMessage()), keys);
        }
    }

    List<Key<?>> keys() {
        return keys;
    }
}
