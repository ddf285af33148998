package dev.ville.cli.text;

import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.kafka.client.Topics;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Figures;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A configuration as it was understood. Of the Kafka settings only the keys are shown, since values may be secrets. */
public final class ConfigurationText {
    private static final List<Key<?>> IN_COLUMNS = List.of(
            Keys.TOPIC,
            Keys.LOSS,
            Keys.CLIP,
            Keys.THRESHOLD,
            Keys.WINDOW,
            Keys.LABELS,
            Keys.LABEL_TOPIC,
            Keys.WAIT,
            Keys.ORDER,
            Keys.MISSING,
            Keys.SEGMENT_BY,
            Keys.TRAINER,
            Keys.TRAIN_EVERY);

    private ConfigurationText() {}

    public static String of(Configuration configuration) {
        var table = new Table("monitor", "topic", "loss", "threshold", "window", "labels", "segments", "trainer");
        String samples = new Topics(configuration.prefix()).samples();
        configuration.monitors().forEach((name, monitor) -> add(table, name, monitor, samples));
        add(table, "(any other)", configuration.defaults(), samples);
        var others = new StringBuilder();
        configuration.monitors().forEach((name, monitor) -> others.append(otherKeys(name, monitor)));
        others.append(otherKeys("Any other", configuration.defaults()));
        return table.text("  ")
                + (others.isEmpty() ? "" : "\n" + others)
                + (configuration.kafka().isEmpty()
                        ? ""
                        : "\n  Kafka settings: "
                                + String.join(", ", configuration.kafka().keySet()) + "\n");
    }

    private static void add(Table table, String name, MonitorConfiguration monitor, String samples) {
        MonitorSettings settings = monitor.settings();
        Double threshold = settings.series().threshold();
        Double clip = settings.limitedLoss().clip();
        LabelSettings labels = settings.labels();
        table.add(
                name,
                Objects.requireNonNullElse(monitor.topic(), samples),
                settings.loss().name() + (clip == null ? "" : ", clipped at " + Figures.plain(clip)),
                threshold == null ? "none" : Figures.exact(threshold),
                Figures.count(settings.series().window()),
                labels == null
                        ? ""
                        : (monitor.labelTopic() == null ? "" : monitor.labelTopic() + ", ") + "wait "
                                + Figures.duration(labels.patience()) + ", order " + labels.order() + ", missing: "
                                + labels.missing(),
                String.join(", ", settings.get(Keys.SEGMENT_BY)),
                settings.trainer() == null
                        ? ""
                        : "every " + Figures.count(settings.trainer().every()));
    }

    /** A line with every key that is set and has no column; empty if there is none. */
    private static String otherKeys(String name, MonitorConfiguration monitor) {
        String keys = Keys.all().stream()
                .filter(key -> monitor.given().has(key) && !IN_COLUMNS.contains(key))
                .map(key -> key.name() + " " + value(key, monitor))
                .collect(Collectors.joining(", "));
        return keys.isEmpty() ? "" : "  " + name + " also has " + keys + ".\n";
    }

    /** Metrics' names are plain, and all of them matter. */
    private static String value(Key<?> key, MonitorConfiguration monitor) {
        String text = Key.text(monitor.given().find(key));
        return key.equals(Keys.METRICS) ? "'" + text + "'" : UnusableRecord.quote(text);
    }
}
