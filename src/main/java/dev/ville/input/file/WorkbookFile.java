package dev.ville.input.file;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.ville.config.Names;
import dev.ville.input.source.Zip;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/** Reads an Excel workbook's sheet of samples, row by row. Only its shared strings are held in memory. */
final class WorkbookFile {
    private static final int JUDGED_CELLS = 200_000;
    private static final int MOST_PLACES = 30;

    /** The first day of the year 10000. */
    private static final double END_OF_DATES = 2_958_466;

    /** Programs that write formulas without working them out ask for this, and save 0 or nothing as each value. */
    private static final Pattern RECALCULATE = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

    /** In a number's format: text, colours and locales, and escaped characters. */
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|General");

    private static final Pattern DAY_OR_YEAR = Pattern.compile("(?i)[dy]|mmm");

    /** The built-in formats of East Asian dates, whose codes the file does not hold. */
    private static final Pattern ASIAN_DATE = Pattern.compile("2[7-9]|3[016]|5[0-478]");

    private record SheetLine(long number, List<String> cells, BitSet typed, int width) implements Table.Line {
        /** A sheet does not save the empty cells at a row's end. */
        @Override
        public int size() {
            return Math.max(width, cells.size());
        }

        @Override
        public String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        @Override
        public boolean isTyped(int column) {
            return typed.get(column);
        }
    }

    /** A sheet's first lines, by their place, and the likeliest header among them. */
    private record Top(Sheet sheet, List<List<String>> lines, Header header) {}

    private final Reading reading;
    private final boolean recalculates;
    private final Map<String, Boolean> dateFormats = new HashMap<>();

    /** The columns with a formula below the header, and those with one whose saved value is neither 0 nor nothing. */
    private final BitSet formulas = new BitSet();

    private final BitSet calculated = new BitSet();

    private WorkbookFile(Reading reading, boolean recalculates) {
        this.reading = reading;
        this.recalculates = recalculates;
    }

    /** Reads the sheets that are named; if none is, the one that holds samples. */
    static void read(Path file, Zip zip, List<String> sheets, Reading reading, RowHandler handler) throws IOException {
        zip.verify();
        var reader = new WorkbookFile(
                reading, RECALCULATE.matcher(zip.workbookText()).find());
        var options = new ReadingOptions(zip.has("xl/styles.xml"), true);
        try (ReadableWorkbook workbook = attempt(() -> new ReadableWorkbook(file.toFile(), options))) {
            List<Top> tops = new ArrayList<>();
            for (Sheet sheet : workbook.getSheets().toList()) {
                tops.add(reader.top(sheet));
            }
            for (Top top : sheets.isEmpty() ? reader.withSamples(tops) : named(tops, sheets)) {
                reader.read(top, handler);
            }
        }
    }

    private static List<Top> named(List<Top> tops, List<String> sheets) throws IOException {
        List<Top> chosen = new ArrayList<>();
        for (String name : sheets.stream().distinct().toList()) {
            chosen.add(tops.stream()
                    .filter(top -> top.sheet().getName().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new IOException(
                            "it has no sheet " + UnusableRecord.quote(name) + "; its sheets are " + names(tops))));
        }
        return chosen;
    }

    private List<Top> withSamples(List<Top> tops) throws IOException {
        List<Top> filled = tops.stream().filter(top -> !top.lines().isEmpty()).toList();
        List<Top> chosen = filled.stream()
                .filter(top -> top.header().line() + 1 < top.lines().size())
                .filter(top -> top.header().cells().stream().anyMatch(reading.roles()::isOutcome))
                .toList();
        chosen = chosen.isEmpty() ? filled : chosen;
        if (chosen.size() > 1) {
            throw new IOException("the sheets " + names(chosen) + " could each hold the samples; name one with"
                    + " --sheet, or repeat it to read several as one table");
        }
        List<Top> others = new ArrayList<>(filled);
        others.removeAll(chosen);
        if (!others.isEmpty()) {
            reading.notes()
                    .accept("the sheet " + names(chosen) + " is read, and not " + names(others)
                            + ", where no column is a label, a prediction or a loss");
        }
        return chosen;
    }

    private static String names(List<Top> tops) {
        return Names.listed(tops.stream().map(top -> top.sheet().getName()).toList());
    }

    private Top top(Sheet sheet) throws IOException {
        List<List<String>> lines = new ArrayList<>();
        try (Stream<Row> rows = attempt(sheet::openStream)) {
            for (Iterator<SheetLine> all = lines(rows, 0, 0); all.hasNext() && lines.size() < Header.COMPARED_LINES; ) {
                SheetLine line = all.next();
                if (!line.cells().isEmpty()) {
                    long gap = Math.min(line.number() - 1, Header.COMPARED_LINES) - lines.size();
                    lines.addAll(Collections.nCopies((int) Math.max(0, gap), List.of()));
                    lines.add(line.cells());
                }
            }
        }
        return new Top(sheet, lines, Header.likeliest(lines, reading.roles()));
    }

