package dev.ville.input.file;

import dev.ville.config.Fields;
import dev.ville.input.row.Times;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a column of a table spells numbers and dates, judged from its first cells, and their rewriting to one spelling. */
public record ColumnStyle(Decimal decimal, Fields.DateOrder dateOrder) {
    public static final ColumnStyle UNKNOWN = new ColumnStyle(Decimal.UNKNOWN, Fields.DateOrder.UNKNOWN);

    /** The decimal mark. */
    public enum Decimal {
        UNKNOWN,
        POINT,
        COMMA
    }

    /** A sign, digits that may be in groups of three, a fraction, an exponent and a percent sign. */
    private static final String NUMBER = "([-+\\u2212]?)(\\d*|[1-9]\\d{0,2}(?:[%s '\\u2019\\u00a0\\u202f]\\d{3})+)"
            + "(?:[%s](\\d+))?([eE][-+]?\\d{1,3})?([ \\u00a0]?%%)?";

    private static final Pattern WITH_POINT = Pattern.compile(String.format(NUMBER, ",", "."));
    private static final Pattern WITH_COMMA = Pattern.compile(String.format(NUMBER, ".", ","));
    private static final int LONGEST = 64;
    private static final char FULL_WIDTH_ZERO = '\uff10';

    /** What the cells prove. */
    static ColumnStyle of(List<String> cells) {
        int commasOverPoints = 0;
        Fields.DateOrder order = Fields.DateOrder.UNKNOWN;
        for (String cell : cells) {
            if (mayNeedRewriting(cell, Decimal.COMMA)) {
                commasOverPoints += (WITH_COMMA.matcher(cell).matches() ? 1 : 0)
                        - (WITH_POINT.matcher(cell).matches() ? 1 : 0);
                order = order == Fields.DateOrder.UNKNOWN ? Times.evidence(cell) : order;
            }
        }
        Decimal proven = commasOverPoints > 0 ? Decimal.COMMA : Decimal.POINT;
        return new ColumnStyle(commasOverPoints == 0 ? Decimal.UNKNOWN : proven, order);
    }

    /** Whether the cell has two readings, between which this style does not decide. */
    boolean leavesOpen(String cell) {
        if (!mayNeedRewriting(cell, Decimal.COMMA)) {
            return false;
        }
        return (decimal == Decimal.UNKNOWN
                        && WITH_COMMA.matcher(cell).matches()
                        && WITH_POINT.matcher(cell).matches())
                || (dateOrder == Fields.DateOrder.UNKNOWN
                        && !Times.toIso(cell, Fields.DateOrder.DMY).equals(Times.toIso(cell, Fields.DateOrder.MDY)));
    }

    /** What all of the styles that know agree on. */
    static ColumnStyle agreed(Set<ColumnStyle> styles) {
        return new ColumnStyle(
                only(styles.stream().map(ColumnStyle::decimal), Decimal.UNKNOWN),
                only(styles.stream().map(ColumnStyle::dateOrder), Fields.DateOrder.UNKNOWN));
    }

    private static <T> T only(Stream<T> values, T unknown) {
        List<T> known =
                values.filter(value -> !value.equals(unknown)).distinct().toList();
        return known.size() == 1 ? known.get(0) : unknown;
    }

    /**
     * Whether these are numbers whose negatives stand in brackets, or before their minus. Brackets alone could also
     * be pairs such as {@code (1,2)}, so some cell must be an ordinary number or all must have a decimal point.
     */
    static boolean hasLedgerNegatives(List<String> cells) {
        if (cells.stream().allMatch(cell -> withMinusFirst(cell).equals(cell))) {
            return false;
        }
        List<String> filled =
                cells.stream().filter(cell -> !Values.isMissing(cell)).toList();
        long numbers = filled.stream()
                .map(ColumnStyle::withMinusFirst)
                .filter(ColumnStyle::isNumber)
                .count();
        return 2 * numbers > filled.size()
                && (filled.stream().anyMatch(ColumnStyle::isNumber)
                        || filled.stream().allMatch(cell -> cell.contains(".")));
    }

