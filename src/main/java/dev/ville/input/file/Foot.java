package dev.ville.input.file;

import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps from a table's rows what is none: empty lines, rules, comments, a count of rows, and totals and remarks at its
 * foot. A line of the last kinds is held back, and is a row after all if an ordinary one follows.
 */
final class Foot {
    private static final int MOST_LINES = 10;
    private static final int LONGEST_TOTAL = 20;

    private static final Set<String> TOTALS = Set.of(
            "total",
            "totals",
            "grand total",
            "overall total",
            "subtotal",
            "sum",
            "summe",
            "gesamt",
            "gesamtergebnis",
            "totale",
            "totaal",
            "total general",
            "total général",
            "average",
            "avg",
            "mean",
            "count");

    /** Rules out most rows cheaply. Markdown puts asterisks around a bold word. */
    private static final String INITIALS =
            TOTALS.stream().map(word -> word.substring(0, 1)).distinct().collect(Collectors.joining("", "*", ""));

    /** The line that psql, MySQL, SQL Server, SQL*Plus or pandas print below a table. */
    private static final Pattern ROW_COUNT = Pattern.compile(
            "\\(\\d+ rows?( affected)?\\)|\\d+ rows? (in set|selected).*|\\[\\d+ rows x \\d+ columns]|Time: [\\d.]+ ms.*");

    private static final Pattern RULE = Pattern.compile("[-+=:| ]*--[-+=:| ]*|:-+:?|-+:|={3,}|```");
    private static final Pattern REMARK =
            Pattern.compile("(?is)(source|notes?|generated|exported|printed|created|report|end of|total|page)\\b.* .*");

    private final int width;
    private final Consumer<Table.Line> rows;
    private final Consumer<String> notes;
    private final List<Table.Line> held = new ArrayList<>();

    /** Words that began a row, and so are a monitor's name or a class in this table. */
    private final Set<String> ordinary = new HashSet<>();

    private boolean begun;
    private boolean afterGap;

    Foot(int width, Consumer<Table.Line> rows, Consumer<String> notes) {
        this.width = width;
        this.rows = rows;
        this.notes = notes;
    }

    /** Whether the line proves nothing about its columns' spellings. */
    static boolean isClutter(Table.Line line) {
        int first = firstFilled(line);
        return first < 0
                || line.cell(first).startsWith("# ")
                || isTotal(line.cell(first))
                || line.cell(first).startsWith("--");
    }

    void offer(Table.Line line) {
        int first = firstFilled(line);
        if (first < 0) {
            afterGap = true;
            return;
        }
        String cell = line.cell(first);
        boolean alone = isAlone(line, first);
        if ((alone && cell.indexOf(' ') > 0 && ROW_COUNT.matcher(cell).matches())
                || ((!begun || line.size() < width) && isRule(line))
                || (line.size() != width && (cell.startsWith("# ") || cell.equals("#")))) {
            afterGap = true;
        } else if (begun && (isTotal(cell) ? !ordinary.contains(cell) : alone && width > 1 && isRemark(cell))) {
            hold(line, cell);
        } else {
            release();
            if (!begun && isTotal(cell)) {
                ordinary.add(cell);
            }
            begun = true;
            afterGap = false;
            rows.accept(line);
        }
    }

    /** The table ends here. */
    void end() {
        for (Table.Line line : held) {
            notes.accept("line " + line.number() + " is left out as a total or a footer: "
                    + UnusableRecord.quote(String.join(", ", filled(line))));
        }
        held.clear();
    }

    private void hold(Table.Line line, String cell) {
        boolean repeated = held.stream().anyMatch(each -> filled(each).get(0).equals(cell));
        held.add(line);
        if (repeated || held.size() > MOST_LINES) {
            release();
        }
    }

    private void release() {
        if (held.isEmpty()) {
            return;
        }
        for (Table.Line line : held) {
            filled(line).stream().limit(1).filter(Foot::isTotal).forEach(ordinary::add);
            rows.accept(line);
        }
        held.clear();
    }

    private boolean isRemark(String cell) {
        return cell.startsWith("#")
                || REMARK.matcher(cell).matches()
                || ((afterGap || !held.isEmpty()) && cell.contains(" ") && Character.isLetter(cell.charAt(0)));
    }

    private static boolean isTotal(String cell) {
        int last = cell.length() - 1;
        if (last < 2 || last >= LONGEST_TOTAL || INITIALS.indexOf(Character.toLowerCase(cell.charAt(0))) < 0) {
            return false;
        }
        int end = cell.length();
        int start = 0;
        while (start < end && cell.charAt(start) == '*') {
            start++;
        }
        while (end > start && (cell.charAt(end - 1) == '*' || cell.charAt(end - 1) == ':')) {
            end--;
        }
        return TOTALS.contains(cell.substring(start, end).toLowerCase(Locale.ROOT));
    }

    private static boolean isRule(Table.Line line) {
        return filled(line).stream().allMatch(cell -> RULE.matcher(cell).matches());
    }

    private static boolean isAlone(Table.Line line, int first) {
        for (int column = line.size() - 1; column > first; column--) {
            if (!line.cell(column).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private static int firstFilled(Table.Line line) {
        for (int column = 0; column < line.size(); column++) {
            if (!line.cell(column).isEmpty()) {
                return column;
            }
        }
        return -1;
    }

    private static List<String> filled(Table.Line line) {
        return IntStream.range(0, line.size())
                .mapToObj(line::cell)
                .filter(cell -> !cell.isEmpty())
                .toList();
    }
}
