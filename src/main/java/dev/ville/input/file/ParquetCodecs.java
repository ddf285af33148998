package dev.ville.input.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Inflates Parquet's pages. The library's own gzip needs Hadoop, and it allocates whatever size a page claims. */
final class ParquetCodecs implements CompressionCodecFactory {
    private static final int LARGEST_PAGE = 256 << 20;

    private interface Inflation {
        BytesInput apply(BytesInput page, int size) throws IOException;
    }

    private record Pages(Inflation inflation) implements BytesInputDecompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            if (size > LARGEST_PAGE) {
                throw new ParquetLimit(
                        "a page inflates to more than 256 MB; unless the file is damaged, save it with smaller pages");
            }
            return inflation.apply(page, size);
        }

        @Override
        public void decompress(ByteBuffer page, int length, ByteBuffer into, int size) throws IOException {
            into.put(decompress(BytesInput.from(page.slice(page.position(), length)), size)
                    .toInputStream()
                    .readAllBytes());
        }

        @Override
        public void release() {
            // The factory releases what the library's decompressors hold.
        }
    }

    private final CompressionCodecFactory library = new CodecFactory(new PlainParquetConfiguration(), 0);

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return switch (codec) {
            case GZIP -> new Pages(ParquetCodecs::gunzip);
            case UNCOMPRESSED, SNAPPY, ZSTD, LZ4_RAW -> new Pages(library.getDecompressor(codec)::decompress);
            // LZ4 is Hadoop's framing, which the format has deprecated.
            case BROTLI, LZO, LZ4 ->
                throw new ParquetLimit(
                        "it is compressed with " + codec + "; save it with Snappy, gzip, zstd or LZ4_RAW");
        };
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return library.getCompressor(codec);
    }

    @Override
    public void release() {
        library.release();
    }

    private static BytesInput gunzip(BytesInput page, int size) throws IOException {
        try (var in = new GZIPInputStream(page.toInputStream())) {
            byte[] inflated = in.readNBytes(size);
            // Only reading to the end checks the stream's checksum.
            if (inflated.length < size || in.read() >= 0) {
                throw new IOException("the page does not inflate to its stated size");
            }
            return BytesInput.from(inflated);
        }
    }
}
