package dev.ville.cli;

import picocli.CommandLine.Option;

/** Whether the text has the figures that only a statistician asks for. */
final class DetailsOption {
    @Option(names = "--details", description = "Also print the statistics behind the figures: [M], ⟨M⟩ and KL.")
    private boolean wanted;

    boolean isWanted() {
        return wanted;
    }
}
