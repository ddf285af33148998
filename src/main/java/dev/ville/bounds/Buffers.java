package dev.ville.bounds;

import java.nio.ByteBuffer;

/** Arrays of a fixed length, to and from saved state. */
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
}
