package dev.ville.state;

import dev.ville.error.UnreadableState;
import dev.ville.model.UnusableRecord;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link StateWriter} wrote, and brings an entry of an earlier format up to date first. Sections are asked for
 * in the order in which they were written. One that is absent was not yet known to the writer. One that nobody asks for
 * comes from a later Ville, and is refused, since the next write would drop it.
 */
public final class StateReader {
    private static final String NEWER = ". Run the newer Ville that wrote it.";

    /** Turns the bytes after format 1's first into today's sections. */
    public interface Migration {
        void upgrade(ByteBuffer formatOne, StateWriter out);
    }

    private final String what;
    private final ByteBuffer in;

    private StateReader(String what, ByteBuffer in) {
        this.what = what;
        this.in = in;
    }

    /**
     * Reads a whole entry.
     *
     * @param what for messages, such as {@code state of the monitor churn}
     * @param migration null for a kind of entry that format 1 did not have
     * @throws UnreadableState if it is damaged, or of a later format
     */
    public static <T> T entry(
            String what, byte[] bytes, @Nullable Migration migration, Function<StateReader, T> sections) {
        try {
            var in = ByteBuffer.wrap(bytes);
            int format = in.get();
            if (format == 1 && migration != null) {
                byte[] upgraded = new StateWriter().entry(out -> migration.upgrade(in, out));
                requireEnd(in);
                return entry(what, upgraded, null, sections);
            }
            if (format != StateWriter.FORMAT) {
                throw new UnreadableState("the stored " + what + " has format " + format
                        + ", and this Ville reads up to format " + StateWriter.FORMAT + NEWER);
            }
            T value = new StateReader(what, in).measured(sections);
            requireEnd(in);
            return value;
        } catch (BufferUnderflowException | IllegalArgumentException | DateTimeException e) {
            var damage = new UnreadableState(
                    "the stored " + what + " is damaged: " + Objects.toString(e.getMessage(), "it ends early"));
            // As a cause it would hide the message, since the stream reports the innermost.
            damage.addSuppressed(e);
            throw damage;
        }
    }

    static void requireEnd(ByteBuffer in) {
        if (in.hasRemaining()) {
            throw new IllegalArgumentException("it has " + in.remaining() + " bytes too many");
        }
    }

    /** Whether this section comes next. */
    public boolean has(Section section) {
        return in.hasRemaining() && in.get(in.position()) == section.tag;
    }

    public <T> T section(Section section, Function<StateReader, T> fields) {
        if (!has(section)) {
            throw new IllegalArgumentException("its section " + section + " is missing");
        }
        in.get();
        return measured(fields);
    }

    /** Null if the section is absent. */
    public <T> @Nullable T optional(Section section, Function<StateReader, T> fields) {
        return has(section) ? section(section, fields) : null;
    }

    /** Loads the section into a part, which stays as it is if there is none. */
    public void into(Section section, Stored part) {
        var unused = optional(section, fields -> fields.into(part));
    }

    /** Loads what comes next into a part, and returns that. */
    public <T extends Stored> T into(T part) {
        part.load(this);
        return part;
    }

    private <T> T measured(Function<StateReader, T> body) {
        int length = size(whole());
        int outer = in.limit();
        in.limit(in.position() + length);
        T value = body.apply(this);
        if (in.hasRemaining()) {
            throw unknown("a section with the tag " + (in.get() & 0xff));
        }
        in.limit(outer);
        return value;
    }

    /** The refusal of something that a later Ville added. */
    UnreadableState unknown(String thing) {
        return new UnreadableState(
                "the stored " + what + " holds " + thing + ", which this Ville does not know" + NEWER);
    }

    /** No item is shorter than a byte. */
    private int size(long size) {
        if (size < 0 || size > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) size;
    }

    public long whole() {
        long zigzag = 0;
        byte group = -1;
        for (int shift = 0; group < 0; shift += 7) {
            group = in.get();
            zigzag |= (group & 0x7fL) << shift;
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    public int smallWhole() {
        long value = whole();
        if (value != (int) value) {
            throw new IllegalArgumentException("the number " + value + " is too large");
        }
        return (int) value;
    }

    public double number() {
        return in.getDouble();
    }

    public @Nullable Double optionalNumber() {
        return flag() ? number() : null;
    }

    public boolean flag() {
        return in.get() != 0;
    }

    public String text() {
        return text(whole());
    }

    public @Nullable String optionalText() {
        long length = whole();
        return length == -1 ? null : text(length);
    }

    private String text(long length) {
        byte[] bytes = new byte[size(length)];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** A constant that was written by its name. */
    public <E extends Enum<E>> E constant(Class<E> type) {
        String name = text();
        return EnumSet.allOf(type).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(UnusableRecord.quote(name)));
    }

    public @Nullable Instant time() {
        return flag() ? Instant.ofEpochSecond(whole(), smallWhole()) : null;
    }

    /** Runs once for each item of a list. */
    public void each(Runnable item) {
        for (int left = size(whole()); left > 0; left--) {
            item.run();
        }
    }

    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        each(() -> items.add(item.get()));
        return items;
    }

    public <T> Map<String, T> map(Supplier<T> value) {
        Map<String, T> map = new LinkedHashMap<>();
        each(() -> map.put(text(), value.get()));
        return map;
    }

    /** For a class of {@code bounds} to read its own bytes from. */
    public ByteBuffer embedded() {
        return in;
    }
}
