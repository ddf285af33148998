package dev.ville.input.payload.tree;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Inflates a gzipped body, and stops as soon as the budget is spent. */
public final class Gzip {

    private Gzip() {}

    public static boolean matches(byte[] bytes) {
        return bytes.length >= 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
    }

    public static byte[] inflate(byte[] bytes, Budget budget) {
        // The JDK's own drops in silence whatever follows the last whole part.
        try (var in = GzipCompressorInputStream.builder()
                .setInputStream(new ByteArrayInputStream(bytes))
                .setDecompressConcatenated(true)
                .get()) {
            byte[] inflated = in.readNBytes(budget.bytesLeft() + 1);
            budget.spendBytes(inflated.length);
            return inflated;
        } catch (IOException e) {
            throw Refusals.malformed(
                    "the record is gzipped, but damaged, cut short or followed by other data; check how it is produced");
        }
    }
}
