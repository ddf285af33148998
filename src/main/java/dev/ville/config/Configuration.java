package dev.ville.config;

import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The whole configuration, checked.
 *
 * @param replicationFactor of Ville's own topics; null for 3, or as many brokers as there are if fewer
 * @param kafka client settings, which may hold secrets
 * @param defaults for monitors that are first seen in the data
 * @param maxMonitors how many of those there may be
 */
public record Configuration(
        String prefix,
        int partitions,
        @Nullable Integer replicationFactor,
        Map<String, String> kafka,
        MonitorConfiguration defaults,
        Map<String, MonitorConfiguration> monitors,
        int maxMonitors,
        @Nullable Registry registry) {

    public static Configuration read(Setting root) {
        Choices top = Choices.ofApplication(root);
        Setting nothing = Setting.section(root.place(), Map.of());
        Setting defaults = Objects.requireNonNullElse(top.find(Keys.DEFAULTS), nothing);
        defaults.find(Keys.TOPIC).or(() -> defaults.find(Keys.LABEL_TOPIC)).ifPresent(topic -> {
            throw topic.error("belongs under a monitor, not under defaults");
        });
        MonitorConfiguration common = MonitorConfiguration.read(nothing, defaults);
        Map<String, MonitorConfiguration> monitors = new LinkedHashMap<>();
        Objects.requireNonNullElse(top.find(Keys.MONITORS), nothing).entries().forEach((name, own) -> {
            try {
                monitors.put(Names.monitor(name), MonitorConfiguration.read(defaults, own));
            } catch (UnusableRecord e) {
                throw own.error("cannot be used: " + e.detail());
            }
        });
        return new Configuration(
                top.get(Keys.TOPIC_PREFIX),
                top.get(Keys.PARTITIONS),
                top.find(Keys.REPLICATION_FACTOR),
                top.get(Keys.KAFKA),
                common,
                monitors,
                top.get(Keys.MAX_MONITORS),
                top.find(Keys.SCHEMA_REGISTRY));
    }

    public MonitorConfiguration monitor(String name) {
        return monitors.getOrDefault(name, defaults);
    }

    /** Refuses a new monitor that is not configured, if there are {@code held} such already and room for {@code room}. */
    public void admit(String name, int held, int room) {
        if (held >= room && !monitors.containsKey(name)) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_MANY_MONITORS,
                    "there is no room for the new monitor " + UnusableRecord.quote(name) + " under max-monitors, "
                            + maxMonitors + "; raise that, or check that the monitor's name is not an id");
        }
    }

    /** The topic that all monitors share. */
    public static String samplesTopic(String prefix) {
        return prefix + ".samples";
    }

    /** The users' own topics, each with the monitors that are configured for it. */
    public Map<String, List<String>> monitorsByTopic() {
        Map<String, List<String>> byTopic = new HashMap<>();
        monitors.forEach((name, monitor) -> Stream.of(monitor.topic(), monitor.labelTopic())
                .filter(Objects::nonNull)
                .forEach(topic -> byTopic.computeIfAbsent(topic, unused -> new ArrayList<>())
                        .add(name)));
        byTopic.remove(samplesTopic(prefix));
        return byTopic;
    }

    /** The defaults and every named monitor. */
    public Stream<MonitorConfiguration> all() {
        return Stream.concat(Stream.of(defaults), monitors.values().stream());
    }

    public Configuration withKafka(String key, String value) {
        Map<String, String> changed = new LinkedHashMap<>(kafka);
        changed.put(key, value);
        return new Configuration(
                prefix, partitions, replicationFactor, changed, defaults, monitors, maxMonitors, registry);
    }

    /** Leaves out the client settings. */
    @Override
    public String toString() {
        return "Configuration[prefix=" + prefix + ", monitors=" + monitors.keySet() + "]";
    }
}
