package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.input.row.Row;
import dev.ville.input.row.Times;
import dev.ville.model.UnusableRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a table as people save it. Its separator, its header line and its spellings are judged from its first part. */
final class CsvFile {
    private static final int HEAD = 1 << 20;
    private static final int MOST_TITLE_LINES = 50;
    private static final int JUDGED_ROWS = 20_000;

    /** The first serves a single column, whose commas can then only be decimal marks. */
    private static final List<Character> SEPARATORS = List.of(';', ',', '\t', '|');

    /** The row numbers that pandas and R save. */
    private static final Pattern UNNAMED = Pattern.compile("(?i)|unnamed: \\d+|\\.\\.\\.1");

    private record Header(int line, char separator, List<String> cells) {}

    private final Header header;
    private final int[] kept;
    private final List<String> names = new ArrayList<>();
    private final ColumnStyle[] styles;
    private final BitSet daySerials = new BitSet();

    private CsvFile(String head, Predicate<String> recognised, ColumnStyle given) {
        List<String> lines = head.lines().toList();
        header = findHeader(lines, recognised);
        kept = IntStream.range(0, header.cells().size())
                .filter(column -> !UNNAMED.matcher(header.cells().get(column)).matches())
                .toArray();
        Set<String> used = new HashSet<>();
        for (int column : kept) {
            String name = header.cells().get(column);
            if (used.contains(name) && recognised.test(name)) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.AMBIGUOUS,
                        "two columns are named " + UnusableRecord.quote(name) + "; rename or remove one");
            }
            names.add(used.add(name) ? name : name + " (column " + (column + 1) + ")");
        }
        int end = Math.min(head.length() < HEAD ? lines.size() : lines.size() - 1, header.line() + JUDGED_ROWS);
        styles = judge(lines.subList(Math.min(end, header.line() + 1), end), given);
    }

    static void read(BufferedReader text, Predicate<String> recognised, ColumnStyle given, RowHandler handler)
            throws IOException {
        var file = new CsvFile(peek(text), recognised, given);
        for (int line = 0; line < file.header.line(); line++) {
            text.readLine();
        }
        handler.columns(file.names);
        long line = file.header.line();
        try {
            for (CsvRecord record :
                    parser(file.header.separator()).allowUnclosedQuote(false).ofCsvRecord(text)) {
                line = file.header.line() + record.getStartingLineNumber();
                file.offer(line, record, handler);
            }
        } catch (CsvParseException e) {
            throw new IOException("a quote after line " + line + " is never closed, or a cell there is too long", e);
        }
    }

    private void offer(long line, CsvRecord record, RowHandler handler) {
        int width = header.cells().size();
        int filled = record.getFieldCount();
        while (filled > 0 && Names.strip(record.getField(filled - 1)).isEmpty()) {
            filled--;
        }
        if (filled == 0 || isHeader(record)) {
            return;
        }
        try {
            if (filled > width || (kept.length > 0 && record.getFieldCount() <= kept[kept.length - 1])) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.MALFORMED,
                        "the row has " + record.getFieldCount() + " cells, and the header has " + width);
            }
            handler.row(line, new CsvRow(record));
        } catch (UnusableRecord e) {
            handler.unusable(line, e);
        }
    }

    /** Files that were joined end to end repeat their header. */
    private boolean isHeader(CsvRecord record) {
        for (int column = 0;
                column < Math.min(record.getFieldCount(), header.cells().size());
                column++) {
            if (!Names.strip(record.getField(column)).equals(header.cells().get(column))) {
                return false;
            }
        }
        return true;
    }

    private final class CsvRow implements Row {
        private final CsvRecord record;

        CsvRow(CsvRecord record) {
            this.record = record;
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public JsonNode value(int column) {
            return TextNode.valueOf(
                    styles[column].rewrite(names.get(column), Names.strip(record.getField(kept[column]))));
        }

        @Override
        public JsonNode time(int column) {
            JsonNode cell = value(column);
            return daySerials.get(column) && Times.isDaySerial(cell.asText())
                    ? TextNode.valueOf(Times.daySerialToIso(cell.asText()))
                    : cell;
        }
    }

    /** The line with the most recognised names; among equals, the first of those with the most cells. */
    private static Header findHeader(List<String> lines, Predicate<String> recognised) {
        var best = new Header(0, ',', List.of());
        long bestRecognised = 0;
        long bestFilled = 0;
        for (int line = 0; line < Math.min(lines.size(), MOST_TITLE_LINES); line++) {
            for (char separator : SEPARATORS) {
                List<String> cells = split(lines.get(line), separator);
                long known = cells.stream().filter(recognised).count();
                long filled = cells.stream()
                        .filter(cell -> cell.chars().anyMatch(Character::isLetter))
                        .count();
                if (known > bestRecognised || (known == bestRecognised && filled > bestFilled)) {
                    best = new Header(line, separator, cells);
                    bestRecognised = known;
                    bestFilled = filled;
                }
            }
        }
        return best;
    }

    private ColumnStyle[] judge(List<String> lines, ColumnStyle given) {
        List<List<String>> columns = IntStream.of(kept)
                .<List<String>>mapToObj(column -> new ArrayList<>())
                .toList();
        for (CsvRecord record :
                parser(header.separator()).maxBufferSize(2 * HEAD).ofCsvRecord(String.join("\n", lines))) {
            for (int i = 0; i < kept.length && kept[i] < record.getFieldCount(); i++) {
                columns.get(i).add(Names.strip(record.getField(kept[i])));
            }
        }
        for (int i = 0; i < kept.length; i++) {
            daySerials.set(
                    i,
                    columns.get(i).stream()
                            .allMatch(cell -> cell.isEmpty() || Times.isDaySerial(cell.replace(',', '.'))));
        }
        List<ColumnStyle> own = columns.stream().map(ColumnStyle::of).toList();
        ColumnStyle common = own.stream().reduce(ColumnStyle.UNKNOWN, (first, next) -> next.unless(first));
        return own.stream().map(style -> common.unless(style).unless(given)).toArray(ColumnStyle[]::new);
    }

    private static List<String> split(String line, char separator) {
        try {
            return parser(separator).ofCsvRecord(line).stream()
                    .flatMap(record -> record.getFields().stream())
                    .map(Names::strip)
                    .toList();
        } catch (CsvParseException e) {
            return List.of();
        }
    }

    private static CsvReader.CsvReaderBuilder parser(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(true)
                .maxBufferSize(Envelope.LARGEST_VALUE);
    }

    private static String peek(BufferedReader text) throws IOException {
        text.mark(HEAD + 1);
        char[] head = new char[HEAD];
        int length = 0;
        for (int count = 0; count >= 0 && length < HEAD; count = text.read(head, length, HEAD - length)) {
            length += count;
        }
        text.reset();
        return new String(head, 0, length);
    }
}
