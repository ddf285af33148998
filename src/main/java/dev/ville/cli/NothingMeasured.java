package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.input.file.Contents;
import dev.ville.input.file.Rows;
import dev.ville.input.row.SeenFields;
import dev.ville.model.Sample;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.result.ReplayOutcome;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Finds the likeliest cause of a replay that measured nothing. It never asks for a flag that was given. */
final class NothingMeasured {
    private final ReplayOutcome outcome;
    private final Rows rows;
    private final Contents contents;
    private final SeenFields seen;
    private final Fields given;
    private final boolean training;
    private final boolean withLabelFiles;

    NothingMeasured(
            Configuration configuration,
            List<MonitorStatus> statuses,
            Rows rows,
            boolean training,
            boolean withLabelFiles) {
        this.outcome = new ReplayOutcome(statuses, List.of(), List.of(), List.of());
        this.rows = rows;
        this.training = training;
        this.withLabelFiles = withLabelFiles;
        contents = rows.contents();
        seen = contents.fields();
        given = contents.given(configuration);
    }

    /** Throws, with that cause, if nothing was measured. */
    void refuse() {
        if (Stream.of(Count.SAMPLES, Count.EXCLUDED, Count.UNASKED, Count.UNUSABLE)
                        .anyMatch(this::any)
                || outcome.statuses().stream()
                        .anyMatch(status -> !status.bound().posteriors().isEmpty())
                || hasOnlyAnOutlook()) {
            return;
        }
        var message = new StringJoiner("\n", "no row was usable: ", "");
        List<String> absent = contents.survey().absent();
        var first = new StringJoiner(" ");
        if (rows.rejected() > 0) {
            first.add(rows.rejectedText() + ", as shown above.");
        }
        if (!isMostlyRejected()) {
            first.add((rows.rejected() > 0 ? "Apart from those, " : "") + cause());
        }
        if (contents.rows(Sample.Kind.PLAIN) > 0) {
            seen.suggestion(given, !withLabelFiles).ifPresent(first::add);
        }
        message.add(first.toString());
        Stream.concat(absent.stream(), outcome.warnings().stream())
                .forEach(warning -> message.add("Warning: " + warning));
        throw new InputException(message.toString());
    }

    /** Labels that were given, and joined nothing, are a fault whatever the outlook says. */
    private boolean hasOnlyAnOutlook() {
        return !withLabelFiles
                && contents.rows(Sample.Kind.LABEL) == 0
                && !any(Count.UNMATCHED)
                && !any(Count.LATE)
                && !any(Count.UNSCORED)
                && !isMostlyRejected()
                && outcome.statuses().stream()
                        .flatMap(status -> Stream.concat(Stream.of(status.whole()), status.parts().stream()))
                        .flatMap(series -> Stream.ofNullable(series.bound().outlook()))
                        .anyMatch(outlook -> outlook.n() > 0);
    }

    private boolean any(Count count) {
        return outcome.count(count) > 0;
    }

    /** A few rejected rows do not explain why the others were not measured. */
    private boolean isMostlyRejected() {
        return rows.rejected() > 0
                && !any(Count.UNSCORED)
                && rows.rejected() >= rows.taken() - contents.rows(Sample.Kind.LABEL);
    }

    private String cause() {
        long labels = contents.rows(Sample.Kind.LABEL);
        if (contents.rows() == 0) {
            return "the input " + contents.insteadOfRows() + ".";
        }
        if (labels == contents.rows()) {
            return "there are labels, but no row of predictions to join them to.";
        }
        if (any(Count.UNSCORED)) {
            return "no row has a prediction, and no posterior was trained. " + lacking(Role.PREDICTION)
                    + (training
                            ? " To train one, set --train-every below the number of rows."
                            : " To train one, use --train with a --train-every below the number of rows.");
        }
        if (contents.rows(Sample.Kind.REQUEST) > 0 && !any(Count.PREDICTIONS) && !any(Count.UNLABELLED)) {
            return "the input holds a model server's requests, and none of its responses, which have the predictions.";
        }
        if (contents.rows(Sample.Kind.SNAPSHOT) > 0 && outcome.count(Count.IGNORED) == rows.taken()) {
            return "a snapshot's rows count only if they have an id, and these have none. " + lacking(Role.ID);
        }
        return causeInTheJoin();
    }

    private String causeInTheJoin() {
        if (any(Count.PENDING) && !any(Count.UNMATCHED)) {
            return "every prediction is still pending. Check --wait and --as-of.";
        }
        if (any(Count.LATE)) {
            return "every label came more than the wait after its prediction. Raise --wait.";
        }
        if (any(Count.UNMATCHED) && !any(Count.PREDICTIONS)) {
            return "there are labels, but no row has a prediction. " + lacking(Role.PREDICTION);
        }
        if (any(Count.UNMATCHED)) {
            return "no label has the id of a prediction. Check that both have the same kind of id, which --id and"
                    + " --labels-id name. The fields are " + rows.fieldsText() + ".";
        }
        if (any(Count.DUPLICATES) && 2 * outcome.count(Count.DUPLICATES) >= rows.taken()) {
            return "an id counts once, and " + Figures.count(outcome.count(Count.DUPLICATES), "row")
                    + " repeat one whose first row has no label. If that field does not name single samples, use --id none.";
        }
        if (withLabelFiles) {
            return contents.rows(Sample.Kind.LABEL) == 0
                    ? "no row has a label, and the files of --labels hold none."
                    : "no row has a label, and in the files of --labels every label is empty or absent.";
        }
        if (contents.rows(Sample.Kind.RESPONSE) > 0) {
            return "a model server's responses hold no label. Give a file of labels with --labels.";
        }
        Role answer = !seen.has(Role.LABEL, given) && seen.has(Role.LOSS, given) ? Role.LOSS : Role.LABEL;
        return "no row has a label or a loss. " + lacking(answer) + " Labels may also come in a file, with --labels.";
    }

    private String lacking(Role role) {
        return seen.lacking(role, given);
    }
}
