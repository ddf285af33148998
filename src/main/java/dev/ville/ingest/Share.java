package dev.ville.ingest;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** What one request holds of the memory that all requests have together, from its first byte until Kafka has answered. */
final class Share {
    private final Semaphore room;
    private final AtomicInteger held = new AtomicInteger();

    /** The room has a permit for each byte. */
    Share(Semaphore room) {
        this.room = room;
    }

    /** Returns false, and takes nothing, if there is no room. */
    boolean grow(int bytes) {
        boolean granted = room.tryAcquire(bytes);
        held.addAndGet(granted ? bytes : 0);
        return granted;
    }

    void release() {
        room.release(held.getAndSet(0));
    }
}
