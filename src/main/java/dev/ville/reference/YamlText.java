package dev.ville.reference;

import dev.ville.config.Setting;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes a configuration with its comments. Values and comments may hold any text from the user's files. */
final class YamlText {
    private static final int WIDTH = 110;
    private static final String STEP = "  ";

    /** What YAML reads as the same text without quotes. Ville keeps numbers and {@code no} as text. */
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[A-Za-z0-9_/][A-Za-z0-9_./=-]*");

    /** Whatever could end a comment's line, or may not be in a YAML file. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

    private final StringBuilder text = new StringBuilder();
    private final Map<List<String>, String> comments;
    private final Yaml quoting;

    private YamlText(Map<List<String>, String> comments) {
        this.comments = comments;
        var options = new DumperOptions();
        options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setSplitLines(false);
        quoting = new Yaml(options);
    }

    static String of(List<String> heading, Draft.Commented configuration) {
        var yaml = new YamlText(configuration.comments());
        for (String paragraph : heading) {
            yaml.text.append(yaml.text.isEmpty() ? "" : "#\n");
            yaml.comment("", paragraph);
        }
        yaml.text.append('\n');
        yaml.section(List.of(), configuration.root());
        return yaml.text.toString();
    }

    private void section(List<String> path, Setting section) {
        String indent = STEP.repeat(path.size());
        section.entries().forEach((key, value) -> {
            List<String> inner = Stream.concat(path.stream(), Stream.of(key)).toList();
            if (comments.containsKey(inner)) {
                comment(indent, comments.get(inner));
            }
            text.append(indent).append(scalar(key)).append(':');
            if (value.isList()) {
                text.append(value.asTexts().isEmpty() ? " []\n" : "\n");
                value.asTexts().forEach(item -> text.append(indent + STEP + "- " + scalar(item) + "\n"));
            } else if (value.isSection()) {
                text.append(value.entries().isEmpty() ? " {}\n" : "\n");
                section(inner, value);
            } else {
                text.append(' ').append(scalar(value.asText())).append('\n');
            }
        });
    }

    private String scalar(String value) {
        return PLAIN.matcher(value).matches() ? value : quoting.dump(value).stripTrailing();
    }

    private void comment(String indent, String words) {
        String printable = UNPRINTABLE.matcher(words).replaceAll("\ufffd").strip();
        WordUtils.wrap(printable, WIDTH - indent.length(), "\n", false)
                .lines()
                .forEach(line -> text.append(indent).append("# ").append(line).append('\n'));
    }
}
