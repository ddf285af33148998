package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.Setting;
import dev.ville.input.file.ConfigurationFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The flags that every command shares. Each is one of the {@link Keys}, and is laid over the file's value. */
final class ConfigurationOptions {
    private static final String CONFIG = "--config";
    private static final List<Key.Flag> FLAGS =
            Keys.all().stream().flatMap(key -> key.flags().stream()).toList();

    private ConfigurationOptions() {}

    static void addTo(CommandSpec command) {
        command.addOption(option(CONFIG, "FILE", "The configuration, in YAML.").build());
        FLAGS.forEach(flag -> command.addOption(option(flag).build()));
    }

    private static OptionSpec.Builder option(String name, String label, String help) {
        return OptionSpec.builder(name)
                .paramLabel(label)
                .description(help)
                .type(String.class)
                .order(500);
    }

    private static OptionSpec.Builder option(Key.Flag flag) {
        OptionSpec.Builder option = option(flag.name(), flag.label(), flag.help());
        return flag.repeated()
                ? option.type(String[].class)
                : flag.label().isEmpty() ? option.type(boolean.class) : option;
    }

    static Configuration read(CommandSpec command) {
        return read(command, Setting.nothing());
    }

    /** What a file of labels implies: predictions wait for theirs. */
    static Setting base(List<String> labelFiles) {
        return labelFiles.isEmpty() ? Setting.nothing() : Keys.LABELS.open("--labels");
    }

    /** The flags, over the file, over {@code base}. */
    static Configuration read(CommandSpec command, Setting base) {
        return read(command, base, Setting.nothing());
    }

    /** The same, with a command's own flags on top. */
    static Configuration read(CommandSpec command, Setting base, Setting own) {
        String file = value(command, CONFIG);
        Setting settings = file == null ? base : base.overlaid(ConfigurationFile.read(Path.of(file), System.getenv()));
        for (Key.Flag flag : FLAGS) {
            Object value = command.commandLine().getParseResult().matchedOptionValue(flag.name(), null);
            if (value != null) {
                settings = flag.over(
                        settings, value instanceof String[] values ? List.of(values) : List.of(value.toString()));
            }
        }
        return Configuration.read(settings.overlaid(own));
    }

    private static @Nullable String value(CommandSpec command, String flag) {
        return command.commandLine().getParseResult().matchedOptionValue(flag, null);
    }
}
