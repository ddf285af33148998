package dev.ville.state;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Optional values in saved state. Each starts with a mark that says whether it is there. */
public final class StateBytes {
    private StateBytes() {}

    public static void putText(ByteBuffer out, @Nullable String text) {
        putBytes(out, text == null ? null : text.getBytes(StandardCharsets.UTF_8));
    }

    public static @Nullable String text(ByteBuffer in) {
        byte[] bytes = bytes(in);
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }

    public static String requiredText(ByteBuffer in) {
        String text = text(in);
        if (text == null) {
            throw new IllegalArgumentException("a text is missing");
        }
        return text;
    }

    public static void putTexts(ByteBuffer out, Collection<String> texts) {
        out.putInt(texts.size());
        texts.forEach(text -> putText(out, text));
    }

    public static List<String> texts(ByteBuffer in) {
        return Stream.generate(() -> requiredText(in)).limit(in.getInt()).toList();
    }

    public static void putBytes(ByteBuffer out, byte @Nullable [] bytes) {
        out.putInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.put(bytes);
        }
    }

    public static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        if (length > in.remaining()) {
            throw new IllegalArgumentException("the bytes end early");
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    public static void putFlag(ByteBuffer out, boolean flag) {
        out.put((byte) (flag ? 1 : 0));
    }

    public static boolean flag(ByteBuffer in) {
        return in.get() != 0;
    }

    public static void putNumber(ByteBuffer out, @Nullable Double number) {
        putFlag(out, number != null);
        if (number != null) {
            out.putDouble(number);
        }
    }

    public static @Nullable Double number(ByteBuffer in) {
        return flag(in) ? in.getDouble() : null;
    }

    public static void putTime(ByteBuffer out, @Nullable Instant time) {
        putFlag(out, time != null);
        if (time != null) {
            out.putLong(time.getEpochSecond()).putInt(time.getNano());
        }
    }

    public static @Nullable Instant time(ByteBuffer in) {
        return flag(in) ? Instant.ofEpochSecond(in.getLong(), in.getInt()) : null;
    }
}
