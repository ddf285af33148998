package dev.ville.cli;

import dev.ville.cli.text.StatusText;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.config.Setting;
import dev.ville.input.file.FileSource;
import dev.ville.reference.Reference;
import dev.ville.reference.Secrets;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "init",
        description = "Writes a configuration from reference data: a period in which the model was healthy.")
final class InitCommand implements Runnable {
    /** These say how to read one set of files, and no key holds them. */
    private static final List<String> WITHOUT_KEY = List.of("--labels", "--as-of", "--sort", "--decimal", "--sheet");

    @Spec
    private CommandSpec command;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "The reference, as replay reads it; - is standard input.")
    private List<String> files;

    @Option(names = "--labels", paramLabel = "FILE", description = "Labels to join by id; may be repeated.")
    private List<String> labelFiles = new ArrayList<>();

    @Option(names = "--as-of", paramLabel = "TIME", description = "When the labels were exported.")
    private @Nullable String asOf;

    @Option(names = "--output", paramLabel = "FILE", description = "Write to this file, and not to standard output.")
    private @Nullable Path outputPath;

    @Mixin
    private ToleranceOption tolerance;

    @Mixin
    private FileOptions reading;

    @Mixin
    private SortOption order;

    @Override
    public void run() {
        PrintWriter err = command.commandLine().getErr();
        InitOutput output = outputPath == null ? null : new InitOutput(outputPath);
        Setting base = ConfigurationOptions.base(labelFiles);
        var secrets = new Secrets(ConfigurationOptions.asWritten(command, base));
        ConfigurationOptions.flagValues(command).forEach(Reference::requireWritable);
        Reference reference;
        try (var kept = new KeptFiles(reading)) {
            var input = new ReplayInput(command, kept, order, files, labelFiles, asOf);
            Setting given = ConfigurationOptions.given(command, base);
            reference = Reference.of(given, input, tolerance.value(), replay -> {}, err);
            Configuration asGiven = Configuration.read(given);
            input.choice(asGiven)
                    .warnings(asGiven.monitors().keySet())
                    .forEach(warning -> err.println("Warning: " + warning));
        }
        List<String> leftOut = secrets.leftOut().isEmpty()
                ? List.of()
                : List.of(
                        "Warning: These keys may hold secrets, and are left out: " + Names.listed(secrets.leftOut())
                                + ". Copy them in before you use Kafka. A value that is only a variable, such as ${PASSWORD}, is kept.");
        String yaml = reference.yaml(
                secrets.rest(),
                Stream.concat(Stream.of(origin()), leftOut.stream()).toList());
        if (output == null) {
            command.commandLine().getOut().print(yaml);
        } else {
            output.write(yaml);
            reference.backtests().stream().map(StatusText::wrapped).forEach(err::println);
            err.println("The configuration is in " + outputPath);
        }
        reference.guesses().forEach(guess -> err.println("Note: " + guess));
        leftOut.forEach(err::println);
        reference.warnings().forEach(warning -> err.println("Warning: " + warning));
    }

    private String origin() {
        String flags = WITHOUT_KEY.stream()
                .map(command.commandLine().getParseResult()::matchedOption)
                .filter(Objects::nonNull)
                .flatMap(option -> option.arity().max() == 0
                        ? Stream.of(option.longestName())
                        : option.stringValues().stream().map(value -> option.longestName() + " " + value))
                .collect(Collectors.joining(" "));
        return "Written by 'ville init' from the reference "
                + files.stream().map(FileSource::name).collect(Collectors.joining(", "))
                + (flags.isEmpty() ? "" : ", read with " + flags) + ". Use it with --config.";
    }
}
