package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The monitors of a file's rows that name none. The user may choose one. Otherwise they are those that {@code serve}
 * would give the row to, which takes knowing its topic: a dump says it, or the configuration leaves only one.
 */
public final class Recipients {
    private static final List<String> DEFAULT = List.of(Names.DEFAULT_MONITOR);

    private final Configuration configuration;
    private final Map<String, List<String>> byTopic;
    private final String sharedTopic;
    private final boolean chosen;
    private final List<String> candidates;

    /** Each is empty if the candidates do not read such rows from one place. */
    private final List<String> ofSamples;

    private final List<String> ofLabels;

    private Recipients(Configuration configuration, List<String> candidates, boolean chosen, boolean together) {
        this.configuration = configuration;
        this.candidates = candidates;
        this.chosen = chosen;
        byTopic = configuration.monitorsByTopic();
        sharedTopic = Configuration.samplesTopic(configuration.prefix());
        ofSamples = together ? candidates : sharingATopic(false);
        ofLabels = together ? candidates : sharingATopic(true);
    }

    public static Recipients chosen(Configuration configuration, String monitor) {
        return new Recipients(configuration, List.of(monitor), true, true);
    }

    public static Recipients configured(Configuration configuration) {
        return among(configuration, List.copyOf(configuration.monitors().keySet()));
    }

    /** For rows that go to this topic. */
    public static Recipients ofTopic(Configuration configuration, String topic) {
        List<String> readers = configuration.monitorsByTopic().get(topic);
        if (readers != null) {
            return new Recipients(configuration, readers, false, true);
        }
        String shared = Configuration.samplesTopic(configuration.prefix());
        return among(
                configuration,
                configuration.monitors().keySet().stream()
                        .filter(name -> topic.equals(topic(configuration.monitor(name), false, shared)))
                        .toList());
    }

    private static Recipients among(Configuration configuration, List<String> monitors) {
        return monitors.isEmpty()
                ? new Recipients(configuration, DEFAULT, false, true)
                : new Recipients(configuration, monitors, false, monitors.size() == 1);
    }

    /** The candidates, if all read one topic of the user's. A monitor that is called the default stands for its topic. */
    private List<String> sharingATopic(boolean labels) {
        boolean hasDefault = candidates.contains(Names.DEFAULT_MONITOR);
        String topic = topic(hasDefault ? Names.DEFAULT_MONITOR : candidates.get(0), labels);
        List<String> sharing = topic.equals(sharedTopic)
                ? List.of()
                : candidates.stream()
                        .filter(name -> topic(name, labels).equals(topic))
                        .toList();
        if (hasDefault) {
            return sharing.isEmpty() ? DEFAULT : sharing;
        }
        return sharing.size() == candidates.size() ? candidates : List.of();
    }

    private String topic(String monitor, boolean labels) {
        return topic(configuration.monitor(monitor), labels, sharedTopic);
    }

    private static String topic(MonitorConfiguration monitor, boolean labels, String shared) {
        String own = labels && monitor.labelTopic() != null ? monitor.labelTopic() : monitor.topic();
        return Objects.requireNonNullElse(own, shared);
    }

    /** The topic of a record that {@code kcat -J} printed; null for any other value. */
    public static @Nullable String dumpedTopic(JsonNode value) {
        return value.has("payload") && value.has("partition") && value.has("offset")
                ? value.path("topic").textValue()
                : null;
    }

    /** The monitors that a dumped record's topic or key stands for; empty if those say nothing, or one was chosen. */
    public List<String> ofDumped(JsonNode value) {
        String topic = dumpedTopic(value);
        if (chosen || topic == null) {
            return List.of();
        }
        String key = value.path("key").asText("");
        return topic.equals(sharedTopic) && !key.isEmpty()
                ? List.of(Names.monitor(key))
                : byTopic.getOrDefault(topic, List.of());
    }

    /**
     * The monitors of a row that says nothing about them. Throws {@link InputException} if that is open.
     *
     * @param amongNamed whether other rows of the file name theirs, as on Ville's own topic
     */
    public List<String> of(String file, boolean labels, boolean amongNamed) {
        List<String> monitors = labels ? ofLabels : ofSamples;
        if (!monitors.isEmpty()) {
            return monitors;
        }
        if (amongNamed) {
            return DEFAULT;
        }
        throw new InputException("the rows of " + file + " name no monitor, and the configuration has "
                + candidates.size() + " that get different " + (labels ? "labels" : "samples") + ": "
                + Names.listed(candidates) + ". Choose one with --monitor.");
    }

    /** Whether a row that names no monitor goes to more than one. */
    public boolean areSeveral() {
        return ofSamples.size() > 1;
    }

    /** A monitor whose fields may stand in where a row's own monitor cannot be told. */
    public String any() {
        return candidates.get(0);
    }
}