    /** {@code (1.5)} and {@code 1.5-} as {@code -1.5}; any other text as it is. */
    static String withMinusFirst(String cell) {
        boolean bracketed = cell.startsWith("(") && cell.endsWith(")");
        if (!bracketed && !cell.endsWith("-")) {
            return cell;
        }
        String negative =
                "-" + cell.substring(bracketed ? 1 : 0, cell.length() - 1).strip();
        return isNumber(negative) ? negative : cell;
    }

    private static boolean isNumber(String cell) {
        return cell.length() <= LONGEST
                && cell.chars().anyMatch(Character::isDigit)
                && (WITH_POINT.matcher(cell).matches()
                        || WITH_COMMA.matcher(cell).matches());
    }

    /** This style, except where the other knows better. */
    ColumnStyle unless(ColumnStyle given) {
        return new ColumnStyle(
                given.decimal == Decimal.UNKNOWN ? decimal : given.decimal,
                given.dateOrder == Fields.DateOrder.UNKNOWN ? dateOrder : given.dateOrder);
    }

    String rewrite(String column, String cell) {
        if (!cell.isEmpty() && cell.charAt(cell.length() - 1) >= FULL_WIDTH_ZERO && cell.length() <= LONGEST) {
            String narrow = Normalizer.normalize(cell, Normalizer.Form.NFKC);
            return isNumber(narrow) && !narrow.equals(cell) ? rewrite(column, narrow) : cell;
        }
        if (!mayNeedRewriting(cell, decimal)) {
            return cell;
        }
        Matcher point = WITH_POINT.matcher(cell);
        Matcher comma = WITH_COMMA.matcher(cell);
        boolean readsWithPoint = point.matches();
        boolean readsWithComma = comma.matches();
        if (readsWithPoint && readsWithComma && decimal == Decimal.UNKNOWN && cell.indexOf(',') >= 0) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    column + " is " + UnusableRecord.quote(cell) + ", where the comma could mark decimals or thousands;"
                            + " say which with --decimal comma or point");
        }
        if (readsWithComma && (decimal == Decimal.COMMA || (!readsWithPoint && decimal == Decimal.UNKNOWN))) {
            return plain(comma, cell);
        }
        if (readsWithPoint) {
            return plain(point, cell);
        }
        return dateOrder == Fields.DateOrder.UNKNOWN ? cell : Times.toIso(cell, dateOrder);
    }

    /** Rules out words and ordinary numbers cheaply. */
    private static boolean mayNeedRewriting(String cell, Decimal decimal) {
        if (cell.length() < 2 || cell.length() > LONGEST || Character.isLetter(cell.charAt(0))) {
            return false;
        }
        if (isNeitherNumberNorLocalDate(cell)) {
            return false;
        }
        int points = decimal == Decimal.COMMA ? 1 : 0;
        for (int i = cell.charAt(0) == '-' ? 1 : 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == '.' ? ++points > 1 : c < '0' || c > '9') {
                return true;
            }
        }
        return false;
    }

    /** Such as an ISO time or an id. A date with its year last has a mark after one or two digits. */
    private static boolean isNeitherNumberNorLocalDate(String cell) {
        for (int i = 1; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (i <= 2 && (c == '-' || c == '/' || c == '.')) {
                return false;
            }
            boolean inExponent = (c | ' ') == 'e' || (c == '-' && (cell.charAt(i - 1) | ' ') == 'e');
            if (!inExponent && (c == '-' || (c >= ':' && c <= 'z'))) {
                return true;
            }
        }
        return false;
    }

    private static String plain(Matcher number, String cell) {
        String whole = number.group(2).replaceAll("\\D", "");
        if (whole.isEmpty() && number.group(3) == null) {
            return cell;
        }
        String text = (number.group(1).isEmpty() || number.group(1).equals("+") ? number.group(1) : "-")
                + whole
                + (number.group(3) == null ? "" : "." + number.group(3))
                + (number.group(4) == null ? "" : number.group(4));
        return number.group(5) == null
                ? text
                : new BigDecimal(text).movePointLeft(2).toString();
    }
}
