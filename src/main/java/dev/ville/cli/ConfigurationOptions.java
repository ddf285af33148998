package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Setting;
import dev.ville.input.file.ConfigurationFile;
import dev.ville.kafka.client.Cluster;
import dev.ville.model.LossSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The flags that every command shares. Each is a key of the configuration, and is laid over the file's value. */
final class ConfigurationOptions {
    private static final String CONFIG = "--config";

    private record Flag(String name, String label, List<String> key, String help) {}

    private static final List<Flag> FLAGS = List.of(
            new Flag(
                    "--bootstrap-servers",
                    "HOST:PORT",
                    List.of("kafka", Cluster.BOOTSTRAP_SERVERS),
                    "Kafka's brokers."),
            new Flag("--topic-prefix", "NAME", List.of("topic-prefix"), "Starts the topics' names (default: ville)."),
            setting("loss", "NAME", "One of " + String.join(", ", LossSettings.names()) + " (default: zero-one)."),
            setting("threshold", "RISK", "The largest acceptable risk, such as an error rate of 0.1."),
            setting("delta", "CHANCE", "The chance that a bound is ever wrong (default: 0.05)."),
            setting("window", "N", "How many samples count as recent (default: 5000)."),
            setting("max-loss", "LOSS", "No loss is larger; a larger one is rejected."),
            setting("clip", "LOSS", "A larger loss counts as this much."),
            setting("rms-limit", "LOSS", "The root mean square of an unbounded loss is at most this."),
            setting("alarm", "KIND", "window (default), or fast: a spike is a breach too."),
            setting("alpha", "SLOPE", "The slope of the margin loss (default: 25)."),
            setting("cutoff", "P", "The least probability that predicts the positive class (default: 0.5)."),
            setting(
                    "positive-class",
                    "CLASS",
                    "The class that a single probability or a miss rate is about (default: 1)."),
            setting("stale-after", "TIME", "Alert after this long without a labelled sample (default: 1d)."),
            setting("segment-by", "FIELDS", "Also bound each value of these fields, such as country,device."),
            setting("max-segments", "N", "The most segments of a monitor (default: 100)."),
            setting("champion", "MODEL", "The model that the others are compared with."),
            label("--wait", "TIME", "How long a prediction waits for its label (default: 7d).", "wait"),
            label(
                    "--order",
                    "ORDER",
                    "Take samples in order of the label's arrival (default), or of prediction.",
                    "order"),
            label("--missing", "POLICY", "For a label that never comes: ignore (default), or worst-case.", "missing"),
            label(
                    "--missing-label",
                    "CLASS",
                    "A prediction whose label never comes gets this one.",
                    "missing",
                    "label"),
            label(
                    "--labels-id",
                    "FIELD",
                    "The field with the id in records of labels, if not that of --id.",
                    "fields",
                    "id"),
            label("--labels-time", "FIELD", "The same for the time.", "fields", "time"),
            new Flag(
                    "--schema-registry",
                    "URL",
                    List.of("schema-registry", "url"),
                    "For records in the registry's framing."),
            setting("date-order", "ORDER", "dmy or mdy, for dates such as 01/02/2026."),
            new Flag(
                    "--train-every", "N", List.of("defaults", "trainer", "every"), "Retrain every N labelled samples."),
            new Flag("--train-history", "N", List.of("defaults", "trainer", "history"), "Train on the last N at most."),
            field("--id", "id", "the sample's id"),
            field("--row", "row", "the row's number within its request"),
            field("--label", "label", "the right answer"),
            field("--prediction", "prediction", "the model's answer"),
            field("--probability", "probability", "the model's probability"),
            field("--predictions", "predictions", "several models' answers, or a list of columns"),
            field("--time", "time", "the sample's time"),
            field("--loss-field", "loss", "a loss that is already worked out"),
            field("--features", "features", "the features"));

    private ConfigurationOptions() {}

    private static Flag setting(String key, String label, String help) {
        return new Flag("--" + key, label, List.of("defaults", key), help);
    }

    private static Flag label(String name, String label, String help, String... key) {
        return new Flag(
                name,
                label,
                Stream.concat(Stream.of("defaults", "labels"), Stream.of(key)).toList(),
                help);
    }

    private static Flag field(String name, String role, String what) {
        return new Flag(name, "FIELD", List.of("defaults", "fields", role), "The field with " + what + ".");
    }

    static void addTo(CommandSpec command) {
        command.addOption(option(CONFIG, "FILE", "The configuration, in YAML."));
        FLAGS.forEach(flag -> command.addOption(option(flag.name(), flag.label(), flag.help())));
    }

    private static OptionSpec option(String name, String label, String help) {
        return OptionSpec.builder(name)
                .paramLabel(label)
                .description(help)
                .type(String.class)
                .order(500)
                .build();
    }

    static Configuration read(CommandSpec command) {
        return read(command, base(List.of()));
    }

    /** What a file of labels implies: predictions wait for theirs. */
    static Setting base(List<String> labelFiles) {
        return labelFiles.isEmpty()
                ? Setting.section("the configuration", Map.of())
                : at("--labels", List.of("defaults", "labels", "order"), "arrival");
    }

    /** The flags, over the file, over {@code base}. */
    static Configuration read(CommandSpec command, Setting base) {
        return read(command, base, base(List.of()));
    }

    /** The same, with a command's own flags on top. */
    static Configuration read(CommandSpec command, Setting base, Setting own) {
        String file = value(command, CONFIG);
        Setting settings = file == null ? base : base.overlaid(ConfigurationFile.read(Path.of(file), System.getenv()));
        for (Flag flag : FLAGS) {
            String value = value(command, flag.name());
            if (value != null) {
                settings = settings.overlaid(at(flag.name(), flag.key(), value));
            }
        }
        return Configuration.read(settings.overlaid(own));
    }

    /** A configuration that holds one value. */
    static Setting at(String place, List<String> key, String value) {
        return key.isEmpty()
                ? Setting.text(place, value)
                : Setting.section(place, Map.of(key.get(0), at(place, key.subList(1, key.size()), value)));
    }

    private static @Nullable String value(CommandSpec command, String flag) {
        return command.commandLine().getParseResult().matchedOptionValue(flag, null);
    }
}
