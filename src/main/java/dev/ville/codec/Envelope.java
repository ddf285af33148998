package dev.ville.codec;

import dev.ville.engine.Origin;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An input record on its way to the partition of its monitor, with where it came from.
 *
 * <p>Layout, big-endian: format (1 byte), partition (4), offset (8), timestamp (8), size (4), then topic, key and value,
 * each as a length (4, or −1 for null) and its bytes, then the number of headers (1) and the name and the value of each.
 * If any is known, the topic's id (8), whether the topic is new (1) and the revision (4) follow. A reader that knows
 * nothing of these stops before them, so instances of different releases can share the topic.
 *
 * @param size the length of the value as it arrived, or −1 for a tombstone; one past the limit travels cut short, and is then rejected
 * @param revision of the configuration by which it was routed; 0 if that is not known
 */
@SuppressWarnings("ArrayRecordComponent") // It is passed along once, and never compared.
public record Envelope(
        String topic,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte[] value,
        int size,
        Map<String, String> headers,
        long topicId,
        boolean topicIsNew,
        int revision)
        implements Origin {
    /** In base64, with the other fields, a value this long still fits Kafka's default limit of 1 MiB. */
    public static final int LARGEST_VALUE = 750_000;

    private static final int LARGEST_KEY = 1024;
    private static final int LARGEST_TEXT = 100_000;
    private static final int FORMAT = 1;

    public static Envelope of(
            String topic,
            int partition,
            long offset,
            long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value,
            Map<String, String> headers) {
        byte[] whole = value == null ? new byte[0] : value;
        return new Envelope(
                topic,
                partition,
                offset,
                timestamp,
                key == null ? null : cut(key, LARGEST_KEY),
                cut(whole, LARGEST_VALUE),
                value == null ? -1 : value.length,
                headers,
                NO_ID,
                false,
                0);
    }

    /** The same, from the topic with this id. */
    public Envelope from(long id, boolean isNew) {
        return new Envelope(topic, partition, offset, timestamp, key, value, size, headers, id, isNew, revision);
    }

    public Envelope routedBy(int number) {
        return new Envelope(
                topic, partition, offset, timestamp, key, value, size, headers, topicId, topicIsNew, number);
    }

    /** For a log: where the record lies, and whose it is. */
    public String words(String monitor) {
        return topic + "-" + partition + "@" + offset + " of the monitor " + UnusableRecord.quote(monitor);
    }

    /** The value as it may be decoded: null for a tombstone. */
    public byte @Nullable [] bodyOrTombstone() {
        return size < 0 ? null : body();
    }

    /** The value, if it is whole. */
    public byte[] body() {
        if (size > value.length) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    "the record has " + size + " bytes, and the limit is " + LARGEST_VALUE);
        }
        return value;
    }

    public byte[] write() {
        int keyLength = key == null ? 0 : key.length;
        // Topic names are ASCII.
        int room = 51 + topic.length() + keyLength + value.length;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            room += 8 + 3 * (header.getKey().length() + header.getValue().length());
        }
        var out = ByteBuffer.allocate(room);
        out.put((byte) FORMAT)
                .putInt(partition)
                .putLong(offset)
                .putLong(timestamp)
                .putInt(size);
        putText(out, topic);
        putBytes(out, key);
        putBytes(out, value);
        out.put((byte) headers.size());
        headers.forEach((name, text) -> {
            putText(out, name);
            putText(out, text);
        });
        if (topicId != NO_ID || revision != 0) {
            out.putLong(topicId).put((byte) (topicIsNew ? 1 : 0)).putInt(revision);
        }
        return cut(out.array(), out.position());
    }

    public static Envelope read(byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        FormatException.requireKnown("record in transit", in.get(), FORMAT);
        int partition = in.getInt();
        long offset = in.getLong();
        long timestamp = in.getLong();
        int size = in.getInt();
        String topic = text(in);
        byte[] key = bytes(in);
        byte[] value = bytes(in);
        int count = in.get();
        Map<String, String> headers = count == 0 ? Map.of() : new TreeMap<>();
        for (int left = count; left > 0; left--) {
            headers.put(text(in), text(in));
        }
        long topicId = in.hasRemaining() ? in.getLong() : NO_ID;
        boolean topicIsNew = in.hasRemaining() && in.get() != 0;
        return new Envelope(
                topic,
                partition,
                offset,
                timestamp,
                key,
                value == null ? new byte[0] : value,
                size,
                headers,
                topicId,
                topicIsNew,
                in.hasRemaining() ? in.getInt() : 0);
    }

    /** The record for the topic of rejected records. */
    public byte[] rejection(@Nullable String monitor, UnusableRecord why, Instant now) {
        return Json.record(FORMAT, out -> {
            out.name("monitor").value(monitor);
            out.name("reason").value(why.reason().label());
            out.name("message").value(why.detail());
            out.name("time").value(now);
            out.name("topic").value(topic);
            out.name("partition").value(partition);
            out.name("offset").value(offset);
            out.name("key_bytes").value(key);
            out.name("bytes").value(value);
            out.name("headers").beginObject();
            for (Map.Entry<String, String> header : headers.entrySet()) {
                out.name(header.getKey()).value(header.getValue());
            }
            out.endObject();
            out.name("size").value(Math.max(0, size));
            out.name("truncated").value(size > value.length);
            out.name("text").value(size > LARGEST_TEXT ? null : utf8(value));
        });
    }

    /** The bytes as text, or null if they are not UTF-8. */
    public static @Nullable String utf8(byte[] bytes) {
        try {
            CharBuffer text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return text.toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    private static byte[] cut(byte[] bytes, int most) {
        return bytes.length > most ? Arrays.copyOf(bytes, most) : bytes;
    }

    private static void putText(ByteBuffer out, String text) {
        putBytes(out, text.getBytes(StandardCharsets.UTF_8));
    }

    private static void putBytes(ByteBuffer out, byte @Nullable [] bytes) {
        out.putInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.put(bytes);
        }
    }

    private static String text(ByteBuffer in) {
        return new String(Objects.requireNonNull(bytes(in)), StandardCharsets.UTF_8);
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
