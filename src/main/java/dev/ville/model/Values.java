package dev.ville.model;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a value's text means, the same in files and on Kafka. */
public final class Values {
    private static final Set<String> MISSING = Set.of("", "null", "nan", "na", "n/a", "#n/a", "<na>", "\\n");
    private static final int LONGEST_MISSING = 4;
    private static final int LONGEST_NUMBER = 400;

    private Values() {}

    public static boolean isMissing(String text) {
        return text.length() <= LONGEST_MISSING && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    /**
     * One spelling for each label or prediction: {@code 1}, {@code 1.0} and {@code true} become {@code 1}, while
     * {@code 007} is a name and stays. An accent is the same whether or not it is joined to its letter. Null if the value is missing.
     */
    public static @Nullable String canonical(String text) {
        if (text.length() == 1) {
            return text;
        }
        if (isMissing(text)) {
            return null;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return text.length() == "true".length() ? "1" : "0";
        }
        if (!isDecimal(text)) {
            return Normalizer.normalize(text, Normalizer.Form.NFC);
        }
        if (isZeroPadded(text)) {
            return text;
        }
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        return Math.abs(number.scale()) <= 30 ? number.toPlainString() : number.toString();
    }

    /** The number that the text spells, or NaN. It may be infinite. */
    public static double number(String text) {
        return isDecimal(text) ? Double.parseDouble(text) : Double.NaN;
    }

    /** The field's finite number. */
    public static double finite(String field, String text) {
        double number = number(text);
        if (!Double.isFinite(number)) {
            throw UnusableRecord.invalid(field, text, "a finite number");
        }
        return number;
    }

    /** Digits that start with a needless zero are a code, such as a postcode. */
    static boolean isZeroPadded(String decimal) {
        return decimal.length() > 1 && decimal.charAt(0) == '0' && isDigit(decimal, 1);
    }

    /** Stricter than {@link Double#parseDouble}, which also takes {@code 1d} and {@code 0x1p3}. */
    private static boolean isDecimal(String text) {
        int start = afterSign(text, 0);
        int point = afterDigits(text, start);
        boolean fraction = point < text.length() && text.charAt(point) == '.';
        int end = fraction ? afterDigits(text, point + 1) : point;
        if (end - start == (fraction ? 1 : 0) || text.length() > LONGEST_NUMBER) {
            return false;
        }
        if (end < text.length() && (text.charAt(end) == 'e' || text.charAt(end) == 'E')) {
            int exponent = afterSign(text, end + 1);
            end = afterDigits(text, exponent);
            return end == text.length() && end > exponent && end - exponent <= 4;
        }
        return end == text.length();
    }

    private static int afterSign(String text, int at) {
        return at < text.length() && (text.charAt(at) == '-' || text.charAt(at) == '+') ? at + 1 : at;
    }

    private static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && isDigit(text, at)) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(String text, int at) {
        return text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }
}
