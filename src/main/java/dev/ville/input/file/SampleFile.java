package dev.ville.input.file;

import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import dev.ville.input.source.Folder;
import dev.ville.input.source.Inflation;
import dev.ville.input.source.Part;
import dev.ville.input.source.Signature;
import dev.ville.input.source.Spool;
import dev.ville.input.source.Zip;
import dev.ville.model.UnusableRecord;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a file or a folder of samples, in whichever format its contents show. */
public final class SampleFile {
    private static final int LOOK_AHEAD = 4096;
    private static final int TELLING_CHARACTERS = 3;
    private static final int MOST_NOTES = 20;
    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl|ndjson)(\\.(gz|zstd?|bz2))?");
    private static final Pattern SPANNING_JSON = Pattern.compile("\\[\\s*([\\[{\\]]|\"\\{)|\\{[\\r\\n]");

    /** An object, or a string that holds one. */
    private static final Pattern JSON_LINES = Pattern.compile("\\{|\"\\{[\\\\}]|\"\\[\\{");

    private static final Pattern CUT_SHORT = Pattern.compile("(?i)truncated|unexpected end|premature end");

    /**
     * Where some bytes lie.
     *
     * @param name for messages
     * @param path unless they come from a stream or an archive
     * @param siblings null for a file that is no part of a folder or an archive
     * @param archives how many they are inside
     */
    private record Place(
            String name,
            @Nullable Path path,
            Map<String, String> partition,
            @Nullable Siblings siblings,
            int archives) {
        static Place alone(String name, @Nullable Path path) {
            return new Place(name, path, Map.of(), null, 0);
        }

        Place inside(Part part, Siblings others, int depth) {
            Map<String, String> columns = new LinkedHashMap<>(partition);
            columns.putAll(part.partition());
            return new Place(name + "/" + part.name().replaceAll("\\p{Cc}", " "), part.path(), columns, others, depth);
        }
    }

    private final Roles roles;
    private final PayloadDecoder decoder;
    private final ColumnStyle given;
    private final List<String> sheets;
    private final Consumer<String> notes;
    private final LongConsumer progress;
    private int noted;

    /**
     * @param decimal a table's decimal mark, if the user gave it
     * @param sheets a workbook's sheets, if the user named any
     * @param notes takes a sentence about each thing that is left out or assumed
     * @param progress hears of bytes as they are read
     */
    public SampleFile(
            Configuration configuration,
            ColumnStyle.Decimal decimal,
            List<String> sheets,
            Consumer<String> notes,
            LongConsumer progress) {
        roles = new Roles(configuration);
        decoder = JsonRow.decoder(configuration);
        given = new ColumnStyle(decimal, configuration.defaults().fields().dateOrder());
        this.sheets = sheets;
        this.notes = notes;
        this.progress = progress;
    }

    /**
     * Reads a stream to its end.
     *
     * @param name for messages
     * @throws InputException if it cannot be read on
     */
    public void read(String name, InputStream bytes, RowHandler handler) {
        guard(name, () -> readStored(Place.alone(name, null), bytes, handler));
    }

    /** The same for a file or a folder. */
    public void read(Path path, RowHandler handler) {
        var place = Place.alone(path.toString(), path);
        guard(place.name(), () -> {
            if (Files.isDirectory(path)) {
                readParts(place, Folder.parts(path, notes(place)), null, handler);
            } else {
                readStored(place, TextInput.open(path), handler);
            }
        });
    }

    private void readStored(Place place, InputStream bytes, RowHandler handler) throws IOException {
        var inflation = new Inflation(progress);
        try (bytes;
                InputStream in = inflation.ofFile(bytes)) {
            readContents(place, in, inflation, handler);
        }
    }

    /** {@code archive} is the allowance of the archive that holds the parts. Each file of a folder has its own. */
    private void readParts(Place whole, List<Part> parts, @Nullable Inflation archive, RowHandler handler)
            throws IOException {
        int depth = archive == null ? 0 : Inflation.inside(whole.archives());
        Siblings siblings = whole.siblings() != null ? whole.siblings() : siblings(parts);
        for (Part part : parts) {
            Place place = whole.inside(part, siblings, depth);
            guard(place.name(), () -> {
                if (archive == null) {
                    readStored(place, part.bytes().get(), handler);
                    return;
                }
                try (InputStream raw = part.bytes().get();
                        InputStream in = archive.ofEntry(raw)) {
                    readContents(place, in, archive, handler);
                }
            });
        }
    }

    private void readContents(Place place, InputStream in, Inflation inflation, RowHandler all) throws IOException {
        var reading =
                new Reading(roles, given, place.siblings() == null ? Siblings.none() : place.siblings(), notes(place));
        if (place.siblings() != null) {
            all.part(place.name());
        }
        RowHandler handler = new StoredInferences(
                decoder,
                place.siblings() == null ? all : new PartHandler(place.name(), place.partition(), reading, all));
        switch (Signature.of(in)) {
            case PARQUET -> Spool.read(in, place.path(), inflation, file -> ParquetFile.read(file, handler));
            case ZIP ->
                Spool.read(in, place.path(), inflation, file -> {
                    try (Zip zip = Zip.open(file, inflation)) {
                        if (zip.isWorkbook()) {
                            WorkbookFile.read(file, zip, sheets, reading, handler);
                        } else {
                            readParts(place, zip.parts(reading.notes()), inflation, all);
                        }
                    }
                });
            default -> readText(place, new BufferedReader(TextInput.decoded(in)), reading, handler);
        }
    }

    private void readText(Place place, BufferedReader text, Reading reading, RowHandler handler) throws IOException {
        String start = start(text);
        if (SPANNING_JSON.matcher(start).lookingAt()) {
            new JsonFile(decoder, reading, handler).readValues(text);
        } else if (JSON_LINES.matcher(start).lookingAt()
                || JSON_NAME.matcher(place.name()).matches()) {
            new JsonFile(decoder, reading, handler).readLines(text);
        } else {
            Path path = place.path();
            CsvFile.read(text, path != null && Files.isRegularFile(path), reading, handler);
        }
    }

    private Siblings siblings(List<Part> parts) {
        return new Siblings((siblings, styles) -> {
            for (Part part : parts) {
                try (InputStream raw = part.bytes().get();
                        var text = new BufferedReader(TextInput.reader(raw))) {
                    styles.accept(CsvFile.styles(text, new Reading(roles, given, siblings, note -> {})));
                } catch (IOException | UncheckedIOException | UnusableRecord noTable) {
                    // It proves nothing. If it is at fault, its own turn will show that.
                }
            }
        });
    }

    private Consumer<String> notes(Place place) {
        return note -> {
            if (++noted <= MOST_NOTES) {
                notes.accept(place.name() + ": " + note + ".");
            } else if (noted == MOST_NOTES + 1) {
                notes.accept("there are further notes like these, which are not shown.");
            }
        };
    }

    /** The first few characters that are not blank, or line ends after the first. It waits for no more than it needs. */
    private static String start(BufferedReader text) throws IOException {
        text.mark(LOOK_AHEAD);
        var start = new StringBuilder();
        int telling = 0;
        for (int i = 0; i < LOOK_AHEAD - 1 && telling < TELLING_CHARACTERS; i++) {
            int c = text.read();
            if (c < 0) {
                break;
            }
            boolean blank = c <= ' ';
            if (!blank || (!start.isEmpty() && (c == '\n' || c == '\r'))) {
                start.append((char) c);
            }
            telling += blank ? 0 : 1;
        }
        text.reset();
        return start.toString();
    }

    private static void guard(String name, IORunnable reading) {
        try {
            reading.run();
        } catch (UncheckedIOException e) {
            throw unreadable(name, e.getCause());
        } catch (IOException e) {
            throw unreadable(name, e);
        } catch (UnusableRecord e) {
            throw new InputException(name + ": " + e.detail(), e);
        }
    }

    public static InputException unreadable(String name, @Nullable IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return new InputException("there is no permission to read " + name);
        }
        String why = cause == null ? null : cause.getMessage();
        boolean cut = why == null
                || cause instanceof EOFException
                || CUT_SHORT.matcher(why).lookingAt();
        return new InputException("cannot read " + name + ": " + (cut ? "it is cut short" : why));
    }
}
