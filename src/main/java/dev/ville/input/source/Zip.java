package dev.ville.input.source;

import dev.ville.model.UnusableRecord;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;

/** A zip archive. The sizes that it states are paid for at once, and each entry is held to its size and checksum. */
public final class Zip implements Closeable {
    private static final String NOT_WHOLE = "it is not a whole zip archive or workbook: it is cut short or damaged";
    private static final String WORKBOOK = "xl/workbook.xml";
    private static final int LONGEST_TEXT = 1 << 20;

    /** Documents that are zip archives too, by an entry that each has. */
    private static final Map<String, String> DOCUMENTS = Map.of(
            "META-INF/manifest.xml", "an OpenDocument file (.ods)",
            "xl/workbook.bin", "a binary Excel workbook (.xlsb)",
            "Index/Document.iwa", "a Numbers document",
            "word/document.xml", "a Word document");

    private final ZipFile zip;
    private final List<ZipArchiveEntry> entries;

    private Zip(ZipFile zip) {
        this.zip = zip;
        entries = Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory())
                .toList();
    }

    public static Zip open(Path file, Inflation inflation) throws IOException {
        Zip archive;
        try {
            archive = new Zip(ZipFile.builder().setPath(file).get());
        } catch (IOException | RuntimeException e) {
            throw new IOException(NOT_WHOLE, e);
        }
        try {
            archive.check(inflation);
            return archive;
        } catch (IOException e) {
            archive.close();
            throw e;
        }
    }

    private void check(Inflation inflation) throws IOException {
        // In an archive that is cut short, the library may find the end of another that is stored inside.
        if (zip.getFirstLocalFileHeaderOffset() > 0) {
            throw new IOException(NOT_WHOLE);
        }
        for (ZipArchiveEntry entry : entries) {
            if (DOCUMENTS.containsKey(entry.getName())) {
                throw new IOException("it is " + DOCUMENTS.get(entry.getName())
                        + ", which Ville does not read; save the table as .xlsx or CSV");
            }
            inflation.spend(entry.getSize());
        }
    }

    /** The parts of its table, in order. {@code notes} hears of what is passed over and could hold rows. */
    public List<Part> parts(Consumer<String> notes) throws IOException {
        return Listing.table(
                entries.stream()
                        .map(entry ->
                                new Part(entry.getName().replaceFirst("^(\\.{0,2}/)+", ""), null, () -> read(entry)))
                        .toList(),
                notes);
    }

    public boolean isWorkbook() {
        return has(WORKBOOK);
    }

    public boolean has(String entry) {
        return zip.getEntry(entry) != null;
    }

    /** The start of a workbook's own XML, which lists its sheets and settings. */
    public String workbookText() throws IOException {
        try (InputStream in = read(zip.getEntry(WORKBOOK))) {
            return new String(in.readNBytes(LONGEST_TEXT), StandardCharsets.UTF_8);
        }
    }

    /** Reads every entry to its end, for a reader that would check neither sizes nor checksums. */
    public void verify() throws IOException {
        for (ZipArchiveEntry entry : entries) {
            try (InputStream in = read(entry)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    private InputStream read(ZipArchiveEntry entry) throws IOException {
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw new IOException("it has a password; unpack it first");
        }
        var checksum = new CRC32();
        InputStream contents;
        try {
            contents = zip.getInputStream(entry);
        } catch (IOException | LinkageError e) {
            throw new IOException("it is damaged, or packed in a way that Ville does not read; unpack it first", e);
        }
        return new ProxyInputStream(new CheckedInputStream(contents, checksum)) {
            private long size;

            @Override
            protected void afterRead(int count) throws IOException {
                size += Math.max(0, count);
                if (size > entry.getSize()
                        || (count < 0 && (size < entry.getSize() || checksum.getValue() != entry.getCrc()))) {
                    throw new IOException("it is damaged: " + UnusableRecord.quote(entry.getName())
                            + " does not have the size and the checksum that the archive states");
                }
            }
        };
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
