package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import dev.ville.state.Store;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Carries a posterior that is too large for one Kafka record as numbered parts, each with the SHA-256 of the whole. The
 * parts wait in a store until the last has come, so the posterior arrives whole or not at all.
 */
public final class PosteriorParts {
    /** In base64, a part this long still fits an {@link Envelope}. */
    private static final int PART_BYTES = 512_000;

    private static final int MOST_PARTS = 400;

    /** The most bytes that a monitor puts together. */
    public static final int LARGEST = MOST_PARTS * PART_BYTES;

    private static final int FORMAT = 1;
    private static final String PROGRESS = "parts";

    private final Store store;

    /** The store belongs to one monitor, which has at most one posterior on its way. */
    public PosteriorParts(Store store) {
        this.store = store;
    }

    /** The records to send, in order: the posterior itself if it fits. */
    public static List<byte[]> split(String monitor, long version, byte[] whole) {
        if (whole.length <= Envelope.LARGEST_VALUE) {
            return List.of(whole);
        }
        List<byte[]> pieces = pieces(whole);
        String digest = sha256(whole);
        return IntStream.range(0, pieces.size())
                .mapToObj(part -> Json.record(FORMAT, out -> {
                    out.name("monitor").value(monitor);
                    out.name("version").value(version);
                    out.name("part").value(part);
                    out.name("parts").value(pieces.size());
                    out.name("sha256").value(digest);
                    out.name("bytes").value(pieces.get(part));
                }))
                .toList();
    }

    /** The bytes in runs that each fit a record. */
    public static List<byte[]> pieces(byte[] whole) {
        return IntStream.iterate(0, from -> from < whole.length, from -> from + PART_BYTES)
                .mapToObj(from -> Arrays.copyOfRange(whole, from, Math.min(whole.length, from + PART_BYTES)))
                .toList();
    }

    /**
     * Takes the next record of the topic, and returns the posterior that it is or completes. A first part gives up any
     * posterior that was left unfinished.
     *
     * @throws FormatException if the part is not the one that is due, or the whole does not match its digest
     */
    public Optional<byte[]> add(byte[] record) {
        JsonNode node = Json.parse("posterior", record, FORMAT);
        if (!node.has("parts")) {
            discard();
            return Optional.of(record);
        }
        int part = Json.smallWhole(node, "part");
        int parts = Json.smallWhole(node, "parts");
        byte[] digest;
        byte[] piece;
        try {
            digest = HexFormat.of().parseHex(Json.text(node, "sha256"));
            piece = Base64.getDecoder().decode(Json.text(node, "bytes"));
        } catch (IllegalArgumentException e) {
            throw new FormatException("part of a posterior", e);
        }
        if (part < 0 || part >= parts || parts > MOST_PARTS) {
            throw new FormatException("no posterior has a part " + part + " of " + parts);
        }
        if (part == 0) {
            discard();
        } else if (!Arrays.equals(store.get(PROGRESS), progress(part, digest))) {
            throw new FormatException("part " + part + " of a posterior does not follow the part before it");
        }
        store.put(PROGRESS + part, piece);
        store.put(PROGRESS, progress(part + 1, digest));
        return part + 1 < parts ? Optional.empty() : Optional.of(join(parts, digest));
    }

    private byte[] join(int parts, byte[] digest) {
        var whole = new ByteArrayOutputStream();
        for (int part = 0; part < parts; part++) {
            Optional.ofNullable(store.get(PROGRESS + part)).ifPresent(whole::writeBytes);
        }
        discard();
        byte[] bytes = whole.toByteArray();
        if (!Arrays.equals(digest, digest(bytes))) {
            throw new FormatException("the parts of a posterior do not match its digest");
        }
        return bytes;
    }

    private void discard() {
        byte[] progress = store.get(PROGRESS);
        if (progress != null) {
            IntStream.range(0, ByteBuffer.wrap(progress).getInt()).forEach(part -> store.delete(PROGRESS + part));
            store.delete(PROGRESS);
        }
    }

    private static byte[] progress(int held, byte[] digest) {
        return ByteBuffer.allocate(Integer.BYTES + digest.length)
                .putInt(held)
                .put(digest)
                .array();
    }

    static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(digest(bytes));
    }

    private static byte[] digest(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
