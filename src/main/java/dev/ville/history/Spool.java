package dev.ville.history;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbered records in a temporary file, each after its length. On Linux and macOS the file has no name, so not even a
 * killed process leaves it behind. Reading in order is fastest. Not safe for use by several threads.
 */
final class Spool implements AutoCloseable {
    private static final int RECORDS_PER_MARK = 64;

    private final FileChannel file;
    private final long first;
    private final List<Long> marks = new ArrayList<>();
    private int size;
    private long bytes;

    /** The record after the one that was read last, and where it starts. */
    private int cursor;

    private long cursorAt;

    /** Its records are numbered from {@code first}. */
    Spool(Path folder, long first) throws IOException {
        this.first = first;
        file = FileChannel.open(
                Files.createTempFile(folder, "ville-", ".history"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    void add(byte[] record) throws IOException {
        ByteBuffer framed = ByteBuffer.allocate(Integer.BYTES + record.length)
                .putInt(record.length)
                .put(record)
                .flip();
        while (framed.hasRemaining()) {
            file.write(framed, bytes + framed.position());
        }
        if (size++ % RECORDS_PER_MARK == 0) {
            marks.add(bytes);
        }
        bytes += framed.limit();
    }

    byte[] get(long number) throws IOException {
        int wanted = (int) (number - first);
        if (wanted != cursor) {
            cursor = wanted - wanted % RECORDS_PER_MARK;
            cursorAt = marks.get(wanted / RECORDS_PER_MARK);
        }
        while (true) {
            int length = read(cursorAt, Integer.BYTES).getInt(0);
            cursorAt += Integer.BYTES + length;
            if (cursor++ == wanted) {
                return read(cursorAt - length, length).array();
            }
        }
    }

    private ByteBuffer read(long at, int length) throws IOException {
        ByteBuffer read = ByteBuffer.allocate(length);
        while (read.hasRemaining()) {
            if (file.read(read, at + read.position()) < 0) {
                throw new EOFException("a temporary file was cut short");
            }
        }
        return read;
    }

    long first() {
        return first;
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    /** Whether it holds a record whose number is at least {@code from} and under {@code to}. */
    boolean holdsAny(long from, long to) {
        return Math.max(from, first) < Math.min(to, first + size);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
