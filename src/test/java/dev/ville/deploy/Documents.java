package dev.ville.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** The files that ship, by their path in the repository. */
final class Documents {
    static final String RULES = "deploy/prometheus/rules.yml";

    private Documents() {}

    static String text(Object path) {
        try {
            return Files.readString(Path.of(path.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** YAML, or JSON. */
    static JsonNode tree(Object path) {
        Object loaded = new Yaml().load(text(path));
        return Json.MAPPER.valueToTree(loaded);
    }

    static List<Path> in(Object folder) {
        try (Stream<Path> files = Files.list(Path.of(folder.toString()))) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static JsonNode named(JsonNode array, String name) {
        return array.valueStream()
                .filter(each -> each.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing is named " + name + " in " + array));
    }

    /** Of all dashboards, without their rows. */
    static List<JsonNode> panels() {
        return in("grafana/dashboards").stream()
                .flatMap(file -> tree(file).get("panels").valueStream())
                .filter(panel -> !panel.get("type").asText().equals("row"))
                .toList();
    }
}
