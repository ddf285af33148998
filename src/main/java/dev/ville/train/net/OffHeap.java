package dev.ville.train.net;

import org.bytedeco.javacpp.Pointer;

/** The limits that JavaCPP puts on ND4J's memory. Unless set, both follow from {@code -Xmx}. */
public final class OffHeap {
    private OffHeap() {}

    /** The bytes that matrices may still take, beside {@code heap} more bytes on the heap. */
    public static long room(long heap) {
        long own = Pointer.maxBytes() > 0 ? Pointer.maxBytes() - Pointer.totalBytes() : Long.MAX_VALUE;
        // A collector lets garbage lie while the heap may still grow.
        Runtime runtime = Runtime.getRuntime();
        long growth = Math.min(2 * heap, runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory());
        long process = Pointer.maxPhysicalBytes() > 0
                ? Pointer.maxPhysicalBytes() - Pointer.physicalBytes() - growth
                : Long.MAX_VALUE;
        return Math.max(0, Math.min(own, process));
    }
}
