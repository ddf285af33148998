package dev.ville.model;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a value's text means, the same in files and on Kafka. */
public final class Values {
    private static final Set<String> MISSING = Set.of("", "null", "nan", "na", "n/a", "#n/a", "<na>", "\\n");
    private static final String BASE_64 =
            "; for a decimal in base64, set Kafka Connect's decimal.format=NUMERIC or Debezium's decimal.handling.mode=double";
    private static final List<String> DIGITS = List.of("0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    private static final int LONGEST_MISSING = 4;
    private static final int LONGEST_NUMBER = 400;

    /** What tools print for no value, and no class is called. Features have their own, shorter list. */
    private static final Set<String> PRINTED_NULLS = Set.of(
            "(null)",
            "<null>",
            "[null]",
            "<nil>",
            "<none>",
            "#null!",
            "#div/0!",
            "#value!",
            "#ref!",
            "#num!",
            "#name?",
            "na_character_",
            "na_integer_",
            "na_real_",
            "pd.na",
            "np.nan",
            "-nan");

    /** Languages' words for no value, each of which could also be a class. */
    private static final Set<String> NULL_WORDS =
            Set.of("none", "nil", "undefined", "missing", "nothing", "?", "-", ".", "[]");

    private static final int LONGEST_NULL = 13;

    private Values() {}

    /** Whether a label or a prediction is some tool's mark for no value. */
    public static boolean isPrintedNull(String text) {
        return isAmong(PRINTED_NULLS, text);
    }

    /** Whether the text means no value, unless it is a class. */
    public static boolean isNullWord(String text) {
        return isAmong(NULL_WORDS, text) || text.equals("NaT");
    }

    private static boolean isAmong(Set<String> words, String text) {
        return !text.isEmpty()
                && text.length() <= LONGEST_NULL
                && !isDigit(text, 0)
                && words.contains(text.toLowerCase(Locale.ROOT));
    }

    /** {@code 1} for {@code t} and {@code 0} for {@code f}, as PostgreSQL and R write them; any other class as it is. */
    public static String asBit(String name) {
        int letter = name.length() == 1 ? name.charAt(0) | ' ' : 0;
        return letter == 't' ? "1" : letter == 'f' ? "0" : name;
    }

    /** Whether a name is that class, as it is or {@linkplain #asBit as a bit}. */
    public static boolean standsFor(String name, String someClass) {
        return name.equals(someClass) || asBit(name).equals(someClass);
    }

    /** Whether a canonical value is a number that is not whole. */
    public static boolean isFraction(String canonical) {
        if (canonical.length() < 3 || (canonical.indexOf('.') < 0 && canonical.indexOf('E') < 0)) {
            return false;
        }
        double number = number(canonical);
        return Double.isFinite(number) && number != Math.rint(number);
    }

    public static boolean isMissing(String text) {
        return text.length() <= LONGEST_MISSING && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    /**
     * One spelling for each label or prediction: {@code 1}, {@code 1.0} and {@code true} become {@code 1}, while
     * {@code 007} is a name and stays. An accent is the same whether or not it is joined to its letter. Null if the value is missing.
     */
    public static @Nullable String canonical(String text) {
        if (text.length() == 1) {
            // The commonest classes are shared, so that comparing them is a glance.
            char only = text.charAt(0);
            return only >= '0' && only <= '9' ? DIGITS.get(only - '0') : text;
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
            throw UnusableRecord.invalid(field, text, "a finite number" + (text.endsWith("=") ? BASE_64 : ""));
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
