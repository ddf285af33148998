package dev.ville.state;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A part of a monitor that outlasts a restart. */
public interface Stored {
    void save(StateWriter out);

    /** Takes what {@link #save} wrote, into a part that is new. */
    void load(StateReader in);

    static Stored of(Consumer<StateWriter> saving, Consumer<StateReader> loading) {
        return new Stored() {
            @Override
            public void save(StateWriter out) {
                saving.accept(out);
            }

            @Override
            public void load(StateReader in) {
                loading.accept(in);
            }
        };
    }

    /** A part that is replaced from time to time. It must be there whenever it is saved or loaded. */
    static Stored current(Supplier<? extends @Nullable Stored> part) {
        return of(
                out -> Objects.requireNonNull(part.get()).save(out),
                in -> Objects.requireNonNull(part.get()).load(in));
    }

    /** A class of {@code bounds}, which writes at most this many bytes. */
    static Stored embedded(int most, Consumer<ByteBuffer> saving, Consumer<ByteBuffer> loading) {
        return of(out -> out.embedded(most, saving), in -> loading.accept(in.embedded()));
    }
}
