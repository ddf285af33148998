package dev.ville.input.file;

import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.error.InputException;
import dev.ville.input.row.JsonRow;
import dev.ville.model.UnusableRecord;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a file of samples, in whichever format its contents show. */
public final class SampleFile {
    private static final int LOOK_AHEAD = 4096;
    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl|ndjson)(\\.gz)?");
    private static final Pattern SPANNING_JSON = Pattern.compile("\\[\\s*[{\\]]|\\{[\\r\\n]");

    private SampleFile() {}

    /**
     * Reads to the end.
     *
     * @param name the file's, for messages
     * @param decimal a table's decimal mark, if the user gave it
     * @throws InputException if the file cannot be read on
     */
    public static void read(
            String name,
            InputStream bytes,
            Configuration configuration,
            ColumnStyle.Decimal decimal,
            RowHandler handler) {
        try (InputStream in = TextInput.inflated(bytes)) {
            if (TextInput.isParquet(in)) {
                readParquet(name, in, handler);
            } else {
                readText(name, new BufferedReader(TextInput.reader(in)), configuration, decimal, handler);
            }
        } catch (UncheckedIOException e) {
            throw unreadable(name, e.getCause());
        } catch (IOException e) {
            throw unreadable(name, e);
        } catch (UnusableRecord e) {
            throw new InputException(name + ": " + e.detail(), e);
        }
    }

    private static void readText(
            String name,
            BufferedReader text,
            Configuration configuration,
            ColumnStyle.Decimal decimal,
            RowHandler handler)
            throws IOException {
        String start = start(text);
        if (SPANNING_JSON.matcher(start).lookingAt()) {
            new JsonFile(JsonRow.decoder(configuration), handler).readValues(text);
        } else if (start.startsWith("{") || JSON_NAME.matcher(name).matches()) {
            new JsonFile(JsonRow.decoder(configuration), handler).readLines(text);
        } else if (!start.isEmpty()) {
            List<Fields> fields = configuration
                    .all()
                    .flatMap(monitor -> Stream.of(monitor.fields(), monitor.labelFields()))
                    .distinct()
                    .toList();
            var given =
                    new ColumnStyle(decimal, configuration.defaults().fields().dateOrder());
            CsvFile.read(text, column -> fields.stream().anyMatch(each -> each.recognises(column)), given, handler);
        }
    }

    /** Parquet is read from its end, so what comes gzipped or through a pipe goes to a temporary file first. */
    private static void readParquet(String name, InputStream in, RowHandler handler) throws IOException {
        Path path = Path.of(name);
        if (Files.isRegularFile(path)) {
            try (var stored = new BufferedInputStream(Files.newInputStream(path))) {
                if (TextInput.isParquet(stored)) {
                    ParquetFile.read(path, handler);
                    return;
                }
            }
        }
        Path copy = Files.createTempFile("ville-", ".parquet");
        try (OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
            ParquetFile.read(copy, handler);
        } finally {
            Files.delete(copy);
        }
    }

    /** The first few characters that are not blank, or line ends after the first. It waits for no more than it needs. */
    private static String start(BufferedReader text) throws IOException {
        text.mark(LOOK_AHEAD);
        var start = new StringBuilder();
        for (int i = 0; i < LOOK_AHEAD - 1 && start.toString().strip().length() < 2; i++) {
            int c = text.read();
            if (c < 0) {
                break;
            }
            if (c > ' ' || (!start.isEmpty() && (c == '\n' || c == '\r'))) {
                start.append((char) c);
            }
        }
        text.reset();
        return start.toString();
    }

    static InputException unreadable(String name, @Nullable IOException cause) {
        String why = cause == null || cause instanceof EOFException ? "it is cut short" : cause.getMessage();
        return new InputException("cannot read " + name + ": " + why);
    }
}
