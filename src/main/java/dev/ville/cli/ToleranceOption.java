package dev.ville.cli;

import dev.ville.error.InputException;
import dev.ville.reference.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --tolerance}: how far above a reference's bound its threshold lies. */
final class ToleranceOption {
    private static final double LARGEST = 2;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "The threshold is this much above the reference's upper bound (default: 0.1, a tenth).")
    private @Nullable Double share;

    boolean isGiven() {
        return share != null;
    }

    double value() {
        if (share != null && !(share >= 0 && share <= LARGEST)) {
            throw new InputException(
                    "--tolerance is " + share + ", but must be a share from 0 to 2, such as 0.1 for 10%");
        }
        return Objects.requireNonNullElse(share, Reference.USUAL_TOLERANCE);
    }
}
