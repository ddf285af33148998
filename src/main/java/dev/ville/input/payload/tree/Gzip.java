package dev.ville.input.payload.tree;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;

/** Inflates a gzipped body, and stops as soon as the budget is spent. */
public final class Gzip {
    private static final int MOST_EMPTY_PARTS = 100;

    private Gzip() {}

    public static boolean matches(byte[] bytes) {
        return bytes.length >= 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
    }

    public static byte[] inflate(byte[] bytes, Budget budget) {
        try (var in = new Parts(bytes)) {
            byte[] inflated = in.readNBytes(budget.bytesLeft() + 1);
            budget.spendBytes(inflated.length);
            return inflated;
        } catch (IOException e) {
            throw Refusals.malformed("the record is gzipped, but damaged or cut short; check how it is produced");
        }
    }

    /** The JDK steps over each empty part of a gzip stream by calling itself, so many would overflow the stack. */
    private static final class Parts extends GZIPInputStream {
        private int depth;

        Parts(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (++depth > MOST_EMPTY_PARTS) {
                throw new IOException("too many empty parts");
            }
            int count = super.read(into, offset, length);
            depth--;
            return count;
        }
    }
}
