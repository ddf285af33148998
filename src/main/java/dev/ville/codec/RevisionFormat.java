package dev.ville.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.config.Revision;
import dev.ville.config.Roster;
import dev.ville.config.Setting;
import dev.ville.error.FormatException;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Revisions of the shared configuration, and the partitions' word that they run one, as records of the control topic.
 *
 * <p>A revision is a JSON text in as many parts as Kafka's limit on a record asks for. It holds the monitors' sections as
 * they were written, each with the defaults of its own file, and nothing of any other section.
 */
public final class RevisionFormat {
    /** The key of all these records, which keeps them in one order. No monitor can have this name. */
    public static final String KEY = "\tconfiguration";

    private static final int FORMAT = 1;
    private static final String CONFIGURATION = "configuration";
    private static final String ADOPTED = "adopted";

    /** Characters, each of which may take six bytes. */
    private static final int PART = 120_000;

    private static final int MOST_CHANGES = 40;

    /** Who made a revision, when and why. */
    public record Note(
            String command,
            String user,
            Instant time,
            @Nullable String reason,
            List<String> changes) {}

    /** A record under {@link #KEY}. */
    public sealed interface Item {}

    /** A piece of a revision. Its id tells apart two revisions that were given the same number at once. */
    public record Part(int revision, String id, int part, int parts, Note note, String text) implements Item {}

    /** Every monitor of the partition runs under the revision, and its status says so. */
    public record Adopted(int revision, int partition, int partitions) implements Item {}

    private RevisionFormat() {}

    public static List<byte[]> write(Revision revision, String id, Note note) {
        ObjectNode whole = Json.MAPPER.createObjectNode().put("format", FORMAT);
        whole.set("running", tree(revision.running()));
        if (!revision.served().saysTheSame(revision.running())) {
            whole.set("served", tree(revision.served()));
        }
        revision.deleted().forEach(whole.putObject("deleted")::put);
        // In ASCII, so that no cut falls within a character.
        String text = ascii(whole);
        int parts = (text.length() + PART - 1) / PART;
        return IntStream.range(0, parts)
                .mapToObj(part -> Json.record(FORMAT, out -> {
                    out.name("type").value(CONFIGURATION);
                    out.name("revision").value(revision.number());
                    out.name("command").value(note.command());
                    out.name("user").value(note.user());
                    out.name("time").value(note.time());
                    out.name("reason").value(note.reason());
                    out.name("changes").value(shortened(note.changes()));
                    out.name("id").value(id);
                    out.name("part").value(part);
                    out.name("parts").value(parts);
                    out.name("text").value(text.substring(part * PART, Math.min(text.length(), (part + 1) * PART)));
                }))
                .toList();
    }

    private static List<String> shortened(List<String> changes) {
        return Stream.concat(
                        changes.stream().limit(MOST_CHANGES).map(Names::tamed),
                        changes.size() > MOST_CHANGES
                                ? Stream.of("and " + (changes.size() - MOST_CHANGES) + " more")
                                : Stream.of())
                .toList();
    }

    private static String ascii(JsonNode tree) {
        try {
            return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(tree);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The same for two files that are written alike. */
    public static String text(Roster roster) {
        return ascii(tree(roster));
    }

    public static byte[] adopted(int revision, int partition, int partitions) {
        return Json.record(FORMAT, out -> {
            out.name("type").value(ADOPTED);
            out.name("revision").value(revision);
            out.name("partition").value(partition);
            out.name("partitions").value(partitions);
        });
    }

    public static Item read(byte[] bytes) {
        JsonNode node = Json.parse("control record", bytes, FORMAT);
        int revision = Json.smallWhole(node, "revision");
        if (Json.text(node, "type").equals(ADOPTED)) {
            return new Adopted(revision, Json.smallWhole(node, "partition"), Json.smallWhole(node, "partitions"));
        }
        return new Part(
                revision,
                Json.text(node, "id"),
                Json.smallWhole(node, "part"),
                Json.smallWhole(node, "parts"),
                new Note(
                        Json.text(node, "command"),
                        Json.text(node, "user"),
                        Json.time(node, "time"),
                        Json.optionalText(node, "reason"),
                        Json.texts(node, "changes")),
                Json.text(node, "text"));
    }

    /** Reads the parts' text. Throws {@link FormatException} also for a key or a value that only a newer Ville knows. */
    public static Revision revision(int number, String text) {
        JsonNode whole = Json.parse(CONFIGURATION, text.getBytes(StandardCharsets.UTF_8), FORMAT);
        Map<String, Integer> deleted = new TreeMap<>();
        Json.object(whole, "deleted").forEachEntry((name, revision) -> deleted.put(name, revision.intValue()));
        try {
            Roster running = roster(Json.object(whole, "running"));
            return new Revision(number, running, whole.has("served") ? roster(whole.get("served")) : running, deleted);
        } catch (InputException e) {
            throw new FormatException(String.valueOf(e.getMessage()));
        }
    }

    private static ObjectNode tree(Roster roster) {
        ObjectNode tree = Json.MAPPER.createObjectNode().put("max_monitors", roster.maxMonitors());
        tree.set("defaults", tree(roster.defaults().source().own()));
        ArrayNode files = tree.putArray("files");
        Map<String, ObjectNode> byDefaults = new HashMap<>();
        IdentityHashMap<Setting, ObjectNode> known = new IdentityHashMap<>();
        roster.monitors()
                .forEach((name, monitor) -> known.computeIfAbsent(
                                monitor.source().defaults(), setting -> {
                                    JsonNode defaults = tree(setting);
                                    return byDefaults.computeIfAbsent(
                                            defaults.toString(),
                                            unused -> files.addObject()
                                                    .<ObjectNode>set("defaults", defaults)
                                                    .putObject("monitors"));
                                })
                        .set(name, tree(monitor.source().own())));
        return tree;
    }

    private static Roster roster(JsonNode tree) {
        Map<String, MonitorConfiguration> monitors = new LinkedHashMap<>();
        for (JsonNode file : Json.array(tree, "files")) {
            Setting defaults = setting("defaults", Json.object(file, "defaults"));
            Json.object(file, "monitors")
                    .forEachEntry(
                            (name, own) -> monitors.put(name, MonitorConfiguration.read(defaults, setting(name, own))));
        }
        return new Roster(
                MonitorConfiguration.read(Setting.nothing(), setting("defaults", Json.object(tree, "defaults"))),
                monitors,
                Json.smallWhole(tree, "max_monitors"));
    }

    private static JsonNode tree(Setting setting) {
        if (setting.isList()) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            setting.items().forEach(item -> items.add(tree(item)));
            return items;
        }
        if (!setting.isSection()) {
            return TextNode.valueOf(setting.asText());
        }
        ObjectNode section = Json.MAPPER.createObjectNode();
        setting.entries().forEach((key, value) -> section.set(key, tree(value)));
        return section;
    }

    private static Setting setting(String key, JsonNode node) {
        String place = "in the running configuration, " + UnusableRecord.quote(key);
        if (node.isArray()) {
            return Setting.list(
                    place, node.valueStream().map(item -> setting(key, item)).toList());
        }
        if (!node.isObject()) {
            return Setting.text(place, node.asText());
        }
        Map<String, Setting> children = new LinkedHashMap<>();
        node.forEachEntry((name, value) -> children.put(name, setting(name, value)));
        return Setting.section(place, children);
    }
}
