package dev.ville.onnx;

import dev.ville.config.Names;
import dev.ville.model.Feature;
import dev.ville.model.Values;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The texts that Ville reads as one value, as patterns of RE2. ONNX can neither trim nor normalise a text, so the
 * patterns restate {@link Names#strip}, {@link Feature#parse} and {@link Values#canonical}.
 */
final class Spellings {
    private static final String BLANK = IntStream.rangeClosed(' ' + 1, Character.MAX_VALUE)
            .filter(c -> Names.strip(Character.toString(c)).isEmpty())
            .mapToObj(Spellings::escaped)
            .collect(Collectors.joining("", "\\x00-\\x20", ""));

    private static final String ONE = "[Tt][Rr][Uu][Ee]";
    private static final String NOUGHT = "[Ff][Aa][Ll][Ss][Ee]";

    /** Unsigned digits that start with a needless zero are a code. */
    private static final String DIGITS = "(?:(?:[+-]\\d{1,100}|0|[1-9]\\d{0,99})(?:\\.\\d*)?|[+-]?\\.\\d+)";

    /** So many zeros may end a number's digits before its exponent, as in a hash that looks like a number. */
    private static final int MOST_ZEROS = 12;

    static final String NOTHING = "[^\\s\\S]";
    static final String TRUE = padded(ONE);

    /** With these go numbers that are too small to tell from 0. */
    static final String ZERO = padded(NOUGHT + "|" + DIGITS + "[eE]-(?:0?[2-9]\\d\\d|[1-9]\\d{3})");

    /** What a runtime can cast to a number without failing: no blank before it that C does not skip, and no overflow. */
    static final String NUMBER = "[ \\t\\n\\v\\f\\r]*(?:"
            + DIGITS.replace("\\d*", "\\d{0,100}").replace("\\d+", "\\d{1,100}") + "(?:[eE][+-]?(?:0?[01])?\\d{1,2})?"
            + "|[+-]?[1-9]\\d{0,7}(?:\\.\\d*)?[eE][+-]?0?2\\d\\d"
            + "|[+-]?[1-9](?:\\.\\d*)?[eE]\\+?0?30[0-7]"
            + ")[" + BLANK + "]*";

    private static final Map<String, String> BITS = Map.of("1", ONE + "|[Tt]", "0", NOUGHT + "|[Ff]");

    private Spellings() {}

    /** Any of the spellings, with any blanks around it. */
    static String padded(String spellings) {
        return "[" + BLANK + "]*(?:" + spellings + ")[" + BLANK + "]*";
    }

    /** Of a feature's category. */
    static List<String> ofCategory(String category) {
        List<String> spellings = new ArrayList<>();
        forms(category)
                .filter(text -> new Feature.Category(category).equals(Feature.parse(text)))
                .forEach(text -> spellings.addAll(text.length() == Names.LONGEST ? cut(text) : whole(text)));
        // A number that no double holds is a category, as a hash such as 12e4567 is.
        if (isNumber(category) && Double.isInfinite(Values.number(category))) {
            spellings.addAll(ofNumber(category));
        }
        return spellings;
    }

    /** Of a class that the served model predicts. */
    static List<String> ofClass(String name) {
        List<String> spellings = new ArrayList<>();
        forms(name)
                .filter(text -> name.equals(Values.canonical(text)) && name.equals(Values.asBit(name)))
                .forEach(text -> spellings.addAll(whole(text)));
        if (isNumber(name)) {
            spellings.addAll(ofNumber(name));
        }
        if (BITS.containsKey(name)) {
            spellings.add(BITS.get(name));
        }
        return spellings;
    }

    /** Whether it is the one spelling that Ville gives to some number, and no code. */
    private static boolean isNumber(String name) {
        return !Double.isNaN(Values.number(name)) && name.equals(Values.canonical(new BigDecimal(name).toString()));
    }

    /** With its accents joined to their letters, and apart. */
    private static Stream<String> forms(String text) {
        return Stream.of(text, Normalizer.normalize(text, Normalizer.Form.NFD))
                .distinct()
                .filter(form -> form.length() <= Names.LONGEST);
    }

    private static List<String> whole(String text) {
        // UTF-8 cannot hold half a character, so no input has one.
        boolean possible = Names.strip(text).equals(text)
                && text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
        return possible ? List.of(literal(text)) : List.of();
    }

    /** A longer text is cut to this one, perhaps after a blank or in the middle of a character. */
    private static List<String> cut(String text) {
        char last = text.charAt(text.length() - 1);
        String start = text.substring(0, text.length() - 1);
        if (Character.isHighSurrogate(last)) {
            return List.of(literal(start) + "[" + escaped(last)
                    + escaped(Character.toCodePoint(last, Character.MIN_LOW_SURROGATE)) + "-"
                    + escaped(Character.toCodePoint(last, Character.MAX_LOW_SURROGATE)) + "](?s:.*)");
        }
        return List.of(literal(text) + "(?s:.*)" + (Names.strip(text).equals(text) ? "" : "[^" + BLANK + "]"));
    }

    /** The number without an exponent, and with each exponent that leaves its point in or near its digits. */
    private static List<String> ofNumber(String canonical) {
        var number = new BigDecimal(canonical);
        if (number.signum() == 0) {
            return List.of("(?:(?:[+-]0+|0)(?:\\.0*)?|[+-]?\\.0+)(?:[eE][+-]?\\d{1,4})?");
        }
        number = number.stripTrailingZeros();
        List<String> spellings = new ArrayList<>();
        if (Math.abs(number.scale()) < Names.LONGEST) {
            spellings.add(digits(number));
        }
        for (int exponent = -number.scale() - MOST_ZEROS; exponent <= number.precision() - number.scale(); exponent++) {
            String power = Integer.toString(Math.abs(exponent));
            if (power.length() <= 4) {
                spellings.add(digits(number.scaleByPowerOfTen(-exponent)) + "[eE]" + (exponent < 0 ? "-" : "\\+?")
                        + "0{0," + (4 - power.length()) + "}" + power);
            }
        }
        return spellings;
    }

    private static String digits(BigDecimal number) {
        String plain = number.abs().toPlainString();
        String sign = number.signum() < 0 ? "-0*" : "(?:\\+0*)?";
        return sign
                + (plain.contains(".")
                        ? plain.replaceFirst("^0", "0?").replace(".", "\\.") + "0*"
                        : plain + "(?:\\.0*)?");
    }

    private static String literal(String text) {
        return text.codePoints().mapToObj(Spellings::literal).collect(Collectors.joining());
    }

    /** ONNX Runtime for Java passes a character beyond the first 65,536, such as an emoji, as its two halves. */
    private static String literal(int c) {
        if (Character.isSupplementaryCodePoint(c)) {
            return "(?:" + escaped(c) + "|" + escaped(Character.highSurrogate(c)) + escaped(Character.lowSurrogate(c))
                    + ")";
        }
        return c < 128 && Character.isLetterOrDigit(c) ? Character.toString(c) : escaped(c);
    }

    private static String escaped(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }
}
