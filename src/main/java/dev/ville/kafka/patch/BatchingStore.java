package dev.ville.kafka.patch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Holder;
import org.rocksdb.RocksDB;

/**
 * Streams' own store, with the same files, made cheaper in two ways. Writes gather on the heap and reach RocksDB in sorted
 * batches, where a later one to a key replaces the earlier. And a key that is absent is mostly told by the filters, since
 * RocksDB's Java binding throws and catches a C++ exception for each read that finds nothing.
 *
 * <p>The changelog lies above this class, and gets every write at once. A crash loses nothing more than it would
 * otherwise: under exactly-once, Streams rebuilds any store that was not closed cleanly. It serves only the reads that
 * Ville makes: by key, by range and of all.
 */
public final class BatchingStore extends RocksDBStore implements CachedStateStore<Bytes, byte[]> {
    private static final Hidden DATABASE = new Hidden(RocksDBStore.class, "db");
    private static final String SCOPE = "rocksdb";

    /** The heap that an entry takes besides its bytes. */
    private static final int OVERHEAD = 100;

    private final long mostBytes;

    /** Null for a deletion. */
    private final Map<Bytes, byte @Nullable []> unwritten = new HashMap<>();

    private long bytes;

    private BatchingStore(String name, long mostBytes) {
        super(name, SCOPE);
        this.mostBytes = mostBytes;
    }

    /** Each of its stores takes up to so many bytes of heap. */
    public static KeyValueBytesStoreSupplier supplier(String name, long mostBytes) {
        return new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return new BatchingStore(name, mostBytes);
            }

            @Override
            public String metricsScope() {
                return SCOPE;
            }
        };
    }

    @Override
    public synchronized void put(Bytes key, byte @Nullable [] value) {
        byte[] before = unwritten.put(key, value);
        bytes += (value == null ? 0 : value.length) + (before == null ? OVERHEAD + key.get().length : -before.length);
        if (bytes > mostBytes) {
            writeAll();
        }
    }

    @Override
    public synchronized void putAll(List<KeyValue<Bytes, byte[]>> entries) {
        entries.forEach(entry -> put(entry.key, entry.value));
    }

    @Override
    public synchronized byte @Nullable [] get(Bytes key) {
        byte[] value = unwritten.get(key);
        if (value != null || unwritten.containsKey(key)) {
            return value;
        }
        // "May exist" reads no file and errs only towards yes. A full read then decides, or fails.
        var found = new Holder<byte[]>();
        if (isOpen() && !((RocksDB) DATABASE.of(this)).keyMayExist(key.get(), found)) {
            return null;
        }
        byte[] cached = found.getValue();
        return cached == null || cached.length == 0 ? super.get(key) : cached;
    }

    private synchronized void writeAll() {
        if (unwritten.isEmpty()) {
            return;
        }
        List<KeyValue<Bytes, byte[]>> batch = new ArrayList<>(unwritten.size());
        unwritten.forEach((key, value) -> batch.add(KeyValue.pair(key, value)));
        batch.sort((one, other) -> Arrays.compareUnsigned(one.key.get(), other.key.get()));
        super.putAll(batch);
        unwritten.clear();
        bytes = 0;
    }

    @Override
    public synchronized KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
        writeAll();
        return super.range(from, to);
    }

    @Override
    public synchronized KeyValueIterator<Bytes, byte[]> all() {
        writeAll();
        return super.all();
    }

    /** Streams calls it before it trusts the files, and not after each transaction. */
    @Override
    public synchronized void commit(Map<TopicPartition, Long> changelogOffsets) {
        writeAll();
        super.commit(changelogOffsets);
    }

    /** The task becomes a standby, whose writes go straight to RocksDB. */
    @Override
    public void clearCache() {
        writeAll();
    }

    /** What is left is of a transaction that failed, and Streams wipes the files. */
    @Override
    public synchronized void close() {
        unwritten.clear();
        bytes = 0;
        super.close();
    }

    @Override
    public void flushCache() {
        // The changelog already has it all.
    }

    @Override
    public boolean setFlushListener(CacheFlushListener<Bytes, byte[]> listener, boolean sendOldValues) {
        return false;
    }
}
