package dev.ville.cli.text;

import dev.ville.config.Configuration;
import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.kafka.client.Topics;
import dev.ville.model.LimitedLoss;
import dev.ville.report.Figures;
import java.util.Objects;

/** A configuration as it was understood. Of the Kafka settings only the keys are shown, since values may be secrets. */
public final class ConfigurationText {
    private ConfigurationText() {}

    public static String of(Configuration configuration) {
        var table = new Table("monitor", "topic", "loss", "threshold", "window", "labels", "segments", "trainer");
        String samples = new Topics(configuration.prefix()).samples();
        configuration.monitors().forEach((name, monitor) -> add(table, name, monitor, samples));
        add(table, "(any other)", configuration.defaults(), samples);
        return table.text("  ")
                + (configuration.kafka().isEmpty()
                        ? ""
                        : "\n  Kafka settings: "
                                + String.join(", ", configuration.kafka().keySet()) + "\n");
    }

    private static void add(Table table, String name, MonitorConfiguration monitor, String samples) {
        MonitorSettings settings = monitor.settings();
        Double threshold = settings.series().threshold();
        Double clip = new LimitedLoss(settings.loss()).clip();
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
                String.join(", ", settings.segmentBy()),
                settings.trainer() == null
                        ? ""
                        : "every " + Figures.count(settings.trainer().every()));
    }
}
