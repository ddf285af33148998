package dev.ville.state;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads format 1, whose fields have no tags, and writes them as today's sections. Here are its single values, its ids and
 * its waiting predictions. There may be millions of those, so each is converted when it is read.
 *
 * <p>All is big-endian. A text is its length (4 bytes, or −1 for none) and its UTF-8. A list starts with its size.
 */
public final class FormatOne {
    private static final List<String> PHASES = List.of("EARLY", "WAITING", "SETTLED");

    /** Stands in for the digest of an id's source, and so marks an id that is spelled as format 1 did. */
    public static final long SOURCE = -1;

    private FormatOne() {}

    /** What is known of an id. */
    public static void id(ByteBuffer in, StateWriter out) {
        int phase = in.get();
        if (phase < 0 || phase >= PHASES.size()) {
            throw new IllegalArgumentException("an id has the phase " + phase);
        }
        out.section(
                Section.ID, to -> to.text(PHASES.get(phase)).whole(in.getLong()).whole(in.getLong()));
        sample(in, Section.ANSWER, out);
        sample(in, Section.REQUEST, out);
        out.section(Section.SOURCE, to -> to.whole(SOURCE));
    }

    /** A slot of the queue. Its flag comes last. */
    public static void slot(ByteBuffer in, StateWriter out) {
        out.section(Section.SLOT, to -> to.text(text(in)).whole(in.getLong()).flag(in.get(in.limit() - 1) != 0));
        sample(in, Section.SAMPLE, out);
        in.get();
    }

    /** Counts of rejected records. */
    public static void rejected(ByteBuffer in, StateWriter out) {
        out.section(Section.REJECTED, to -> tally(in, to));
    }

    static void tally(ByteBuffer in, StateWriter out) {
        repeat(in.get(), out, () -> out.text(text(in)).whole(in.getLong()));
    }

    private static void sample(ByteBuffer in, Section section, StateWriter out) {
        if (flag(in)) {
            out.section(section, to -> {
                to.time(time(in)).flag(flag(in)).text(text(in));
                if (flag(in)) {
                    prediction(in, to);
                }
            });
        }
    }

    private static void prediction(ByteBuffer in, StateWriter out) {
        out.section(Section.FEATURES, to -> {
            repeat(in.getInt(), to, () -> {
                to.text(text(in));
                var unused = flag(in)
                        ? to.flag(true).number(in.getDouble())
                        : to.flag(false).text(text(in));
            });
            to.whole(in.getInt());
        });
        String segment = text(in);
        if (segment != null) {
            out.section(Section.SEGMENT, to -> to.text(segment));
        }
        out.section(Section.SERVED, to -> served(in, to));
        out.section(Section.MODEL_OUTPUTS, to -> repeat(in.getInt(), to, () -> served(in, to.text(text(in)))));
    }

    private static void served(ByteBuffer in, StateWriter out) {
        out.text(text(in)).optionalNumber(number(in));
        repeat(in.getInt(), out, () -> out.text(text(in)).number(in.getDouble()));
        out.optionalNumber(number(in)).flag(false);
    }

    /** Writes a list of this size. */
    static void repeat(int size, StateWriter out, Runnable item) {
        out.whole(size);
        for (int left = size; left > 0; left--) {
            item.run();
        }
    }

    static boolean flag(ByteBuffer in) {
        return in.get() != 0;
    }

    static @Nullable Double number(ByteBuffer in) {
        return flag(in) ? in.getDouble() : null;
    }

    static @Nullable Instant time(ByteBuffer in) {
        return flag(in) ? Instant.ofEpochSecond(in.getLong(), in.getInt()) : null;
    }

    static @Nullable String text(ByteBuffer in) {
        int length = in.getInt();
        return length < 0 ? null : new String(bytes(in, length), StandardCharsets.UTF_8);
    }

    static List<String> texts(ByteBuffer in) {
        return Stream.generate(() -> Objects.toString(text(in), ""))
                .limit(in.getInt())
                .toList();
    }

    static byte[] bytes(ByteBuffer in, int length) {
        if (length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
