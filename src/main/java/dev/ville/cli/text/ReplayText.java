package dev.ville.cli.text;

import dev.ville.input.file.Rows;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.Wording;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReplayOutcome;
import dev.ville.report.steps.Commands;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a replay came to, for a person at a terminal. */
public final class ReplayText {
    private static final int MOST_ALERTS_SHOWN = 30;

    private final ReplayOutcome outcome;
    private final Rows rows;

    public ReplayText(ReplayOutcome outcome, Rows rows) {
        this.outcome = outcome;
        this.rows = rows;
    }

    /** What the summary holds and the other formats have no place for. */
    public void printNotes(PrintWriter err) {
        if (outcome.reference() != null) {
            outcome.reference().guesses().forEach(guess -> err.println("Note: " + guess));
        }
        outcome.warnings().forEach(warning -> err.println("Warning: " + warning));
        outcome.suggestions().forEach(limits -> err.println(Wording.suggestion(limits)));
    }

    public void printSummary(PrintWriter out, @Nullable Explanation explanation, Commands commands, boolean details) {
        outcome.statuses().forEach(status -> out.println(StatusText.detail(status, commands, details)));
        List<Alert> alerts =
                outcome.alerts().stream().filter(Alert::isWorthTelling).toList();
        if (!alerts.isEmpty()) {
            out.println(
                    alerts.size() > MOST_ALERTS_SHOWN
                            ? "The last " + MOST_ALERTS_SHOWN + " of " + alerts.size()
                                    + " alerts (--format json has all)"
                            : "Alerts");
            alerts.subList(Math.max(0, alerts.size() - MOST_ALERTS_SHOWN), alerts.size())
                    .forEach(alert -> out.println(StatusText.alert(alert)));
            out.println();
        }
        if (outcome.reference() != null) {
            out.print(ReferenceText.of(outcome.reference()));
        }
        if (explanation != null) {
            out.println(ExplanationText.brief(explanation));
        }
        outcome.remarks().forEach(remark -> out.println(StatusText.wrapped("Warning: " + remark) + "\n"));
        outcome.suggestions().forEach(limits -> out.println(StatusText.wrapped(Wording.suggestion(limits)) + "\n"));
        out.println(counts());
    }

    public String counts() {
        long read = rows.contents().rows();
        long delivered = rows.taken() + rows.rejected();
        return Figures.count(read, "row")
                + (delivered > read ? " (" + Figures.count(delivered) + " over all monitors)" : "")
                + (outcome.count(Count.RECORDS) > outcome.count(Count.PREDICTIONS)
                                && outcome.statuses().stream().anyMatch(status -> status.delay() != null)
                        ? " of predictions and labels: "
                        : ": ")
                + CountsText.of(outcome::count) + ", "
                + rows.rejectedText() + "."
                + (rows.ignored() == 0
                        ? ""
                        : " " + Figures.count(rows.ignored(), "record") + ", such as deletes, held no row.")
                + (outcome.count(Count.EXCLUDED) > 0
                                && outcome.statuses().stream()
                                        .anyMatch(
                                                status -> status.ofAllSamples().size() > 1)
                        ? "\nThese counts are of the first metric, or of the loss; each metric has its own samples."
                        : "")
                + (outcome.count(Count.DUPLICATES) == 0
                        ? ""
                        : "\nAn id counts once. If that field does not name single samples, use --id none.");
    }
}
