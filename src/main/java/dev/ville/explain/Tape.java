package dev.ville.explain;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ville.error.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are appended and later read: the newest on the heap, and the others in a temporary file, which the system
 * removes however the process ends. A write that fails is reported by the first read, since it must not stop a replay.
 */
final class Tape implements AutoCloseable {
    /** The most that is appended or read at once. */
    static final int LONGEST = 1 << 20;

    private static final int READ_AHEAD = 8 << 10;

    private final ByteBuffer tail = ByteBuffer.allocate(LONGEST);
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;
    private long tailStart;
    private @Nullable FileChannel file;
    private @Nullable IOException fault;

    long length() {
        return tailStart + tail.position();
    }

    /** Appends what remains of the buffer, and returns where that begins. */
    long append(ByteBuffer bytes) {
        if (bytes.remaining() > tail.remaining()) {
            spill();
        }
        long position = length();
        tail.put(bytes);
        return position;
    }

    private void spill() {
        tailStart = length();
        tail.flip();
        try {
            while (fault == null && tail.hasRemaining()) {
                if (file == null) {
                    file = FileChannel.open(Files.createTempFile("ville-", ".explain"), READ, WRITE, DELETE_ON_CLOSE);
                }
                file.write(tail);
            }
        } catch (IOException e) {
            fault = e;
            close();
        }
        tail.clear();
    }

    /** Some of the bytes of one {@link #append}. They are valid until the next call. */
    ByteBuffer read(long position, int length) {
        if (fault != null) {
            throw failure(fault);
        }
        if (position >= tailStart) {
            return tail.slice((int) (position - tailStart), length);
        }
        if (position < windowStart || position + length > windowStart + window.limit()) {
            fill(position, (int) Math.min(length + READ_AHEAD, tailStart - position));
        }
        return window.slice((int) (position - windowStart), length);
    }

    private void fill(long position, int length) {
        window = window.capacity() < length ? ByteBuffer.allocate(2 * length) : window;
        window.clear().limit(length);
        windowStart = position;
        try {
            while (window.hasRemaining()) {
                if (Objects.requireNonNull(file).read(window, position + window.position()) < 0) {
                    throw new EOFException("the file was cut short");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Failure failure(IOException cause) {
        // For a folder that is absent or closed, the exception holds only the file's name.
        String why = cause instanceof FileSystemException ? "no file can be made there" : cause.getMessage();
        return new Failure(
                "cannot keep the samples' features in " + System.getProperty("java.io.tmpdir") + ": " + why
                        + ". Choose another folder with JAVA_OPTS=-Djava.io.tmpdir=FOLDER.",
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            fault = e;
        }
    }
}
