package dev.ville.input.file;

import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The line of a table that names its columns.
 *
 * @param line its place among the lines, from 0
 * @param known how many of its names are recognised
 * @param worded how many of its cells hold a letter
 */
record Header(int line, List<String> cells, long known, long worded) {
    static final Header NONE = new Header(0, List.of(), 0, 0);
    static final int MOST_TITLE_LINES = 50;

    /** How many lines it takes to tell a name from a value. */
    static final int COMPARED_LINES = 200;

    /** The line with the most recognised names; among equals, the first of those with the most words. */
    static final Comparator<Header> LIKELIER = Comparator.comparingLong(Header::known)
            .thenComparingLong(Header::worded)
            .thenComparingInt(header -> -header.line);

    private static final Pattern VALUE = Pattern.compile("(?i)[-+(\\[]*\\.?\\d[-+\\d\\s.,:/%etz)\\]]*|true|false");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    static Header of(int line, List<String> cells, Roles roles) {
        return new Header(
                line,
                cells,
                cells.stream().filter(roles::recognises).count(),
                cells.stream()
                        .filter(cell -> cell.chars().anyMatch(Character::isLetter))
                        .count());
    }

    static Header likeliest(List<List<String>> lines, Roles roles) {
        return IntStream.range(0, Math.min(lines.size(), MOST_TITLE_LINES))
                .mapToObj(line -> of(line, lines.get(line), roles))
                .reduce(NONE, Header::unlessLikelier);
    }

    Header unlessLikelier(Header other) {
        return LIKELIER.compare(other, this) > 0 ? other : this;
    }

    /** Whether even this, the likeliest line, is a row. Classes may have names such as {@code loss}. */
    boolean isARow(List<List<String>> lines) {
        boolean first = lines.stream().limit(line).noneMatch(this::isAsWide);
        if (known > 0 && first && (countsColumns(cells) || lines.stream().noneMatch(this::sharesACell))) {
            return false;
        }
        return (known > 0 ? 1 : 2) * values(cells, lines) >= filled(cells);
    }

    /** Whether a line above it is no title. */
    boolean hasRowAt(int above, List<List<String>> lines) {
        List<String> row = lines.get(above);
        return isAsWide(row) && filled(row) > 1 && !countsColumns(row) && values(row, lines) == filled(row);
    }

    static IOException missing(List<List<String>> lines) {
        String first = lines.stream()
                .filter(line -> filled(line) > 0)
                .map(line -> String.join(",", line))
                .findFirst()
                .orElse("");
        return new IOException("it has no header: its first line, " + UnusableRecord.quote(first) + ", names no"
                + " columns. Put a line above the rows that does, such as prediction,label");
    }

    private boolean sharesACell(List<String> row) {
        return isAsWide(row)
                && !row.equals(cells)
                && IntStream.range(0, cells.size())
                        .anyMatch(column ->
                                !cells.get(column).isEmpty() && row.get(column).equals(cells.get(column)));
    }

    private boolean isAsWide(List<String> row) {
        return row.size() == cells.size();
    }

    /** pandas names columns 0, 1, 2 if nobody else has. */
    private static boolean countsColumns(List<String> row) {
        List<String> names = row.stream().dropWhile(String::isEmpty).toList();
        return IntStream.of(0, 1)
                .anyMatch(first -> IntStream.range(0, names.size())
                        .allMatch(column -> names.get(column).equals(Integer.toString(first + column))));
    }

    static long filled(List<String> row) {
        return row.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** The cells that are numbers or times, or that another row has in the same column, but for their digits. */
    private static long values(List<String> row, List<List<String>> lines) {
        List<List<String>> others = lines.stream()
                .filter(other -> other.size() == row.size() && !other.equals(row))
                .toList();
        return IntStream.range(0, row.size())
                .filter(column -> !row.get(column).isEmpty())
                .filter(column -> VALUE.matcher(row.get(column)).matches() || recurs(row.get(column), column, others))
                .count();
    }

    private static boolean recurs(String cell, int column, List<List<String>> rows) {
        String shape = DIGITS.matcher(cell).replaceAll("0");
        return rows.stream()
                .map(row -> row.get(column))
                .anyMatch(other -> other.regionMatches(0, cell, 0, 1)
                        && DIGITS.matcher(other).replaceAll("0").equals(shape));
    }
}
