package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.reference.Headers;
import dev.ville.reference.Reference;
import dev.ville.replay.Replay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code replay --reference}: the files of a period in which the model was healthy. */
final class ReferenceOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--reference",
            paramLabel = "FILE",
            description =
                    "Take what is not given from this healthy period, as init would, and compare with it; may be repeated.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--reference-labels",
            paramLabel = "FILE",
            description = "The reference's labels, if they are apart; may be repeated.")
    private List<String> labelFiles = new ArrayList<>();

    @Mixin
    private ToleranceOption tolerance;

    boolean isGiven() {
        return !files.isEmpty();
    }

    /**
     * Reads the reference; null if none was given.
     *
     * @param given the flags over the file
     * @param others the files that are compared with it
     * @param listener as for {@link Reference#of}
     */
    @Nullable
    Reference read(
            Setting given, FileOptions reading, SortOption order, List<String> others, Consumer<Replay> listener) {
        if (files.isEmpty()) {
            if (!labelFiles.isEmpty() || tolerance.isGiven()) {
                throw new InputException(
                        (labelFiles.isEmpty() ? "--tolerance" : "--reference-labels") + " needs --reference");
            }
            return null;
        }
        ReplayInput.requireOneStandardInput(
                Stream.of(files, labelFiles, others).flatMap(List::stream).toList());
        try (var kept = new KeptFiles(reading)) {
            var input = new ReplayInput(command, kept, order.forOtherFiles(), files, labelFiles, null);
            Setting own = ConfigurationOptions.base(labelFiles).overlaid(given);
            return Reference.of(
                    new Headers(input, Configuration.read(own)).withoutAbsent(own),
                    input,
                    tolerance.value(),
                    listener,
                    command.commandLine().getErr());
        } catch (InputException e) {
            throw withOwnFlag(e);
        }
    }

    /** A reference's labels have a flag of their own. */
    static InputException withOwnFlag(InputException refusal) {
        return new InputException(
                String.valueOf(refusal.getMessage()).replaceAll("--labels(?!-)", "--reference-labels"), refusal);
    }
}
