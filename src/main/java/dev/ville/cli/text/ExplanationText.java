package dev.ville.cli.text;

import dev.ville.report.Figures;
import dev.ville.report.Notation;
import dev.ville.report.result.Explanation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** What changed, for people. */
public final class ExplanationText {
    private static final int MOST_IN_BRIEF = 3;
    private static final String INDENT = "  ";

    private ExplanationText() {}

    /** What {@code explain} prints. */
    public static String full(Explanation explanation) {
        var periods = new Table("", "which", "samples", explanation.risk(), timeHeading(explanation));
        add(periods, "before", explanation.before(), explanation.notation());
        add(periods, "after", explanation.after(), explanation.notation());
        var text = new StringBuilder(StatusText.wrapped(explanation.monitor() + ": " + explanation.summary()) + "\n");
        addSlices(text, explanation, Integer.MAX_VALUE);
        text.append('\n').append(periods.text(INDENT));
        if (!explanation.notes().isEmpty()) {
            text.append('\n');
        }
        explanation.notes().forEach(note -> StatusText.paragraph(text, note));
        return text.toString();
    }

    /** A section of what {@code replay} prints. */
    public static String brief(Explanation explanation) {
        var text = new StringBuilder(StatusText.wrapped("What changed for " + explanation.monitor() + ", from "
                        + explanation.before().name() + " to "
                        + explanation.after().name() + ":")
                + "\n");
        StatusText.paragraph(text, explanation.summary() + " 'ville explain' says more.");
        addSlices(text, explanation, MOST_IN_BRIEF);
        return text.toString();
    }

    private static String timeHeading(Explanation explanation) {
        return explanation.before().from() == null && explanation.after().from() == null ? "" : "times";
    }

    private static void add(Table table, String side, Explanation.Period period, Notation notation) {
        table.add(
                side,
                period.name(),
                Figures.count(period.n()),
                notation.plain(period.mean()),
                period.from() == null ? "" : period.from() + " to " + period.to());
    }

    private static void addSlices(StringBuilder text, Explanation explanation, int most) {
        if (!explanation.slices().isEmpty()) {
            var table = new Table("slice", "part of the rise", "share of samples", explanation.risk());
            explanation.slices().stream()
                    .limit(most)
                    .forEach(slice -> table.add(
                            slice.condition(),
                            percent(slice.part()),
                            shares(slice),
                            risks(slice, explanation.notation())));
            text.append('\n').append(table.text(INDENT));
        }
        if (!explanation.shifts().isEmpty()) {
            var table = new Table("shift", "share of samples", explanation.risk());
            explanation.shifts().stream()
                    .limit(most)
                    .forEach(
                            slice -> table.add(slice.condition(), shares(slice), risks(slice, explanation.notation())));
            text.append('\n');
            StatusText.paragraph(text, "Nearly all samples changed in these ways. Any of them may be the cause.");
            text.append('\n').append(table.text(INDENT));
        }
    }

    private static String shares(Explanation.Slice slice) {
        return percent(slice.shareBefore()) + " → " + percent(slice.shareAfter());
    }

    private static String risks(Explanation.Slice slice, Notation notation) {
        return notation.plain(slice.riskBefore()) + " → " + notation.plain(slice.riskAfter());
    }

    /** A small share keeps two digits. */
    private static String percent(double share) {
        BigDecimal value = BigDecimal.valueOf(100 * share);
        BigDecimal rounded = share < 0.1 ? value.round(new MathContext(2)) : value.setScale(0, RoundingMode.HALF_UP);
        return rounded.stripTrailingZeros().toPlainString() + "%";
    }
}
