package dev.ville.input.source;

import dev.ville.input.payload.tree.Gzip;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.LongConsumer;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.io.function.IOIntConsumer;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Inflates one stored file, within what its size allows. All the layers and entries inside it draw on the same
 * allowance, so that nesting them gains nothing. Not safe for use by several threads.
 */
public final class Inflation {
    private static final int BUFFER = 1 << 16;
    private static final int FREE_BYTES = 64 << 20;
    private static final int MOST_RATIO = 200;
    private static final int MOST_LAYERS = 4;

    private final LongConsumer progress;
    private long stored;
    private long inflated;

    /** {@code progress} hears of the stored bytes as they are read. */
    public Inflation(LongConsumer progress) {
        this.progress = progress;
    }

    /** The contents of the stored file, buffered, with its compression taken off. */
    public InputStream ofFile(InputStream raw) throws IOException {
        InputStream in = buffered(counted(raw, count -> {
            stored += count;
            progress.accept(count);
        }));
        // One layer of gzip cannot grow past about a thousand times, and it is read in constant memory.
        return ofEntry(Signature.of(in) == Signature.GZIP ? inflater(Signature.GZIP, in) : in);
    }

    /** The same for a file inside it. */
    public InputStream ofEntry(InputStream raw) throws IOException {
        InputStream in = buffered(raw);
        int layers = 0;
        for (Signature kind = Signature.of(in); kind.isCompression(); kind = Signature.of(in)) {
            layers = inside(layers);
            rehearse(kind, in);
            in = buffered(counted(inflater(kind, in), this::spend));
        }
        return in;
    }

    /** The depth inside one more archive or layer of compression. */
    public static int inside(int layers) throws IOException {
        if (layers >= MOST_LAYERS) {
            throw new IOException("it is packed more than " + MOST_LAYERS + " times over; unpack it first");
        }
        return layers + 1;
    }

    /** For a file that is read where it lies, and not as a stream. */
    void setStored(long size) {
        stored = size;
    }

    void spend(long bytes) throws IOException {
        if (bytes < 0 || bytes > Math.max(FREE_BYTES, MOST_RATIO * stored) - inflated) {
            throw new TooLarge();
        }
        inflated += bytes;
    }

    /** Inflating is far quicker than reading rows, so a bomb is refused before any of its rows is read. */
    private static void rehearse(Signature kind, InputStream in) throws IOException {
        in.mark(FREE_BYTES / MOST_RATIO);
        byte[] start = in.readNBytes(FREE_BYTES / MOST_RATIO);
        in.reset();
        try (InputStream trial =
                counted(inflater(kind, new ByteArrayInputStream(start)), new Inflation(n -> {})::spend)) {
            trial.transferTo(OutputStream.nullOutputStream());
        } catch (TooLarge e) {
            throw e;
        } catch (IOException cutOff) {
            // The trial ends in the middle of a block. True damage shows when the whole is read.
        }
    }

    private static InputStream inflater(Signature kind, InputStream in) throws IOException {
        try {
            return switch (kind) {
                case GZIP -> Gzip.open(in);
                case BZIP2 -> new BZip2CompressorInputStream(in, true);
                default -> new ZstdCompressorInputStream(in);
            };
        } catch (LinkageError e) {
            throw new IOException("the library for its compression does not load here; unpack it first", e);
        }
    }

    static InputStream counted(InputStream in, IOIntConsumer count) {
        return new ProxyInputStream(in) {
            @Override
            protected void afterRead(int bytes) throws IOException {
                count.accept(Math.max(0, bytes));
            }
        };
    }

    private static InputStream buffered(InputStream in) {
        return in instanceof BufferedInputStream ? in : new BufferedInputStream(in, BUFFER);
    }

    private static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1;

        TooLarge() {
            super("it inflates to more than 64 MB and to more than " + MOST_RATIO + " times its size, which is the"
                    + " limit; if you trust it, unpack it first");
        }
    }
}
