package dev.ville.cli;

import dev.ville.report.steps.Commands;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Carries a command's flags over to the commands that its output suggests. */
final class FollowUp {
    private static final String MONITOR = "--monitor";

    /** All that {@code export} and {@code explain} need to find a live monitor. */
    private static final Set<String> OF_CONNECTION =
            Set.of("--config", "--bootstrap-servers", "--topic-prefix", "--kafka-port");

    private static final Set<String> OF_OUTPUT = Set.of("--format", "--progress", "--verbose");

    private FollowUp() {}

    static Commands live(CommandSpec command) {
        return new Commands(List.of(), flags(command, OF_CONNECTION::contains), true);
    }

    static Commands ofFiles(CommandSpec command, List<String> files, boolean severalMonitors) {
        CommandSpec explain = Objects.requireNonNull(
                        command.parent().subcommands().get("explain"))
                .getCommandSpec();
        return new Commands(
                files,
                flags(command, name -> explain.findOption(name) != null && !OF_OUTPUT.contains(name)),
                severalMonitors && !command.commandLine().getParseResult().hasMatchedOption(MONITOR));
    }

    private static List<Commands.Flag> flags(CommandSpec command, Predicate<String> wanted) {
        return command.commandLine().getParseResult().matchedOptions().stream()
                .distinct()
                .filter(option -> wanted.test(option.longestName()))
                .flatMap(FollowUp::given)
                .toList();
    }

    /** A report is passed around, so an address loses its password. */
    private static Stream<Commands.Flag> given(OptionSpec option) {
        if (option.arity().max() == 0) {
            return Stream.of(new Commands.Flag(option.longestName(), null))
                    .filter(flag -> Boolean.TRUE.equals(option.getValue()));
        }
        return option.originalStringValues().stream()
                .map(value ->
                        new Commands.Flag(option.longestName(), value.replaceAll("://[^/]*@", "://USER:PASSWORD@")));
    }
}
