package dev.ville.ingest;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Where a request's records are stored. */
public interface Destination {
    /** A record. The monitor is its key, so one monitor's records keep their order. */
    @SuppressWarnings("ArrayRecordComponent") // It is passed along once, and never compared.
    record Entry(String monitor, byte[] value) {}

    /**
     * Stores the records in order, each with these headers. It may block for a few seconds. The result is there once no record
     * is on its way any more, and is a failure unless all are stored.
     */
    CompletableFuture<Void> store(List<Entry> records, Map<String, byte[]> headers);
}
