package dev.ville.input;

import dev.ville.model.UnusableRecord;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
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
        try (var text = new BufferedReader(TextInput.reader(bytes))) {
            String start = start(text);
            if (SPANNING_JSON.matcher(start).lookingAt()) {
                JsonFile.readValues(text, handler);
            } else if (start.startsWith("{") || JSON_NAME.matcher(name).matches()) {
                JsonFile.readLines(text, handler);
            } else if (!start.isEmpty()) {
                List<Fields> fields = configuration
                        .all()
                        .map(MonitorConfiguration::fields)
                        .distinct()
                        .toList();
                var given = new ColumnStyle(
                        decimal, configuration.defaults().fields().dateOrder());
                CsvFile.read(text, column -> fields.stream().anyMatch(each -> each.recognises(column)), given, handler);
            }
        } catch (UncheckedIOException e) {
            throw unreadable(name, e.getCause());
        } catch (IOException e) {
            throw unreadable(name, e);
        } catch (UnusableRecord e) {
            throw new InputException(name + ": " + e.detail(), e);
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

    private static InputException unreadable(String name, @Nullable IOException cause) {
        String why = cause == null || cause instanceof EOFException ? "it is cut short" : cause.getMessage();
        return new InputException("cannot read " + name + ": " + why);
    }
}
