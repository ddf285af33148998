package dev.ville.observe;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The bodies that clients are still reading. When they outgrow their room, the readers of the oldest are hung up on, so
 * slow readers neither fill the heap nor keep a new client from its answer. Any thread may call it.
 */
final class Outbox {
    /** However large they are, so that two Prometheus servers do not cut each other off. */
    private static final int ALWAYS_KEPT = 2;

    /** By identity, the oldest first: a body that several clients share counts once. */
    @SuppressWarnings("ArrayAsKeyOfSetOrMap")
    private final Map<byte[], List<Runnable>> readers = new LinkedHashMap<>();

    private long room;

    Outbox(long room) {
        this.room = room;
    }

    /** Returns what to run when the client has the body, or is gone. */
    Runnable hold(byte[] body, Runnable hangUp) {
        // Hanging up releases a body, and takes the connection's locks.
        add(body, hangUp).forEach(Runnable::run);
        return () -> release(body, hangUp);
    }

    private synchronized List<Runnable> add(byte[] body, Runnable hangUp) {
        room -= readers.containsKey(body) ? 0 : body.length;
        readers.computeIfAbsent(body, unused -> new ArrayList<>()).add(hangUp);
        List<Runnable> dropped = new ArrayList<>();
        while (room < 0 && readers.size() > ALWAYS_KEPT) {
            byte[] oldest = readers.keySet().iterator().next();
            room += oldest.length;
            dropped.addAll(readers.remove(oldest));
        }
        return dropped;
    }

    private synchronized void release(byte[] body, Runnable hangUp) {
        List<Runnable> left = readers.get(body);
        if (left != null && left.remove(hangUp) && left.isEmpty()) {
            readers.remove(body);
            room += body.length;
        }
    }
}
