package dev.ville.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command that a page has after "$ " in a console block, and the output that it shows for it. */
record Step(String command, String shown) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?");

    static List<Step> on(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(page).replace("\\\n", ""))
                .results()
                .flatMap(block ->
                        Stream.of(block.group(1).split("(?m)^\\$ ", -1)).skip(1))
                .map(text -> text.split("\n", 2))
                .map(parts -> new Step(parts[0], parts[1]))
                .toList();
    }

    /** Whether this is all that was printed. Three dots stand for any text; times and white space may differ. */
    boolean shows(String printed) {
        String pattern = Stream.of(plain(shown).split(" ?\\.\\.\\. ?", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
        return plain(printed).matches(pattern);
    }

    private static String plain(String text) {
        return TIME.matcher(text.replaceAll("\\s+", " ").strip()).replaceAll("TIME");
    }
}
