package dev.ville.state;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes entries of Ville's stores, in format 2. {@link StateReader} reads them.
 *
 * <pre>
 * entry    = format (1 byte), length, sections
 * section  = tag (1 byte), length, fields, nested sections
 * length   = how many bytes follow, as a whole
 * whole    = a long, zigzagged, in groups of 7 bits from the lowest; the top bit says that more follow
 * number   = a double, big-endian
 * flag     = 0 or 1; one also starts an optional number or time
 * text     = its length in UTF-8 as a whole, or −1 for none, and those bytes
 * time     = seconds since 1970 and nanoseconds, as wholes
 * list     = its size as a whole, and the items
 * </pre>
 *
 * <p>It writes one entry at a time, and is not safe for use by several threads.
 */
public final class StateWriter {
    public static final int FORMAT = 2;

    private static final int LONGEST_WHOLE = 10;

    private ByteBuffer out = ByteBuffer.allocate(8192);

    public byte[] entry(Consumer<StateWriter> sections) {
        out.clear().put((byte) FORMAT);
        measured(sections);
        return Arrays.copyOf(out.array(), out.position());
    }

    public StateWriter section(Section section, Consumer<StateWriter> fields) {
        room(1).put(section.tag);
        measured(fields);
        return this;
    }

    /** Leaves one byte for the length, and moves the body up if it takes more. */
    private void measured(Consumer<StateWriter> body) {
        int start = room(1).put((byte) 0).position();
        body.accept(this);
        int length = out.position() - start;
        int more = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(2 * length | 1)) / 7;
        if (more > 0) {
            byte[] bytes = room(more).array();
            System.arraycopy(bytes, start, bytes, start + more, length);
        }
        putWhole(out.position(start - 1), length);
        out.position(start + more + length);
    }

    public StateWriter whole(long value) {
        putWhole(room(LONGEST_WHOLE), value);
        return this;
    }

    private static void putWhole(ByteBuffer into, long value) {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            into.put((byte) (rest | 0x80));
        }
        into.put((byte) rest);
    }

    public StateWriter number(double value) {
        room(Double.BYTES).putDouble(value);
        return this;
    }

    public StateWriter optionalNumber(@Nullable Double value) {
        return value == null ? flag(false) : flag(true).number(value);
    }

    public StateWriter flag(boolean value) {
        room(1).put((byte) (value ? 1 : 0));
        return this;
    }

    public StateWriter text(@Nullable String text) {
        if (text == null) {
            return whole(-1);
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        whole(bytes.length).room(bytes.length).put(bytes);
        return this;
    }

    public StateWriter time(@Nullable Instant time) {
        return time == null
                ? flag(false)
                : flag(true).whole(time.getEpochSecond()).whole(time.getNano());
    }

    public <T> StateWriter list(Collection<T> items, Consumer<T> item) {
        whole(items.size());
        items.forEach(item);
        return this;
    }

    /** A list of names, each followed by its value. */
    public <T> StateWriter map(Map<String, T> map, Consumer<T> value) {
        whole(map.size());
        map.forEach((name, each) -> {
            text(name);
            value.accept(each);
        });
        return this;
    }

    /** The bytes of a class of {@code bounds}, which has a format of its own and writes at most this many. */
    public StateWriter embedded(int most, Consumer<ByteBuffer> bytes) {
        bytes.accept(room(most));
        return this;
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + bytes))
                    .put(out.flip());
        }
        return out;
    }
}
