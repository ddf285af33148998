package dev.ville.config;

import dev.ville.model.UnusableRecord;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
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
    private static final List<String> KEYS = List.of(
            "version",
            "topic-prefix",
            "partitions",
            "replication-factor",
            "kafka",
            "defaults",
            "monitors",
            "max-monitors",
            "schema-registry");
    private static final int DEFAULT_MAX_MONITORS = 50_000;
    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,200}");
    private static final int DEFAULT_PARTITIONS = 4;

    /** Client settings that Ville's guarantees, or its finding its own state, depend on. */
    private static final Pattern RESERVED = Pattern.compile(
            "(.*\\.)?(processing\\.guarantee|isolation\\.level"
                    + "|application\\.id|group\\.id|transactional\\.id|enable\\.idempotence|enable\\.auto\\.commit|acks"
                    + "|auto\\.offset\\.reset|exception\\.handler|partitioner\\.class|partitioner\\.ignore\\.keys|(de)?serializer)");

    public static Configuration read(Setting root) {
        root.only(KEYS).get("version").ifPresent(version -> {
            if (version.asWhole() != 1) {
                throw version.wrong("1, the only version that this Ville reads");
            }
        });
        Setting defaults = root.sectionAt("defaults");
        defaults.get("topic")
                .or(() -> defaults.sectionAt("labels").get("topic"))
                .ifPresent(topic -> {
                    throw topic.error("belongs under a monitor, not under defaults");
                });
        MonitorConfiguration common = MonitorConfiguration.read(defaults, Setting.section(defaults.place(), Map.of()));
        Map<String, MonitorConfiguration> monitors = new LinkedHashMap<>();
        root.sectionAt("monitors").entries().forEach((name, own) -> {
            try {
                monitors.put(Names.monitor(name), MonitorConfiguration.read(defaults, own));
            } catch (UnusableRecord e) {
                throw own.error("cannot be used: " + e.detail());
            }
        });
        return new Configuration(
                root.get("topic-prefix").map(Configuration::topicName).orElse("ville"),
                root.get("partitions").map(Configuration::positive).orElse(DEFAULT_PARTITIONS),
                root.get("replication-factor").map(Configuration::positive).orElse(null),
                kafka(root.sectionAt("kafka")),
                common,
                monitors,
                root.get("max-monitors").map(Configuration::atLeastZero).orElse(DEFAULT_MAX_MONITORS),
                root.get("schema-registry").map(Configuration::registry).orElse(null));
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

    static String topicName(Setting setting) {
        if (!TOPIC.matcher(setting.asText()).matches()) {
            throw setting.wrong("up to 200 letters, digits, dots, dashes and underscores");
        }
        return setting.asText();
    }

    private static int positive(Setting setting) {
        if (setting.asWhole() < 1 || setting.asWhole() > Short.MAX_VALUE) {
            throw setting.wrong("between 1 and " + Short.MAX_VALUE);
        }
        return setting.asWhole();
    }

    private static int atLeastZero(Setting setting) {
        if (setting.asWhole() < 0) {
            throw setting.wrong("0 or more");
        }
        return setting.asWhole();
    }

    private static Registry registry(Setting section) {
        Setting url =
                section.only(List.of("url", "user-info")).get("url").orElseThrow(() -> section.error("needs a url"));
        try {
            return new Registry(
                    URI.create(url.asText()),
                    section.get("user-info").map(Setting::asText).orElse(null));
        } catch (IllegalArgumentException e) {
            // The text may hold a password.
            throw url.error("must be an address such as https://registry:8081");
        }
    }

    private static Map<String, String> kafka(Setting section) {
        Map<String, String> kafka = new LinkedHashMap<>();
        section.entries().forEach((key, value) -> {
            if (RESERVED.matcher(key).matches()) {
                throw value.error(
                        "is Ville's to set, because counting each sample exactly once depends on it; remove it");
            }
            kafka.put(key, value.isList() ? String.join(",", value.asTexts()) : value.asText());
        });
        return kafka;
    }
}
