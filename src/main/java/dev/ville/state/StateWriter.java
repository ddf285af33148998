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

    /** The head is written after every record, and a buffer's checks on each byte would double that cost. */
    private byte[] bytes = new byte[8192];

    private ByteBuffer view = ByteBuffer.wrap(bytes);
    private int size;

    public byte[] entry(Consumer<StateWriter> sections) {
        size = 0;
        measured((byte) FORMAT, sections);
        return Arrays.copyOf(bytes, size);
    }

    public StateWriter section(Section section, Consumer<StateWriter> fields) {
        measured(section.tag, fields);
        return this;
    }

    private void measured(byte first, Consumer<StateWriter> body) {
        int start = begin(first);
        body.accept(this);
        end(start);
    }

    /** Leaves one byte for the length, and returns where the body starts. */
    int begin(byte first) {
        reserve(2);
        bytes[size] = first;
        size += 2;
        return size;
    }

    /** Fills in the length, and moves the body up if that takes more than its byte. */
    void end(int start) {
        int length = size - start;
        if (length >= 64) {
            int more = (Integer.SIZE - Integer.numberOfLeadingZeros(length)) / 7;
            reserve(more);
            System.arraycopy(bytes, start, bytes, start + more, length);
            size += more;
        }
        putWhole(length, start - 1);
    }

    public StateWriter whole(long value) {
        reserve(LONGEST_WHOLE);
        size = putWhole(value, size);
        return this;
    }

    /** Returns the place after it. */
    private int putWhole(long value, int place) {
        int at = place;
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        return at + 1;
    }

    public StateWriter number(double value) {
        reserve(Double.BYTES);
        view.putDouble(size, value);
        size += Double.BYTES;
        return this;
    }

    public StateWriter optionalNumber(@Nullable Double value) {
        return value == null ? flag(false) : flag(true).number(value);
    }

    public StateWriter flag(boolean value) {
        reserve(1);
        bytes[size++] = (byte) (value ? 1 : 0);
        return this;
    }

    public StateWriter text(@Nullable String text) {
        return text == null ? whole(-1) : utf8(text.getBytes(StandardCharsets.UTF_8));
    }

    /** A text that is already encoded. */
    StateWriter utf8(byte[] text) {
        whole(text.length).reserve(text.length);
        System.arraycopy(text, 0, bytes, size, text.length);
        size += text.length;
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
    public StateWriter embedded(int most, Consumer<ByteBuffer> saving) {
        reserve(most);
        saving.accept(view.position(size));
        size = view.position();
        return this;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
            view = ByteBuffer.wrap(bytes);
        }
    }
}
