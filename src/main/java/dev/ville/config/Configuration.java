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
 * @param revision the monitors
 *
 */
public record Configuration(
        String prefix,
        int partitions,
        @Nullable Integer replicationFactor,
        Map<String, String> kafka,
        Revision revision,
        @Nullable Registry registry) {

    public static Configuration read(Setting root) {
        Choices top = Choices.ofApplication(root);
        return new Configuration(
                top.get(Keys.TOPIC_PREFIX),
                top.get(Keys.PARTITIONS),
                top.find(Keys.REPLICATION_FACTOR),
                top.get(Keys.KAFKA),
                Revision.unshared(Roster.read(root, top)),
                top.find(Keys.SCHEMA_REGISTRY));
    }

    /** The addresses and logins alone, whatever is said of monitors. */
    public static Configuration withoutMonitors(Setting root) {
        return read(root.without(List.of(Keys.DEFAULTS.name(), Keys.MONITORS.name())));
    }

    /** For monitors that are first seen in the data. */
    public MonitorConfiguration defaults() {
        return revision.running().defaults();
    }

    /** How many of those there may be. */
    public int maxMonitors() {
        return revision.running().maxMonitors();
    }

    public Map<String, MonitorConfiguration> monitors() {
        return revision.running().monitors();
    }

    public MonitorConfiguration monitor(String name) {
        return revision.running().monitor(name);
    }

    /** Refuses a new monitor that is not configured, if there are {@code held} such already and room for {@code room}. */
    public void admit(String name, int held, int room) {
        if (held >= room && !monitors().containsKey(name)) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_MANY_MONITORS,
                    "there is no room for the new monitor " + UnusableRecord.quote(name) + " under max-monitors, "
                            + maxMonitors() + "; raise that, or check that the monitor's name is not an id");
        }
    }

    /** The topic that all monitors share. */
    public static String samplesTopic(String prefix) {
        return prefix + ".samples";
    }

    /** The users' own topics, each with the monitors that are configured for it. */
    public Map<String, List<String>> monitorsByTopic() {
        Map<String, List<String>> byTopic = new HashMap<>();
        monitors()
                .forEach((name, monitor) -> Stream.of(monitor.topic(), monitor.labelTopic())
                        .filter(Objects::nonNull)
                        .forEach(topic -> byTopic.computeIfAbsent(topic, unused -> new ArrayList<>())
                                .add(name)));
        byTopic.remove(samplesTopic(prefix));
        return byTopic;
    }

    /** The defaults and every named monitor. */
    public Stream<MonitorConfiguration> all() {
        return Stream.concat(Stream.of(defaults()), monitors().values().stream());
    }

    public Configuration withKafka(String key, String value) {
        Map<String, String> changed = new LinkedHashMap<>(kafka);
        changed.put(key, value);
        return new Configuration(prefix, partitions, replicationFactor, changed, revision, registry);
    }

    public Configuration with(Revision next) {
        return new Configuration(prefix, partitions, replicationFactor, kafka, next, registry);
    }

    /** Leaves out the client settings. */
    @Override
    public String toString() {
        return "Configuration[prefix=" + prefix + ", monitors=" + monitors().keySet() + "]";
    }
}
