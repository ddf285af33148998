package dev.ville.cli.text;

import dev.ville.report.Figures;
import dev.ville.report.Goal;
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
            Goal units = contrast.goal();
            var table = new Table(
                    "",
                    "samples",
                    "observed",
                    units == null ? "true risk" : "true " + units.kind().words());
            add(
                    table,
                    "reference",
                    Figures.count(contrast.before().figures().series().n()),
                    Contrast.lifetime(contrast.before(), units));
            add(
                    table,
                    "this log",
                    Figures.count(contrast.after().figures().series().n()),
                    Contrast.lifetime(contrast.after(), units));
            add(table, "difference", "", contrast.difference(units));
            text.append('\n').append(table.text("  ")).append('\n');
        }
        report.guesses().forEach(guess -> text.append(StatusText.wrapped(guess)).append("\n\n"));
        return text.toString();
    }

    private static void add(Table table, String name, String samples, Contrast.Estimate estimate) {
        table.add(name, samples, Figures.plain(estimate.value()), estimate.interval());
    }
}
