package dev.ville.codec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one JSON record. The bytes are those of Jackson's generator, which would be the monitor's largest cost.
 *
 * <p>A {@link #name} is followed by one {@code value}, object or array. A number that is absent, infinite or NaN is
 * written as null.
 */
final class JsonWriter {
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);

    /** The names last written, by their hash. Threads may race here, since an entry never changes. */
    private static final @Nullable Name[] NAMES = new Name[4096];

    private byte[] bytes = new byte[1024];
    private int size;

    /** Whether a comma must come before the next name or value. */
    private boolean follows;

    private static final class Name {
        final String text;
        final byte[] json;

        Name(String text) {
            this.text = text;
            json = new JsonWriter().value(text).mark(':').toBytes();
        }
    }

    JsonWriter name(String text) {
        int place = text.hashCode() & (NAMES.length - 1);
        Name name = NAMES[place];
        if (name == null || !name.text.equals(text)) {
            name = new Name(text);
            NAMES[place] = name;
        }
        raw(name.json);
        follows = false;
        return this;
    }

    JsonWriter value(@Nullable String text) {
        if (text == null) {
            return raw(NULL);
        }
        begin(text.length() + 2);
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            if (each < ' ' || each > '~' || each == '"' || each == '\\') {
                return append(escaped(text));
            }
            bytes[size + 1 + i] = (byte) each;
        }
        return quote(size + 1 + text.length());
    }

    private static byte[] escaped(String text) {
        try {
            return Json.MAPPER.writeValueAsBytes(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonWriter value(long number) {
        begin(Digits.LONGEST);
        size = Digits.whole(number, bytes, size);
        return this;
    }

    JsonWriter value(double number) {
        if (!Double.isFinite(number)) {
            return raw(NULL);
        }
        begin(Digits.LONGEST);
        size = Digits.decimal(number, bytes, size);
        return this;
    }

    JsonWriter value(@Nullable Double number) {
        return number == null ? raw(NULL) : value(number.doubleValue());
    }

    JsonWriter value(@Nullable Long number) {
        return number == null ? raw(NULL) : value(number.longValue());
    }

    JsonWriter value(boolean flag) {
        return raw(flag ? TRUE : FALSE);
    }

    JsonWriter value(@Nullable Instant time) {
        if (time == null) {
            return raw(NULL);
        }
        begin(Digits.LONGEST + 2);
        return quote(Digits.time(time, bytes, size + 1));
    }

    /** In base64. */
    JsonWriter value(byte @Nullable [] binary) {
        return value(binary == null ? null : Base64.getEncoder().encodeToString(binary));
    }

    JsonWriter value(List<String> texts) {
        beginArray();
        texts.forEach(this::value);
        return endArray();
    }

    JsonWriter beginObject() {
        return open('{');
    }

    JsonWriter endObject() {
        return mark('}');
    }

    JsonWriter beginArray() {
        return open('[');
    }

    JsonWriter endArray() {
        return mark(']');
    }

    JsonWriter clear() {
        size = 0;
        follows = false;
        return this;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private JsonWriter open(char bracket) {
        begin(1);
        bytes[size++] = (byte) bracket;
        follows = false;
        return this;
    }

    private JsonWriter mark(char mark) {
        reserve(1);
        bytes[size++] = (byte) mark;
        follows = true;
        return this;
    }

    /** Puts quotes around what has been written from one place on, up to {@code end}. */
    private JsonWriter quote(int end) {
        bytes[size] = '"';
        bytes[end] = '"';
        size = end + 1;
        return this;
    }

    private JsonWriter raw(byte[] json) {
        begin(0);
        return append(json);
    }

    private JsonWriter append(byte[] json) {
        reserve(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
        return this;
    }

    /** Starts a name or a value of at most this length. */
    private void begin(int length) {
        reserve(length + 1);
        if (follows) {
            bytes[size++] = ',';
        }
        follows = true;
    }

    private void reserve(int length) {
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length));
        }
    }
}
