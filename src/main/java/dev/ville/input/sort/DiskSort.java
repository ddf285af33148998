package dev.ville.input.sort;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataReaderFactory;
import com.fasterxml.sort.DataWriter;
import com.fasterxml.sort.DataWriterFactory;
import com.fasterxml.sort.IterableSorterException;
import com.fasterxml.sort.IteratingSorter;
import com.fasterxml.sort.SortConfig;
import dev.ville.error.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sorts entries of bytes as unsigned strings, in a private temporary folder. The folder goes on {@link #close}, or when the
 * process is told to stop.
 */
final class DiskSort implements AutoCloseable {
    private static final int BUFFER = 1 << 16;
    private static final int ARRAY_HEADER = 24;
    private static final int END = -1;

    private final long memory;
    private final List<File> files = new ArrayList<>();
    private final File folder;
    private final File unsorted;
    private final Writer writer;

    /** Keeps about {@code memory} bytes of entries on the heap. */
    DiskSort(Path parent, long memory) {
        this.memory = memory;
        try {
            folder = Files.createTempDirectory(parent, "ville-sort-").toFile();
            folder.deleteOnExit();
            unsorted = nextFile();
            writer = new Writer(Files.newOutputStream(unsorted.toPath()));
        } catch (IOException e) {
            throw failure(parent.toString(), e);
        }
    }

    void add(byte[] entry) {
        try {
            writer.writeEntry(entry);
        } catch (IOException e) {
            throw failure(folder.getParent(), e);
        }
    }

    /** Hands on all entries, in the order that they have after {@code finishing}. */
    void drain(UnaryOperator<byte[]> finishing, Consumer<byte[]> sorted) {
        var readers = new DataReaderFactory<byte[]>() {
            @Override
            public DataReader<byte[]> constructReader(InputStream in) {
                return new Reader(in, UnaryOperator.identity());
            }
        };
        var writers = new DataWriterFactory<byte[]>() {
            @Override
            public DataWriter<byte[]> constructWriter(OutputStream out) {
                return new Writer(out);
            }
        };
        SortConfig config = new SortConfig().withMaxMemoryUsage(memory).withTempFileProvider(this::nextFile);
        try (var sorter = new IteratingSorter<byte[]>(config, readers, writers, Arrays::compareUnsigned)) {
            writer.close();
            InputStream in = Files.newInputStream(unsorted.toPath(), StandardOpenOption.DELETE_ON_CLOSE);
            sorter.sort(new Reader(in, finishing)).forEachRemaining(sorted);
        } catch (IOException | IterableSorterException e) {
            throw failure(folder.getParent(), e);
        }
    }

    private File nextFile() {
        var file = new File(folder, Integer.toString(files.size()));
        file.deleteOnExit();
        files.add(file);
        return file;
    }

    private static Failure failure(String parent, Exception cause) {
        return new Failure(
                "--sort cannot keep the rows in " + parent + ": " + cause.getMessage()
                        + ". Make room there, or choose another folder with JAVA_OPTS=-Djava.io.tmpdir=FOLDER.",
                cause);
    }

    @Override
    public void close() {
        try {
            writer.file.close();
            for (File file : files) {
                Files.deleteIfExists(file.toPath());
            }
            Files.deleteIfExists(folder.toPath());
        } catch (IOException e) {
            throw failure(folder.getParent(), e);
        }
    }

    /** Each entry follows its length. The last length is {@link #END}, so that a file which was cut short is an error. */
    private static final class Writer extends DataWriter<byte[]> {
        private final OutputStream file;
        private final DataOutputStream out;

        Writer(OutputStream file) {
            this.file = file;
            out = new DataOutputStream(new BufferedOutputStream(file, BUFFER));
        }

        @Override
        public void writeEntry(byte[] entry) throws IOException {
            out.writeInt(entry.length);
            out.write(entry);
        }

        @Override
        public void close() throws IOException {
            try (out) {
                out.writeInt(END);
            }
        }
    }

    private static final class Reader extends DataReader<byte[]> {
        private final DataInputStream in;
        private final UnaryOperator<byte[]> finishing;
        private boolean ended;

        Reader(InputStream file, UnaryOperator<byte[]> finishing) {
            in = new DataInputStream(new BufferedInputStream(file, BUFFER));
            this.finishing = finishing;
        }

        @Override
        public byte @Nullable [] readNext() throws IOException {
            int length = ended ? END : in.readInt();
            ended = length == END;
            if (ended) {
                return null;
            }
            byte[] entry = new byte[length];
            in.readFully(entry);
            return finishing.apply(entry);
        }

        @Override
        public int estimateSizeInBytes(byte[] entry) {
            return ARRAY_HEADER + entry.length;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
