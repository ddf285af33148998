package dev.ville.cli;

import dev.ville.error.InputException;
import dev.ville.input.file.Rows;
import dev.ville.report.Count;
import dev.ville.report.ReplayOutcome;

/** Finds the likeliest cause of a replay that measured nothing. */
final class NothingMeasured {
    private NothingMeasured() {}

    /** Throws, with that cause, if nothing was measured. */
    static void refuse(ReplayOutcome outcome, Rows rows) {
        if (outcome.count(Count.SAMPLES)
                                + outcome.count(Count.EXCLUDED)
                                + outcome.count(Count.UNASKED)
                                + outcome.count(Count.UNUSABLE)
                        > 0
                || outcome.statuses().stream()
                        .anyMatch(status -> !status.bound().posteriors().isEmpty())) {
            return;
        }
        String why;
        if (outcome.count(Count.UNSCORED) > 0) {
            why = "no row has a prediction, and no posterior was trained. Name the field with --prediction, or use"
                    + " --train with a --train-every below the number of rows.";
        } else if (rows.rejected() > 0) {
            why = rows.rejectedText() + ", as shown above.";
        } else if (outcome.count(Count.PENDING) > 0 && outcome.count(Count.UNMATCHED) == 0) {
            why = "every prediction is still pending. Check --wait and --as-of.";
        } else if (outcome.count(Count.LATE) > 0) {
            why = "every label came more than the wait after its prediction. Raise --wait.";
        } else if (outcome.count(Count.UNMATCHED) > 0) {
            why = "no label has the id of a prediction. Check --id and --prediction. The fields are "
                    + rows.fieldsText() + ".";
        } else if (rows.taken() > 0) {
            why = "no row has a label or a loss. Name the field with --label, or for --loss given with --loss-field,"
                    + " or give a file of labels with --labels. The fields are " + rows.fieldsText() + ".";
        } else {
            why = "the input has no rows.";
        }
        throw new InputException("no row was usable: " + why);
    }
}
