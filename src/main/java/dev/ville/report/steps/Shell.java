package dev.ville.report.steps;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes words so that a POSIX shell reads each as it is, and runs nothing that is in one. */
final class Shell {
    private static final Pattern BARE = Pattern.compile("[\\w./:,+-][\\w./:,+=@%-]*");

    /** A run of ordinary characters, or one that cannot stand between single quotes. */
    private static final Pattern PIECE =
            Pattern.compile("([^'\\\\\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+)|(['\\\\])|.", Pattern.DOTALL);

    private Shell() {}

    static String line(List<String> words) {
        return words.stream().map(Shell::quoted).collect(Collectors.joining(" "));
    }

    private static String quoted(String word) {
        if (word.isEmpty()) {
            return "''";
        }
        return BARE.matcher(word).matches()
                ? word
                : PIECE.matcher(word).results().map(Shell::piece).collect(Collectors.joining());
    }

    /**
     * A backslash goes outside the quotes, where fish too reads it as others do. A character that cannot be seen, or that
     * turns the text around, is spelled in bytes, so the line does what it shows.
     */
    private static String piece(MatchResult piece) {
        if (piece.group(1) != null) {
            return "'" + piece.group() + "'";
        }
        return piece.group(2) != null
                ? "\\" + piece.group()
                : "$'"
                        + HexFormat.of()
                                .withPrefix("\\x")
                                .formatHex(piece.group().getBytes(StandardCharsets.UTF_8)) + "'";
    }
}
