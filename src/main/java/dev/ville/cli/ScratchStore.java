package dev.ville.cli;

import dev.ville.engine.Store;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** A store for one run of a command: on the heap while it is small, and in a temporary RocksDB beyond that. */
final class ScratchStore implements Store, AutoCloseable {
    private static final long MOST_HELD =
            Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 4);

    /** About what the heap spends on an entry besides its key and its value. */
    private static final int OVERHEAD = 100;

    private static final byte[] DELETED = {};

    private final Map<String, byte[]> held = new HashMap<>();
    private final Deque<AutoCloseable> closers = new ArrayDeque<>();
    private final long mostHeld;
    private long heldBytes;
    private @Nullable RocksDB disk;

    ScratchStore() {
        this(MOST_HELD);
    }

    ScratchStore(long mostHeld) {
        this.mostHeld = mostHeld;
    }

    @Override
    public byte @Nullable [] get(String key) {
        byte[] value = held.get(key);
        try {
            value = value == null && disk != null ? disk.get(key.getBytes(StandardCharsets.UTF_8)) : value;
        } catch (RocksDBException e) {
            throw failure(e);
        }
        return value == null || value.length == 0 ? null : value;
    }

    @Override
    public void put(String key, byte[] value) {
        byte[] old = held.put(key, value);
        heldBytes += value.length + (old == null ? key.length() + OVERHEAD : -old.length);
        if (heldBytes > mostHeld) {
            spill();
        }
    }

    @Override
    public void delete(String key) {
        put(key, DELETED);
    }

    private void spill() {
        try {
            RocksDB db = disk == null ? open() : disk;
            try (var batch = new WriteBatch();
                    var options = new WriteOptions().setDisableWAL(true)) {
                for (Map.Entry<String, byte[]> entry : held.entrySet()) {
                    batch.put(entry.getKey().getBytes(StandardCharsets.UTF_8), entry.getValue());
                }
                db.write(options, batch);
            }
        } catch (RocksDBException e) {
            throw failure(e);
        }
        held.clear();
        heldBytes = 0;
    }

    private RocksDB open() throws RocksDBException {
        RocksDB.loadLibrary();
        var folder =
                new TemporaryFolder(Path.of(System.getProperty("java.io.tmpdir")), "JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
        closers.push(folder);
        var filter = new BloomFilter(10);
        closers.push(filter);
        var options = new Options()
                .setCreateIfMissing(true)
                .setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(filter));
        closers.push(options);
        disk = RocksDB.open(options, folder.path().toString());
        closers.push(disk);
        return disk;
    }

    private static Failure failure(Exception cause) {
        return new Failure("cannot keep ids in the temporary folder: " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        try {
            while (!closers.isEmpty()) {
                closers.pop().close();
            }
        } catch (Exception e) {
            throw failure(e);
        }
    }
}
