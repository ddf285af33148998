package dev.ville.kafka.client;

import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.utils.Utils;

/** The names and settings of Ville's own topics. Stored state is found under these names, so they never change. */
public record Topics(String prefix) {
    public static final String REPARTITION = "by-monitor";
    public static final String STATE_STORE = "monitors";
    public static final String POSTERIOR_STORE = "weights";
    public static final String ENTRY_STORE = "entries";

    /** Compaction spares the segment being written, so segments must end. */
    private static final Map<String, String> COMPACTED = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            TopicConfig.SEGMENT_BYTES_CONFIG,
            Integer.toString(32 << 20));

    private static final Map<String, String> FOR_EVER = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG,
            "-1");

    public String samples() {
        return Configuration.samplesTopic(prefix);
    }

    public String bounds() {
        return prefix + ".bounds";
    }

    public String alerts() {
        return prefix + ".alerts";
    }

    public String status() {
        return prefix + ".status";
    }

    public String posteriors() {
        return prefix + ".posteriors";
    }

    public String training() {
        return prefix + ".training";
    }

    public String control() {
        return prefix + ".control";
    }

    public String rejected() {
        return prefix + ".rejected";
    }

    public String repartition() {
        return prefix + "-" + REPARTITION + "-repartition";
    }

    public String changelog(String store) {
        return prefix + "-" + store + "-changelog";
    }

    /** Whether it is one of the topics of Streams: a changelog, or the repartition topic. */
    public boolean isInternal(String topic) {
        return topic.startsWith(prefix + "-");
    }

    public boolean isChangelog(String topic) {
        return isInternal(topic) && !topic.equals(repartition());
    }

    /** Whether the topic's partitions are those of the monitors, so that their number must never change. */
    boolean isPinned(String topic) {
        return isInternal(topic) || topic.equals(training());
    }

    /** Every topic with its settings. Streams would create its own, but could not say what is missing if it may not. */
    public Map<String, Map<String, String>> all() {
        Map<String, Map<String, String>> all = new LinkedHashMap<>();
        all.put(samples(), keptFor(7));
        all.put(bounds(), keptFor(1));
        all.put(alerts(), keptFor(365));
        all.put(status(), COMPACTED);
        all.put(posteriors(), FOR_EVER);
        all.put(training(), COMPACTED);
        all.put(control(), keptFor(365));
        all.put(rejected(), keptFor(30));
        // Streams deletes these records once it has processed them, a segment at a time.
        all.put(repartition(), with(FOR_EVER, TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20)));
        all.put(changelog(STATE_STORE), COMPACTED);
        all.put(changelog(POSTERIOR_STORE), COMPACTED);
        all.put(changelog(ENTRY_STORE), COMPACTED);
        return all;
    }

    /** Where Kafka's producer puts a record that is keyed by the monitor. */
    public static int partitionOf(String monitor, int partitions) {
        return Utils.toPositive(Utils.murmur2(monitor.getBytes(StandardCharsets.UTF_8))) % Math.max(1, partitions);
    }

    /** The topics that the stream reads without being told to. */
    public List<String> ownInputs() {
        return List.of(samples(), posteriors(), control());
    }

    /** Ville's own, and the name by which Streams knows the repartition topic before it adds the prefix. */
    public Set<String> reserved() {
        Set<String> names = new LinkedHashSet<>(all().keySet());
        names.add(REPARTITION + "-repartition");
        return names;
    }

    /** Refuses monitors that would read Ville's own topics. */
    public void requireReadable(Configuration configuration) {
        Set<String> own = reserved();
        configuration.monitorsByTopic().forEach((topic, monitors) -> {
            if (own.contains(topic)) {
                throw new InputException(
                        "the monitor " + monitors.get(0) + " cannot read " + topic + ", which Ville writes");
            }
        });
        configuration.monitors().forEach((name, monitor) -> {
            if (samples().equals(monitor.labelTopic())) {
                throw new InputException("the monitor " + name + " needs no topic under labels to find them on "
                        + monitor.labelTopic() + "; remove it");
            }
        });
    }

    private static Map<String, String> keptFor(int days) {
        return with(
                FOR_EVER,
                TopicConfig.RETENTION_MS_CONFIG,
                Long.toString(Duration.ofDays(days).toMillis()));
    }

    private static Map<String, String> with(Map<String, String> settings, String key, String value) {
        Map<String, String> changed = new LinkedHashMap<>(settings);
        changed.put(key, value);
        return changed;
    }
}
