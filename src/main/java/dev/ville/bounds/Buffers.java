package dev.ville.bounds;

import java.nio.ByteBuffer;

/** Arrays of a fixed length and counts, to and from saved state. */
final class Buffers {
    private Buffers() {}

    static void put(ByteBuffer out, double[] values) {
        for (double value : values) {
            out.putDouble(value);
        }
    }

    static void fill(ByteBuffer in, double[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = in.getDouble();
        }
    }

    /** Writes seven bits to a byte, lowest first, with the top bit set in all but the last. */
    static void putCount(ByteBuffer out, long count) {
        long rest = count;
        while ((rest & ~0x7FL) != 0) {
            out.put((byte) (rest | 0x80));
            rest >>>= 7;
        }
        out.put((byte) rest);
    }

    /** Writes the sign as the lowest bit of a count, so that a number near 0 is short on either side. */
    static void putSigned(ByteBuffer out, long number) {
        putCount(out, (number << 1) ^ (number >> 63));
    }

    static long signed(ByteBuffer in) {
        long count = count(in);
        return (count >>> 1) ^ -(count & 1);
    }

    static long count(ByteBuffer in) {
        long count = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            count |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return count;
            }
        }
    }
}
