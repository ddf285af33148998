package dev.ville.cli.text;

import dev.ville.report.Figures;
import dev.ville.report.Notation;
import dev.ville.report.Wording;
import dev.ville.report.result.Contrast;
import dev.ville.report.result.ReferenceReport;

/** A replay against its reference, for a person at a terminal. */
final class ReferenceText {
    private ReferenceText() {}

    static String of(ReferenceReport report) {
        var text = new StringBuilder();
        for (Contrast contrast : report.contrasts()) {
            text.append(contrast.name().text())
                    .append(" against the reference: ")
                    .append(contrast.answer().label())
                    .append('\n');
            StatusText.paragraph(text, contrast.sentence() + " " + contrast.limits());
            var table = new Table(
                    "",
                    "samples",
                    "observed",
                    "true " + Wording.risk(contrast.after().figures()));
            add(table, "reference", contrast, contrast.before());
            add(table, "this log", contrast, contrast.after());
            Notation notation = contrast.notation();
            Contrast.Estimate change = contrast.difference(contrast.goal());
            table.add(
                    "difference",
                    "",
                    notation.difference(change.value()),
                    notation.differences(change.lower(), change.upper()));
            text.append('\n').append(table.text("  ")).append('\n');
        }
        report.guesses().forEach(guess -> text.append(StatusText.wrapped(guess)).append("\n\n"));
        return text.toString();
    }

    private static void add(Table table, String name, Contrast contrast, Contrast.Side side) {
        Contrast.Estimate estimate = Contrast.lifetime(side, contrast.goal());
        Notation notation = contrast.notation();
        table.add(
                name,
                Figures.count(side.figures().series().n()),
                notation.plain(estimate.value()),
                notation.interval(estimate.lower(), estimate.upper()));
    }
}
