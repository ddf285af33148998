package dev.ville.kafka.stream;

import java.util.concurrent.atomic.AtomicInteger;

/** How many of a partition's monitors may be awake, so that all of an instance's fit its heap. Any thread may call it. */
final class HeapShare {
    /** For all partitions' writes that have not reached RocksDB. */
    static final long UNWRITTEN = 32 << 20;

    /** For Kafka's clients and those writes, an embedded broker, requests, and a scrape. */
    private static final long RESERVED = 230 << 20;

    /** What every monitor takes for its status in the metrics and on the page, and what one that is awake takes more. */
    private static final int STATUS_BYTES = 5000;

    private static final int AWAKE_BYTES = 9000;
    private static final int LEAST_AWAKE = 2000;

    private final long room;
    private final int partitions;
    private final AtomicInteger open = new AtomicInteger();

    HeapShare(long heap, int partitions) {
        room = heap - RESERVED;
        this.partitions = partitions;
    }

    void opened() {
        open.incrementAndGet();
    }

    void closed() {
        open.decrementAndGet();
    }

    /** Of a partition's so many monitors. */
    int mostAwake(int monitors) {
        return mostAwake(monitors, Math.max(1, open.get()));
    }

    /** While a partition starts, all the others may be on their way here too. */
    int mostAwakeAtStart(int monitors) {
        return mostAwake(monitors, partitions);
    }

    private int mostAwake(int monitors, int sharers) {
        long fitting = (room / sharers - (long) monitors * STATUS_BYTES) / AWAKE_BYTES;
        return (int) Math.min(monitors, Math.max(fitting, LEAST_AWAKE / sharers + 1));
    }
}
