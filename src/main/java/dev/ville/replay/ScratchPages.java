package dev.ville.replay;

import dev.ville.error.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Zeroed pages of bytes for one run: the first on the heap, and the rest mapped from a temporary file. */
final class ScratchPages implements AutoCloseable {
    static final int PAGE = 4 << 20;

    private final List<ByteBuffer> pages = new ArrayList<>();
    private @Nullable FileChannel file;

    /** The page that holds the position. */
    ByteBuffer at(long position) {
        while (pages.size() <= position / PAGE) {
            pages.add(pages.isEmpty() ? ByteBuffer.allocate(PAGE) : map());
        }
        return pages.get((int) (position / PAGE));
    }

    static int within(long position) {
        return (int) (position % PAGE);
    }

    private ByteBuffer map() {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("ville-", ".ids"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            long start = file.size();
            // Writing finds a full disk now, where a mapped page would later end the process.
            for (ByteBuffer zeros = ByteBuffer.allocate(PAGE / 16); file.size() < start + PAGE; ) {
                file.write(zeros.clear(), file.size());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, start, PAGE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Failure failure(IOException cause) {
        return new Failure(
                "cannot keep ids in " + System.getProperty("java.io.tmpdir") + ": " + cause.getMessage()
                        + ". Choose another folder with JAVA_OPTS=-Djava.io.tmpdir=FOLDER, or ignore ids with --id none.",
                cause);
    }

    @Override
    public void close() {
        pages.clear();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
