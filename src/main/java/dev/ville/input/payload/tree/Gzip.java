package dev.ville.input.payload.tree;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Inflates gzip, in records and in files. */
public final class Gzip {

    private Gzip() {}

    public static boolean matches(byte[] bytes) {
        return bytes.length >= 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
    }

    /** The JDK's own stream drops in silence what follows the last whole member, and stops between two if a pipe is slow. */
    public static InputStream open(InputStream packed) throws IOException {
        return GzipCompressorInputStream.builder()
                .setInputStream(packed)
                .setDecompressConcatenated(true)
                .get();
    }

    /** Stops as soon as the budget is spent. */
    public static byte[] inflate(byte[] bytes, Budget budget) {
        try (var in = open(new ByteArrayInputStream(bytes))) {
            byte[] inflated = in.readNBytes(budget.bytesLeft() + 1);
            budget.spendBytes(inflated.length);
            return inflated;
        } catch (IOException e) {
            throw Refusals.malformed(
                    "the record is gzipped, but damaged, cut short or followed by other data; check how it is produced");
        }
    }
}
