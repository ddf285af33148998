package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.input.file.ConfigurationFile;
import dev.ville.input.file.FileSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        return Configuration.read(given(command, base).overlaid(own));
    }

    /** The flags, over the file, over {@code base}, not yet checked. */
    static Setting given(CommandSpec command, Setting base) {
        return given(command, base, System.getenv());
    }

    /** The same, with each variable of the environment as the file writes it, and not its value. */
    static Setting asWritten(CommandSpec command, Setting base) {
        String file = value(command, CONFIG);
        if (file != null && Files.exists(Path.of(file)) && !FileSource.canBeReadAgain(file)) {
            throw new InputException(
                    command.name() + " reads " + CONFIG + " twice, so it must be a file and not a pipe");
        }
        return given(
                command,
                base,
                System.getenv().keySet().stream().collect(Collectors.toMap(name -> name, name -> "${" + name + "}")));
    }

    static boolean hasFile(CommandSpec command) {
        return value(command, CONFIG) != null;
    }

    /** What the flags of keys were given. */
    static Stream<String> flagValues(CommandSpec command) {
        return FLAGS.stream()
                .flatMap(flag ->
                        Stream.ofNullable(command.commandLine().getParseResult().matchedOption(flag.name())))
                .flatMap(option -> option.stringValues().stream());
    }

    private static Setting given(CommandSpec command, Setting base, Map<String, String> environment) {
        String file = value(command, CONFIG);
        Setting settings = file == null ? base : base.overlaid(ConfigurationFile.read(Path.of(file), environment));
        for (Key.Flag flag : FLAGS) {
            Object value = command.commandLine().getParseResult().matchedOptionValue(flag.name(), null);
            if (value != null) {
                settings = flag.over(
                        settings, value instanceof String[] values ? List.of(values) : List.of(value.toString()));
            }
        }
        return settings;
    }

    private static @Nullable String value(CommandSpec command, String flag) {
        return command.commandLine().getParseResult().matchedOptionValue(flag, null);
    }
}
