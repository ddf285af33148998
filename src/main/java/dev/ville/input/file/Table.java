package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Role;
import dev.ville.input.row.Row;
import dev.ville.input.row.Times;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the lines below a header into rows, for text and for workbooks. Spellings are judged from the first lines. */
final class Table {
    static final int JUDGED_LINES = 20_000;

    /** The row numbers that pandas and R save. */
    private static final Pattern UNNAMED = Pattern.compile("(?i)|unnamed: \\d+|\\.\\.\\.1");

    /** {@code #N/A} is not among them: it stands for a missing value. */
    private static final Set<String> FORMULA_ERRORS =
            Set.of("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!");

    interface Line {
        /** From 1. */
        long number();

        int size();

        /** Without spaces around it. */
        String cell(int column);

        /** Whether the file holds the cell as a number or a date, so that its spelling is beyond doubt. */
        default boolean isTyped(int column) {
            return false;
        }
    }

    private final Header header;
    private final Reading reading;
    private final int[] kept;
    private final List<String> names = new ArrayList<>();
    private final ColumnStyle[] styles;
    private final BitSet daySerials = new BitSet();
    private final BitSet ledgers = new BitSet();
    private final BitSet read = new BitSet();
    private final List<List<String>> judged = new ArrayList<>();

    Table(Header header, List<? extends Line> first, Reading reading) {
        this.header = header;
        this.reading = reading;
        kept = IntStream.range(0, header.cells().size())
                .filter(column -> !UNNAMED.matcher(header.cells().get(column)).matches())
                .toArray();
        Set<String> used = new HashSet<>();
        for (int column : kept) {
            String name = header.cells().get(column);
            read.set(names.size(), reading.roles().isRead(name));
            if (used.contains(name) && reading.roles().isRead(name)) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.AMBIGUOUS,
                        "two columns are named " + UnusableRecord.quote(name) + "; rename or remove one");
            }
            names.add(used.add(name) ? name : name + " (column " + (column + 1) + ")");
        }
        styles = judge(first.stream().filter(line -> !Foot.isClutter(line)).toList());
    }

    /** What the first lines prove about each column. */
    Map<String, ColumnStyle> styles() {
        Map<String, ColumnStyle> byName = new HashMap<>();
        IntStream.range(0, kept.length).forEach(column -> byName.put(names.get(column), styles[column]));
        return byName;
    }

    /**
     * Hands on the columns and the rows.
     *
     * @param top the first lines of the file, among which the header was found
     * @param lines all those below the header
     */
    void read(List<List<String>> top, Iterator<? extends Line> lines, RowHandler handler) {
        askSiblings();
        handler.columns(names);
        for (int above = 0; above < header.line(); above++) {
            if (header.hasRowAt(above, top)) {
                handler.unusable(
                        above + 1L,
                        new UnusableRecord(
                                UnusableRecord.Reason.MALFORMED,
                                "the row lies above the header, which is line " + (header.line() + 1)));
            }
        }
        var foot = new Foot(header.cells().size(), line -> offer(line, handler), reading.notes());
        while (lines.hasNext()) {
            Line line = lines.next();
            if (isHeader(line)) {
                foot.end();
            } else {
                foot.offer(line);
            }
        }
        foot.end();
    }

    private void offer(Line line, RowHandler handler) {
        int width = header.cells().size();
        int filled = line.size();
        while (filled > width && line.cell(filled - 1).isEmpty()) {
            filled--;
        }
        try {
            if (filled > width || (kept.length > 0 && line.size() <= kept[kept.length - 1])) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.MALFORMED,
                        "the row has " + line.size() + " cells, and the header has " + width);
            }
            handler.row(line.number(), new TableRow(line));
        } catch (UnusableRecord e) {
            handler.unusable(line.number(), e);
        }
    }

    /** Files that were joined end to end repeat their header. Under the names 0 and 1, such a line is a row. */
    private boolean isHeader(Line line) {
        for (int column = 0; column < Math.min(line.size(), header.cells().size()); column++) {
            if (!line.cell(column).equals(header.cells().get(column))) {
                return false;
            }
        }
        return header.worded() > 0 && line.size() > (header.cells().get(0).isEmpty() ? 1 : 0);
    }

    private final class TableRow implements Row {
        private final Line line;

        TableRow(Line line) {
            this.line = line;
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public JsonNode value(int column) {
            String cell = line.cell(kept[column]);
            // Two such cells would pass for a prediction and a label that agree.
            if (cell.startsWith("#") && read.get(column) && FORMULA_ERRORS.contains(cell)) {
                throw UnusableRecord.invalid(names.get(column), cell, "a value, not a formula's error");
            }
            return TextNode.valueOf(
                    line.isTyped(kept[column])
                            ? cell
                            : styles[column].rewrite(
                                    names.get(column), ledgers.get(column) ? ColumnStyle.withMinusFirst(cell) : cell));
        }

        @Override
        public @Nullable Respelling respelling(int column) {
            String cell = line.cell(kept[column]);
            String read = value(column).asText();
            return read.equals(cell) ? null : new Respelling(cell, read);
        }

        @Override
        public JsonNode time(int column) {
            JsonNode cell = value(column);
            return daySerials.get(column) && Times.isDaySerial(cell.asText())
                    ? TextNode.valueOf(Times.daySerialToIso(cell.asText()))
                    : cell;
        }
    }

    private ColumnStyle[] judge(List<? extends Line> lines) {
        for (int i = 0; i < kept.length; i++) {
            List<String> all = new ArrayList<>(lines.size());
            List<String> spelled = new ArrayList<>(lines.size());
            for (Line line : lines) {
                if (kept[i] < line.size()) {
                    all.add(line.cell(kept[i]));
                    if (!line.isTyped(kept[i])) {
                        spelled.add(line.cell(kept[i]));
                    }
                }
            }
            daySerials.set(
                    i, all.stream().allMatch(cell -> cell.isEmpty() || Times.isDaySerial(cell.replace(',', '.'))));
            if (!reading.roles().is(Role.ID, names.get(i)) && ColumnStyle.hasLedgerNegatives(all)) {
                ledgers.set(i);
                spelled.replaceAll(ColumnStyle::withMinusFirst);
            }
            judged.add(spelled);
        }
        List<ColumnStyle> own = judged.stream().map(ColumnStyle::of).toList();
        ColumnStyle common = own.stream().reduce(ColumnStyle.UNKNOWN, (first, next) -> next.unless(first));
        return own.stream()
                .map(style -> common.unless(style).unless(reading.given()))
                .toArray(ColumnStyle[]::new);
    }

    private void askSiblings() {
        for (int i = 0; i < kept.length; i++) {
            if (reading.siblings().exist() && judged.get(i).stream().anyMatch(styles[i]::leavesOpen)) {
                styles[i] = reading.siblings().style(names.get(i)).unless(styles[i]);
            }
        }
        judged.clear();
    }
}
