package dev.ville.input.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.input.source.ReadAhead;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a table as people save it. Its separator, its header line and its spellings are judged from its first part. */
final class CsvFile {
    private static final int HEAD = 1 << 20;
    private static final int CELL_WEIGHT = 16;

    /** The first serves a single column, whose commas can then only be decimal marks. */
    private static final List<Character> SEPARATORS = List.of(';', ',', '\t', '|');

    /** Any number of them. A title has spaces too, so they are tried last. */
    private static final char SPACES = ' ';

    /** As NumPy writes a header. {@code #} and {@code # of items} are names of columns. */
    private static final Pattern COMMENT_MARK = Pattern.compile("^#+ *(?!of )(?=[\\p{L}_\"])");

    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08]");

    /** How a table is written. A header that is borrowed from another part is at line −1. */
    record Form(Header header, char separator) {}

    private record CsvLine(long number, CsvRecord record) implements Table.Line {
        @Override
        public int size() {
            return record.getFieldCount();
        }

        @Override
        public String cell(int column) {
            return Names.strip(record.getField(column));
        }
    }

    private record Words(long number, List<String> words) implements Table.Line {
        @Override
        public int size() {
            return words.size();
        }

        @Override
        public String cell(int column) {
            return words.get(column);
        }
    }

    private final Reading reading;
    private final List<String> lines;
    private final Form form;
    private final Table table;
    private long lastLine;

    private CsvFile(String head, Reading reading) throws IOException {
        this.reading = reading;
        List<String> all =
                head.lines().limit(Header.MOST_TITLE_LINES + Table.JUDGED_LINES).toList();
        lines = all.stream().limit(Header.COMPARED_LINES).toList();
        form = form();
        int start = form.header().line() + 1;
        int end = Math.min(head.length() < HEAD ? all.size() : all.size() - 1, start + Table.JUDGED_LINES);
        List<Table.Line> first = new ArrayList<>();
        lines(parser(form.separator())
                        .maxBufferSize(2 * HEAD)
                        .ofCsvRecord(String.join("\n", all.subList(Math.min(start, end), end)))
                        .iterator())
                .forEachRemaining(first::add);
        table = new Table(form.header(), first, reading);
    }

    /** Only what is {@code stored} is read ahead: rows from a pipe must not wait for those after them. */
    static void read(BufferedReader text, boolean stored, Reading reading, RowHandler handler) throws IOException {
        String head = peek(text);
        if (head.length() == HEAD || !head.isBlank()) {
            new CsvFile(head, reading).readRows(text, stored, handler);
        }
    }

    /** What the start of a table proves about its columns. */
    static Map<String, ColumnStyle> styles(BufferedReader text, Reading reading) throws IOException {
        return new CsvFile(peek(text), reading).table.styles();
    }

    private void readRows(BufferedReader text, boolean stored, RowHandler handler) throws IOException {
        Header header = form.header();
        if (header.line() >= 0) {
            reading.siblings().offer(form);
            if (header.worded() == 0) {
                reading.notes()
                        .accept("line " + (header.line() + 1)
                                + " is taken for the header, though it holds only numbers");
            }
        } else if (reading.siblings().isNews(Form.class)) {
            reading.notes().accept("it has no header, so it takes the first file's, as will any other without one");
        }
        for (int line = 0; line <= header.line(); line++) {
            text.readLine();
        }
        lastLine = header.line() + 1L;
        Iterator<CsvRecord> records = parser(form.separator())
                .allowUnclosedQuote(false)
                .ofCsvRecord(text)
                .iterator();
        try (var ahead = stored ? new ReadAhead<>(records, CsvFile::weight) : null) {
            table.read(
                    header.line() > 0 ? top(form.separator()) : List.of(),
                    lines(ahead == null ? records : ahead),
                    handler);
        } catch (CsvParseException e) {
            throw new IOException(
                    "a quote after line " + lastLine + " is never closed, or a cell there is too long", e);
        }
    }

    private static int weight(CsvRecord record) {
        int weight = CELL_WEIGHT;
        for (int column = 0; column < record.getFieldCount(); column++) {
            weight += CELL_WEIGHT + record.getField(column).length();
        }
        return weight;
    }

    private Iterator<Table.Line> lines(Iterator<CsvRecord> records) {
        long above = form.header().line() + 1L;
        boolean spaced = form.separator() == SPACES;
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return records.hasNext();
            }

            @Override
            public Table.Line next() {
                CsvRecord record = records.next();
                lastLine = above + record.getStartingLineNumber();
                if (record.getField(0).startsWith("#") && isComment(record)) {
                    return new Words(lastLine, List.of());
                }
                return spaced ? new Words(lastLine, words(record.getFields().stream())) : new CsvLine(lastLine, record);
            }
        };
    }

    /** An id may begin with the mark too, so a line as wide as the header is a comment only in a file that has them. */
    private boolean isComment(CsvRecord record) {
        boolean commented = lines.stream().limit(form.header().line() + 1L).anyMatch(line -> line.startsWith("# "));
        String first = record.getField(0);
        return commented && (first.startsWith("# ") || (first.equals("#") && form.separator() == SPACES));
    }

    private Form form() throws IOException {
        Form best = new Form(Header.NONE, ',');
        for (char separator : SEPARATORS) {
            Header header = Header.likeliest(titles(separator), reading.roles());
            best = Header.LIKELIER.compare(header, best.header()) > 0 ? new Form(header, separator) : best;
        }
        List<List<String>> spaced = titles(SPACES);
        for (int line = 0; line < spaced.size(); line++) {
            Header header = Header.of(line, spaced.get(line), reading.roles());
            if (header.known() > best.header().known()
                    && fittingSeparator(header, SPACES).isPresent()) {
                best = new Form(header, SPACES);
            }
        }
        Header header = best.header();
        char separator = fittingSeparator(header, best.separator()).orElse(best.separator());
        if (header.known() == 0 && lines.stream().anyMatch(CONTROL.asPredicate())) {
            throw new IOException("it is neither text nor in a format that Ville reads");
        }
        return header.isARow(top(separator)) ? borrowed() : new Form(header, separator);
    }

    /** The separator under which the first row is as wide as the header. NumPy joins the two independently. */
    private Optional<Character> fittingSeparator(Header header, char own) {
        boolean free = header.line() < lines.size() && lines.get(header.line()).startsWith("#");
        return lines.stream()
                .skip(header.line() + 1L)
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .findFirst()
                .flatMap(row -> Stream.concat(Stream.of(own), free ? Stream.of(',', ';', '\t', SPACES) : Stream.empty())
                        .filter(separator ->
                                split(row, separator).size() == header.cells().size())
                        .findFirst());
    }

    private Form borrowed() throws IOException {
        Form first = reading.siblings().firstForm();
        if (first != null) {
            Header header = first.header();
            boolean fits = top(first.separator()).stream()
                    .filter(line -> Header.filled(line) > 0)
                    .limit(1)
                    .allMatch(line -> line.size() == header.cells().size());
            if (fits) {
                return new Form(new Header(-1, header.cells(), header.known(), header.worded()), first.separator());
            }
        }
        throw Header.missing(lines.stream().map(line -> List.of(line.strip())).toList());
    }

    /** The lines that could be the header, without the mark of a comment. */
    private List<List<String>> titles(char separator) {
        return lines.stream()
                .limit(Header.MOST_TITLE_LINES)
                .map(line -> {
                    List<String> cells = split(line, separator);
                    return cells.isEmpty() || reading.roles().isRead(cells.get(0)) || !line.startsWith("#")
                            ? cells
                            : split(COMMENT_MARK.matcher(line).replaceFirst(""), separator);
                })
                .toList();
    }

    private List<List<String>> top(char separator) {
        return lines.stream().map(line -> split(line, separator)).toList();
    }

    private static List<String> split(String line, char separator) {
        try {
            Stream<String> cells =
                    parser(separator).ofCsvRecord(line).stream().flatMap(record -> record.getFields().stream());
            return separator == SPACES ? words(cells) : cells.map(Names::strip).toList();
        } catch (CsvParseException e) {
            return List.of();
        }
    }

    private static List<String> words(Stream<String> cells) {
        return cells.map(Names::strip).filter(cell -> !cell.isEmpty()).toList();
    }

    private static CsvReader.CsvReaderBuilder parser(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(separator != SPACES)
                .allowUnclosedQuote(true)
                .skipEmptyLines(false)
                .maxBufferSize(Envelope.LARGEST_VALUE);
    }

    private static String peek(BufferedReader text) throws IOException {
        text.mark(HEAD + 1);
        var head = new StringBuilder();
        char[] buffer = new char[1 << 13];
        for (int count = 0;
                count >= 0 && head.length() < HEAD;
                count = text.read(buffer, 0, Math.min(buffer.length, HEAD - head.length()))) {
            head.append(buffer, 0, count);
        }
        text.reset();
        return head.toString();
    }
}
