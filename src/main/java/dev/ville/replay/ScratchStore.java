package dev.ville.replay;

import dev.ville.state.Store;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A store for one run of a command, outside the heap: a log of entries, and a hash table of where each key's newest is.
 * With LMDB, MapDB or RocksDB in its place a replay takes over twice as long, and MVStore outgrows a small heap.
 *
 * <p>An entry is the lengths of its key and its value (−1 if deleted), then both. A cell of the table is 0, or the top
 * 28 bits of the key's hash above the entry's position in units of 8 bytes.
 */
public final class ScratchStore implements Store, AutoCloseable {
    private static final int POSITION_BITS = 36;
    private static final int HEAD = 2 * Integer.BYTES;

    private final ScratchPages log = new ScratchPages();
    private ScratchPages table = new ScratchPages();
    private int bits = 10;
    private long keys;
    private long end = HEAD;

    @Override
    public boolean forgets() {
        return false;
    }

    @Override
    public byte @Nullable [] get(String key) {
        byte[] name = key.getBytes(StandardCharsets.UTF_8);
        long cell = keys == 0 ? 0 : cell(table, find(name, hash(name)));
        if (cell == 0) {
            return null;
        }
        ByteBuffer page = log.at(position(cell));
        int at = ScratchPages.within(position(cell));
        int length = page.getInt(at + Integer.BYTES);
        if (length < 0) {
            return null;
        }
        byte[] value = new byte[length];
        page.get(at + HEAD + name.length, value);
        return value;
    }

    @Override
    public void put(String key, byte[] value) {
        append(key, value, value.length);
    }

    @Override
    public void delete(String key) {
        append(key, new byte[0], -1);
    }

    private void append(String key, byte[] value, int length) {
        byte[] name = key.getBytes(StandardCharsets.UTF_8);
        int size = (HEAD + name.length + value.length + 7) & -8;
        if (ScratchPages.within(end) + size > ScratchPages.PAGE) {
            end += ScratchPages.PAGE - ScratchPages.within(end);
        }
        int at = ScratchPages.within(end);
        log.at(end)
                .putInt(at, name.length)
                .putInt(at + Integer.BYTES, length)
                .put(at + HEAD, name)
                .put(at + HEAD + name.length, value);
        long hash = hash(name);
        long place = find(name, hash);
        keys += cell(table, place) == 0 ? 1 : 0;
        set(table, place, hash | (end / 8));
        end += size;
        if (2 * keys > 1L << bits) {
            grow();
        }
    }

    /** The place of the key's cell, or of the empty one where it belongs. */
    private long find(byte[] name, long hash) {
        for (long place = hash >>> (Long.SIZE - bits); ; place = next(place)) {
            long cell = cell(table, place);
            if (cell == 0 || ((cell ^ hash) >>> POSITION_BITS == 0 && holds(position(cell), name))) {
                return place;
            }
        }
    }

    private boolean holds(long position, byte[] name) {
        ByteBuffer page = log.at(position);
        int at = ScratchPages.within(position);
        return page.slice(at + HEAD, page.getInt(at)).equals(ByteBuffer.wrap(name));
    }

    private void grow() {
        long oldSize = 1L << bits++;
        try (ScratchPages old = table) {
            table = new ScratchPages();
            for (long from = 0; from < oldSize; from++) {
                long cell = cell(old, from);
                if (cell != 0) {
                    long place = (cell & (-1L << POSITION_BITS)) >>> (Long.SIZE - bits);
                    while (cell(table, place) != 0) {
                        place = next(place);
                    }
                    set(table, place, cell);
                }
            }
        }
    }

    private long next(long place) {
        return (place + 1) & ((1L << bits) - 1);
    }

    private static long hash(byte[] name) {
        return ((long) Utils.murmur2(name) << Integer.SIZE) & (-1L << POSITION_BITS);
    }

    private static long position(long cell) {
        return (cell & ~(-1L << POSITION_BITS)) * 8;
    }

    private static long cell(ScratchPages cells, long place) {
        return cells.at(place * Long.BYTES).getLong(ScratchPages.within(place * Long.BYTES));
    }

    private static void set(ScratchPages cells, long place, long cell) {
        cells.at(place * Long.BYTES).putLong(ScratchPages.within(place * Long.BYTES), cell);
    }

    @Override
    public void close() {
        try (log) {
            table.close();
        }
    }
}
