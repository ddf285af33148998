package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.kafka.client.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Runs the services of {@code docker-compose.yml} as processes, with their own commands and files. Addresses move to
 * free ports on loopback, and mounts into one folder.
 */
final class Compose {
    static final JsonNode SERVICES = Documents.tree("docker-compose.yml").get("services");

    private static final Pattern ADDRESS = Pattern.compile("([a-z]+|[0-9.]{7,}|(?<=//)):([0-9]{4,5})\\b");
    private static final List<String> OWN_HOSTS = List.of("", "localhost", "127.0.0.1", "0.0.0.0");

    private final Path folder;
    private final UnaryOperator<String> edit;
    private final Ports ports = new Ports();

    /** {@code edit} is applied to every mounted file. */
    Compose(Path folder, UnaryOperator<String> edit) {
        this.folder = folder;
        this.edit = edit;
    }

    String moved(String text) {
        return ADDRESS.matcher(text).replaceAll(address -> {
            if (!OWN_HOSTS.contains(address.group(1))) {
                assertThat(SERVICES.path(address.group(1)).toString())
                        .as("the service at " + address.group())
                        .contains(address.group(2));
            }
            return "127.0.0.1:" + ports.of(address.group(2));
        });
    }

    /** The broker of Ville's own libraries, with the settings that the image would take from its environment. */
    EmbeddedBroker startKafka() throws IOException {
        Map<String, String> mounts = mount("kafka");
        Map<String, String> settings = new HashMap<>();
        for (var variable : SERVICES.at("/kafka/environment").properties()) {
            String key = variable.getKey().replaceFirst("^KAFKA_", "").replace('_', '.');
            String value = variable.getValue().asText();
            settings.put(key.toLowerCase(Locale.ROOT), mounts.getOrDefault(value, moved(value)));
        }
        return EmbeddedBroker.start(folder, 0, settings);
    }

    List<String> command(String service) throws IOException {
        Map<String, String> mounts = mount(service);
        List<String> command = new ArrayList<>();
        for (String argument : Documents.texts(SERVICES.get(service).get("command"))) {
            String local = ports.argument(moved(argument));
            for (var mount : mounts.entrySet()) {
                local = local.replace("=" + mount.getKey(), "=" + mount.getValue());
            }
            assertThat(local.replace("=" + folder, "")).as("a path is mounted").doesNotContain("=/");
            command.add(local);
        }
        return command;
    }

    String image(String service) {
        return SERVICES.get(service).at("/build/target").asText();
    }

    String healthCheck(String service) {
        List<String> test = Documents.texts(SERVICES.get(service).at("/healthcheck/test"));
        return moved(test.get(test.size() - 1));
    }

    /** Returns the folder that stands for each mount point. */
    private Map<String, String> mount(String service) throws IOException {
        Map<String, String> mounts = new HashMap<>();
        for (String volume : Documents.texts(SERVICES.get(service).get("volumes"))) {
            String[] parts = volume.split(":", -1);
            Path local = folder.resolve(parts[0]).normalize();
            if (!Files.exists(local)) {
                Files.createDirectories(local);
                if (parts[0].startsWith("./")) {
                    copy(Path.of(parts[0]), local);
                }
            }
            mounts.put(parts[1], local.toString());
        }
        return mounts;
    }

    private void copy(Path from, Path to) throws IOException {
        for (Path file : Documents.in(from)) {
            Path target = to.resolve(file.getFileName());
            if (file.toString().matches(".*\\.ya?ml")) {
                Files.writeString(target, edit.apply(moved(Documents.text(file))));
            } else {
                Files.copy(file, target);
            }
        }
    }
}
