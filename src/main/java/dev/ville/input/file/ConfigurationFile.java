package dev.ville.input.file;

import dev.ville.config.Setting;
import dev.ville.error.InputException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads YAML into settings that remember their lines. Values stay text, so a monitor named {@code no} is one. */
public final class ConfigurationFile {
    public static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final int DEEPEST = 8;
    private static final int MOST_ALIASES = 100_000;
    private static final int MOST_VALUES = 2_000_000;

    private final Path path;
    private final Map<String, String> environment;
    private int values;

    private ConfigurationFile(Path path, Map<String, String> environment) {
        this.path = path;
        this.environment = environment;
    }

    /** In any value, <code>${NAME}</code> stands for that variable of the environment. */
    public static Setting read(Path path, Map<String, String> environment) {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(MOST_ALIASES);
        try (Reader text = TextInput.reader(TextInput.open(path))) {
            Node root = new Yaml(options).compose(text);
            return root == null
                    ? Setting.section(path.toString(), Map.of())
                    : new ConfigurationFile(path, environment).convert(root, path.toString(), 0);
        } catch (MarkedYAMLException e) {
            // The parser's own message quotes the line, which may hold a secret.
            throw new InputException(
                    path + ", line " + (e.getProblemMark().getLine() + 1) + ": this is not valid YAML: "
                            + e.getProblem(),
                    e);
        } catch (IOException | YAMLException e) {
            throw new InputException("cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    private Setting convert(Node node, String place, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            throw new InputException(place + " is nested too deeply, or repeats itself through aliases");
        }
        if (node instanceof ScalarNode scalar) {
            return scalar.getTag().equals(Tag.NULL)
                    ? Setting.section(place, Map.of())
                    : Setting.text(place, expand(scalar.getValue(), place));
        }
        if (node instanceof SequenceNode sequence) {
            return Setting.list(
                    place,
                    sequence.getValue().stream()
                            .map(item -> convert(item, place, depth + 1))
                            .toList());
        }
        Map<String, Setting> merged = new LinkedHashMap<>();
        Map<String, Setting> own = new LinkedHashMap<>();
        for (NodeTuple entry : ((MappingNode) node).getValue()) {
            Node keyNode = entry.getKeyNode();
            String line = path + ", line " + (keyNode.getStartMark().getLine() + 1) + ":";
            if (!(keyNode instanceof ScalarNode key)) {
                throw new InputException(line + " a key must be a plain name");
            }
            Setting value = convert(entry.getValueNode(), line + " '" + key.getValue() + "'", depth + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                merged.putAll(value.entries());
            } else if (own.put(key.getValue(), value) != null) {
                throw value.error("is set twice; remove one");
            }
        }
        merged.putAll(own);
        return Setting.section(place, merged);
    }

    private String expand(String text, String place) {
        return VARIABLE.matcher(text).replaceAll(match -> {
            String value = environment.get(match.group(1));
            if (value == null) {
                throw new InputException(
                        place + " needs the environment variable " + match.group(1) + ", which is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
