package dev.ville.config;

import dev.ville.model.UnusableRecord;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Names of fields, keys and monitors. */
public final class Names {
    /** The monitor of samples that name none. */
    public static final String DEFAULT_MONITOR = "default";

    /** For names of monitors, features and classes, and for ids. */
    public static final int LONGEST = 256;

    private Names() {}

    /** The form in which fields are compared: {@code Y True} and {@code y-true} match {@code y_true}. */
    public static String fold(String name) {
        return strip(name).toLowerCase(Locale.ROOT).replace(' ', '_').replace('-', '_');
    }

    /** Takes off spaces of every kind, and a stray byte-order mark. */
    public static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B));
    }

    /** Some fields' names, for a message. */
    public static String listed(List<String> names) {
        return names.stream().limit(40).map(UnusableRecord::quote).collect(Collectors.joining(", "));
    }

    public static String nearest(String name, Collection<String> known) {
        String folded = fold(name.substring(0, Math.min(name.length(), LONGEST)));
        return known.stream()
                .min(Comparator.comparing(
                        each -> LevenshteinDistance.getDefaultInstance().apply(folded, fold(each))))
                .orElse("");
    }

    /** Returns a monitor's name if it can be a key, a label and a line of a log. */
    public static String monitor(String name) {
        return printable("the monitor's name", name);
    }

    public static String printable(String what, String name) {
        if (name.isEmpty() || name.length() > LONGEST || !isPrintable(name)) {
            throw UnusableRecord.invalid(what, name, "1 to " + LONGEST + " printable characters");
        }
        return name;
    }

    /** Any text as part of a name: cut to length, with a mark for each character that cannot be printed. */
    public static String tamed(String text) {
        String cut = text.length() > LONGEST ? text.substring(0, LONGEST) : text;
        return isPrintable(cut) ? cut : cut.replaceAll("[\\p{Cc}\\p{Cs}]", "\ufffd");
    }

    private static boolean isPrintable(String name) {
        for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
            int type = Character.getType(name.codePointAt(i));
            if (type == Character.CONTROL || type == Character.SURROGATE) {
                return false;
            }
        }
        return true;
    }

    public static String limited(String what, String text) {
        if (text.length() > LONGEST) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    what + " " + UnusableRecord.quote(text) + " is longer than " + LONGEST + " characters");
        }
        return text;
    }
}
