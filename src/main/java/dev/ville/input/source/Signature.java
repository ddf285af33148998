package dev.ville.input.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a file is, by its first bytes. A mark that a column's name could begin with needs a byte that is no text. */
public enum Signature {
    GZIP("\\x1f\\x8b"),
    /** Parallel compressors begin with a frame that is to be skipped. */
    ZSTD("\\x28\\xb5\\x2f\\xfd|P\\*M\\x18"),
    BZIP2("BZh[1-9](1AY&|\\x17rE8)"),
    ZIP("PK(\\x03\\x04|\\x05\\x06|\\x07\\x08)"),
    PARQUET("PAR[1E](?![ -~\\s]{4})"),
    XLS("\\xd0\\xcf\\x11\\xe0", "an old Excel workbook (.xls), or one with a password", "save it as .xlsx or CSV"),
    XZ("\\xfd7zXZ\\x00", "compressed with xz", "pipe it through xz -dc"),
    LZ4("\\x04\\x22\\x4d\\x18", "compressed with LZ4", "pipe it through lz4 -dc"),
    SNAPPY("\\xff\\x06\\x00\\x00sNaPpY|\\x82SNAPPY", "compressed with Snappy", "use gzip or zstd"),
    SEVEN_ZIP("7z\\xbc\\xaf\\x27\\x1c", "a 7z archive", "unpack it, and name the folder"),
    RAR("Rar!\\x1a\\x07", "a RAR archive", "unpack it, and name the folder"),
    TAR(".{257}ustar(\\x00|  \\x00)", "a tar archive", "unpack it, and name the folder"),
    PICKLE("\\x80[\\x02-\\x05]", "a Python pickle", "save the table as Parquet or CSV"),
    ARROW("(ARROW1|FEA1)\\x00|\\xff{4}", "a Feather or Arrow file", "save the table as Parquet"),
    AVRO("Obj\\x01", "an Avro container file", "save the table as Parquet or JSON Lines"),
    ORC("ORC.{0,16}[\\x00-\\x08]", "an ORC file", "save the table as Parquet"),
    NUMPY("\\x93NUMPY", "a NumPy array (.npy)", "save it with numpy.savetxt and a header"),
    HDF5("\\x89HDF", "an HDF5 file", "save the table as Parquet or CSV"),
    SQLITE("SQLite format 3\\x00", "an SQLite database", "pipe in a query's result from sqlite3 -csv -header"),
    DUCKDB(".{8}DUCK.\\x00", "a DuckDB database", "copy the table to Parquet or CSV"),
    PDF("%PDF-", "a PDF document", "export the table as CSV"),
    MARKUP("(?i)(\\xef\\xbb\\xbf)?\\s*<(\\?xml|!doctype|html|table)[\\s>]", "XML or HTML", "export the table as CSV"),
    GIT_LFS("version https://git-lfs", "a pointer to a file in Git LFS", "fetch the file with git lfs pull"),
    /** Anything else. */
    TEXT("");

    private static final int SHORTEST = 4;
    private static final int LONGEST = 272;

    private final Pattern start;
    private final @Nullable String refusal;

    Signature(String start) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        refusal = null;
    }

    Signature(String start, String what, String remedy) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        refusal = "it is " + what + ", which Ville does not read; " + remedy;
    }

    /** Leaves the bytes in the stream, which must support marks. It waits for only four, as a pipe may be slow. */
    public static Signature of(InputStream in) throws IOException {
        in.mark(LONGEST);
        in.readNBytes(SHORTEST);
        in.reset();
        byte[] bytes = new byte[LONGEST];
        String first = new String(bytes, 0, Math.max(0, in.read(bytes)), StandardCharsets.ISO_8859_1);
        in.reset();
        for (Signature each : values()) {
            if (each.start.matcher(first).lookingAt()) {
                return each;
            }
        }
        return TEXT;
    }

    public boolean isCompression() {
        return this == GZIP || this == ZSTD || this == BZIP2;
    }

    /** Says what the file is, and what to do about it, unless it is text. */
    public void requireText() throws IOException {
        if (this != TEXT) {
            throw new IOException(refusal == null ? "it is an archive, a workbook or Parquet, not text" : refusal);
        }
    }
}
