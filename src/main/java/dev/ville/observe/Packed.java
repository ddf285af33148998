package dev.ville.observe;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.commons.lang3.function.FailableConsumer;

/**
 * Text that is held compressed, since that of a large fleet would not fit the heap.
 *
 * @param length when it is inflated
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Packed(byte[] gzip, long length) {
    private static final int BUFFER = 16 << 10;

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    static Packed of(FailableConsumer<OutputStream, IOException> content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var counted = new CountingOutputStream(new BufferedOutputStream(new QuickGzip(bytes), BUFFER));
        try (counted) {
            content.accept(counted);
        }
        return new Packed(bytes.toByteArray(), counted.getByteCount());
    }

    InputStream inflated() throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(gzip), BUFFER);
    }
}