    private void read(Top top, RowHandler handler) throws IOException {
        Header header = top.header();
        if (header.isARow(top.lines())) {
            throw Header.missing(top.lines());
        }
        formulas.clear();
        calculated.clear();
        try (Stream<Row> rows = attempt(top.sheet()::openStream)) {
            Iterator<SheetLine> rest =
                    lines(rows, header.line() + 1, header.cells().size());
            List<SheetLine> first = new ArrayList<>();
            for (long cells = 0; cells < JUDGED_CELLS && first.size() < Table.JUDGED_LINES && rest.hasNext(); ) {
                first.add(rest.next());
                cells += first.get(first.size() - 1).size();
            }
            new Table(header, first, reading).read(top.lines(), joined(first.iterator(), rest), handler);
        }
        checkFormulas(header.cells());
    }

    private void checkFormulas(List<String> columns) throws IOException {
        if (!recalculates || !calculated.isEmpty()) {
            return;
        }
        List<String> unknown = formulas.stream()
                .filter(column -> column < columns.size())
                .mapToObj(columns::get)
                .toList();
        String problem = "the formulas under " + Names.listed(unknown) + " have never been worked out; open the"
                + " workbook in a spreadsheet program, and save it";
        if (unknown.stream().anyMatch(reading.roles()::isRead)) {
            throw new IOException(problem);
        }
        if (!unknown.isEmpty()) {
            reading.notes().accept(problem);
        }
    }

    /** The lines below so many, each at least so wide. Those above come as empty ones. */
    private Iterator<SheetLine> lines(Stream<Row> rows, int above, int width) {
        Iterator<Row> source = rows.iterator();
        return new Iterator<>() {
            private long number;

            @Override
            public boolean hasNext() {
                return unchecked(source::hasNext);
            }

            @Override
            public SheetLine next() {
                Row row = unchecked(source::next);
                // The library counts from 0 where the file leaves its rows' numbers out.
                number = Math.max(number + 1, row.getRowNum());
                return number <= above
                        ? new SheetLine(number, List.of(), new BitSet(), 0)
                        : unchecked(() -> line(number, row, width));
            }
        };
    }

    private static <T> Iterator<T> joined(Iterator<T> first, Iterator<T> rest) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return first.hasNext() || rest.hasNext();
            }

            @Override
            public T next() {
                return first.hasNext() ? first.next() : rest.next();
            }
        };
    }

    private SheetLine line(long number, Row row, int width) {
        List<String> cells = new ArrayList<>(row.getCellCount());
        var typed = new BitSet();
        for (Cell cell : row) {
            String text = cell == null ? "" : text(cell);
            if (cell != null && cell.getFormula() != null) {
                formulas.set(cells.size());
                calculated.set(
                        cells.size(),
                        calculated.get(cells.size()) || !(text.isEmpty() || "0".equals(cell.getRawValue())));
            }
            typed.set(cells.size(), cell != null && cell.getValue() instanceof BigDecimal);
            cells.add(text);
        }
        // A remark beside the table is in a column that nothing reads. No cell of a sheet can have slipped there.
        int end = width == 0 ? cells.size() : Math.min(width, cells.size());
        while (end > 0 && cells.get(end - 1).isEmpty()) {
            end--;
        }
        return new SheetLine(number, List.copyOf(cells.subList(0, end)), typed, width);
    }

    private String text(Cell cell) {
        if (!(cell.getValue() instanceof BigDecimal number)) {
            return Names.strip(
                    cell.getValue() == null && cell.getRawValue() != null ? cell.getRawValue() : cell.getText());
        }
        double value = number.doubleValue();
        if (value >= 1 && value < END_OF_DATES && isDate(cell)) {
            return cell.asDate().toInstant(ZoneOffset.UTC).toString();
        }
        if (number.scale() == 0 || !Double.isFinite(value)) {
            return number.toString();
        }
        // Excel saves 0.1 as 0.10000000000000001.
        BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        return Math.abs(shortest.scale()) <= MOST_PLACES ? shortest.toPlainString() : shortest.toString();
    }

    private boolean isDate(Cell cell) {
        String format = cell.getDataFormatString();
        if (format == null) {
            return ASIAN_DATE.matcher(String.valueOf(cell.getDataFormatId())).matches();
        }
        return dateFormats.computeIfAbsent(
                format,
                unused -> DAY_OR_YEAR
                        .matcher(LITERALS.matcher(format).replaceAll(""))
                        .find());
    }

    /** The library reports damage by any kind of exception. Only its own steps are guarded, and not the handler's. */
    private static <T> T attempt(IOSupplier<T> step) throws IOException {
        try {
            return step.get();
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "the workbook is damaged, or holds ISO dates as Strict Open XML does; save it as an ordinary .xlsx"
                            + " or as CSV",
                    e);
        } catch (OutOfMemoryError e) {
            throw new IOException("the workbook's text does not fit in memory; save it as CSV", e);
        }
    }

    private static <T> T unchecked(IOSupplier<T> step) {
        try {
            return attempt(step);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
