package dev.ville.codec;

import dev.ville.engine.StateBytes;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An input record on its way to the partition of its monitor, with where it came from.
 *
 * <p>Layout, big-endian: format (1 byte), partition (4), offset (8), timestamp (8), size (4), then topic, key and value,
 * each as a length (4, or −1 for null) and its bytes.
 *
 * @param size the length of the value as it arrived; one past the limit travels cut short, and is then rejected
 */
@SuppressWarnings("ArrayRecordComponent") // It is passed along once, and never compared.
public record Envelope(
        String topic, int partition, long offset, long timestamp, byte @Nullable [] key, byte[] value, int size) {
    /** In base64, with the other fields, a value this long still fits Kafka's default limit of 1 MiB. */
    public static final int LARGEST_VALUE = 750_000;

    private static final int LARGEST_KEY = 1024;
    private static final int LARGEST_TEXT = 100_000;
    private static final int FORMAT = 1;

    public static Envelope of(
            String topic, int partition, long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] value) {
        byte[] whole = value == null ? new byte[0] : value;
        return new Envelope(
                topic,
                partition,
                offset,
                timestamp,
                key == null ? null : cut(key, LARGEST_KEY),
                cut(whole, LARGEST_VALUE),
                whole.length);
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
        var out = ByteBuffer.allocate(37 + topic.length() + keyLength + value.length);
        out.put((byte) FORMAT)
                .putInt(partition)
                .putLong(offset)
                .putLong(timestamp)
                .putInt(size);
        StateBytes.putText(out, topic);
        StateBytes.putBytes(out, key);
        StateBytes.putBytes(out, value);
        return out.array();
    }

    public static Envelope read(byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        FormatException.requireKnown("record in transit", in.get(), FORMAT);
        int partition = in.getInt();
        long offset = in.getLong();
        long timestamp = in.getLong();
        int size = in.getInt();
        String topic = StateBytes.requiredText(in);
        byte[] key = StateBytes.bytes(in);
        byte[] value = StateBytes.bytes(in);
        return new Envelope(topic, partition, offset, timestamp, key, value == null ? new byte[0] : value, size);
    }

    /** The record for the topic of rejected records. */
    public byte[] rejection(@Nullable String monitor, UnusableRecord why, Instant now) {
        return Json.record(FORMAT, out -> {
            out.writeStringField("monitor", monitor);
            out.writeStringField("reason", why.reason().label());
            out.writeStringField("message", why.detail());
            Json.put(out, "time", now);
            out.writeStringField("topic", topic);
            out.writeNumberField("partition", partition);
            out.writeNumberField("offset", offset);
            out.writeFieldName("key_bytes");
            if (key == null) {
                out.writeNull();
            } else {
                out.writeBinary(key);
            }
            out.writeBinaryField("bytes", value);
            out.writeNumberField("size", size);
            out.writeBooleanField("truncated", size > value.length);
            out.writeStringField("text", size > LARGEST_TEXT ? null : utf8(value));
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
}
