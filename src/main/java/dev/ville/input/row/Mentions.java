package dev.ville.input.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.config.Names;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names that follow the word {@code monitor} anywhere in broken JSON, whose quotes and brackets may mean nothing. Such a name may
 * also be a feature's value, so it is reason enough for a hole in a monitor that exists, and not for a new monitor.
 */
final class Mentions {
    /** Each costs a copy of the record. */
    private static final int MOST = 16;

    /** Other text may quote a record, as the stand-in for a refused request does. */
    private static final Pattern START = Pattern.compile("\\uFEFF?\\s*+[{\\[\"']");

    private static final Pattern FIELD = Pattern.compile(
            "[\"']monitor\\\\*+[\"']\\s*+:[\\s\\[\\\\]*+(?:[\"']([^\"'\\\\]++)[\"'\\\\]|(\\d++)\\s*+[,}\\]])",
            Pattern.CASE_INSENSITIVE);

    private Mentions() {}

    static List<String> in(byte[] body) {
        String text = new String(body, UTF_8);
        if (!START.matcher(text).lookingAt()) {
            return List.of();
        }
        return FIELD.matcher(text)
                .results()
                .flatMap(found -> valid(found.group(found.group(1) == null ? 2 : 1)))
                .distinct()
                .limit(MOST)
                .toList();
    }

    private static Stream<String> valid(String name) {
        try {
            return Stream.of(Names.monitor(Names.strip(name)));
        } catch (UnusableRecord e) {
            return Stream.empty();
        }
    }
}
