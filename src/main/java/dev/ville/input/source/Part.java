package dev.ville.input.source;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A file inside a folder or an archive.
 *
 * @param name its path from there, with slashes
 * @param path where it lies, unless that is in an archive
 */
public record Part(String name, @Nullable Path path, IOSupplier<InputStream> bytes) {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    /** The columns that its folders give as {@code key=value}. A null is empty. */
    public Map<String, String> partition() {
        Map<String, String> columns = new LinkedHashMap<>();
        List<String> segments = segments();
        for (String folder : segments.subList(0, segments.size() - 1)) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String value = folder.substring(equals + 1);
                columns.put(unescaped(folder.substring(0, equals)), value.equals(HIVE_NULL) ? "" : unescaped(value));
            }
        }
        return columns;
    }

    List<String> segments() {
        return List.of(name.split("/", -1));
    }

    /** Hive escapes only ASCII, and Arrow every byte of UTF-8. Unlike in a URL, a plus and a lone percent sign stay. */
    private static String unescaped(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(run.group()), StandardCharsets.UTF_8)));
    }
}
